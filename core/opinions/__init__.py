"""Reading opinions from reviews: topics, counts and the check."""
