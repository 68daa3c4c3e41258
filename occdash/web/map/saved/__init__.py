"""The map as one HTML file, which needs no server. assets/saved/ is its side in the browser."""
