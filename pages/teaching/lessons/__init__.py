"""Guided lessons: their file format, the claims that they make, and a student's way through a step."""
