"""Results in, figures and sentences out."""
