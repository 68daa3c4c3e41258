"""The routes under api/, which the page calls for whatever is too large or too private to pass through Dash."""
