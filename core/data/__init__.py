"""From a review file to a stored data set."""
