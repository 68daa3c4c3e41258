"""Plotly figures as plain dicts, made by pure functions."""
