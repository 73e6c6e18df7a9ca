"""What the Explore page alone needs."""
