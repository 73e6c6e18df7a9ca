"""Talks: putting one together, saving it, and taking it home as one file."""
