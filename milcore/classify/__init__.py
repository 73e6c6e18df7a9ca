"""Classifiers of bags."""
