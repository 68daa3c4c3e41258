"""From rows to verdicts: the one scorer, the models that keep it, and the search of an unlabelled table."""
