"""What the MI-EM page alone needs."""
