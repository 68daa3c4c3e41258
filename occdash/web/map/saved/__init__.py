"""The map as one HTML file, which needs no server. assets/pages/saved/ is its side in the browser."""
