"""Results on demand: cached, with progress, and cancellable."""
