"""What the Concepts page alone needs."""
