"""What the Predict page alone needs."""
