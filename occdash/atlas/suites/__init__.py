"""Sets of problems to benchmark on: naming one, picking one, and what one leaves out of an atlas."""
