"""What pages share, grouped by job."""
