"""One table judged against itself: `find`, and reviews."""
