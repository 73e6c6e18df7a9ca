"""What the Distances page alone needs."""
