"""Results in, Plotly figures out. A figure is a plain dict, which skips Plotly's slow validation."""

__all__: list[str] = []
