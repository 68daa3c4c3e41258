"""The test bench: new detectors on an atlas's own folds, against the results that it holds."""
