"""What the Clustering page alone needs."""
