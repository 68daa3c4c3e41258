"""Small dense optimisers. SciPy's and scikit-learn's cost more to import, or to set up, than these take to finish."""
