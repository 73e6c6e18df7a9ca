"""What the Neighbours page alone needs."""
