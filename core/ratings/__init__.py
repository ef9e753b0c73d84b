"""Models of ratings and rankings."""
