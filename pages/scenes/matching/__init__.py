"""What the Matching page alone needs."""
