"""Models: scorers that are kept, saved, and given new rows at a false-alarm rate."""
