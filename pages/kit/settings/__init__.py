"""Settings, their widgets, and the links and files that carry them."""
