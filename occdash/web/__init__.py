"""The dashboard: the only package that knows Dash and Plotly."""
