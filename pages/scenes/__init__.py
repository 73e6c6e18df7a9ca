"""What one page alone needs, under that page's name."""
