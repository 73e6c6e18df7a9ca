"""Streamlit pieces that pages share."""

__all__: list[str] = []
