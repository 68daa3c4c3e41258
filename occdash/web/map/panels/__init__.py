"""The parts of the page, one module each, as components."""
