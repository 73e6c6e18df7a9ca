"""Bags around a concept in the plane, as the EM-DD and Regions pages draw them."""
