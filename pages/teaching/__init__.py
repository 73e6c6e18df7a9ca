"""Exercises, the reference and lessons, without Streamlit."""
