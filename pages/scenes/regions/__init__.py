"""What the Regions page alone needs."""
