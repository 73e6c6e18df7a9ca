"""The Aggregation page."""
