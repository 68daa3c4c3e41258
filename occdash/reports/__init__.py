"""Results as single HTML files, which load nothing and run nothing."""
