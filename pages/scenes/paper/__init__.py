"""What the Paper page alone needs."""
