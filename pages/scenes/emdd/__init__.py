"""What the EM-DD page alone needs."""
