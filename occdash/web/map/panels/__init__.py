"""The parts of the page, one module each: its components, and the callbacks that fill them."""
