"""From rows with known roles to a clean, filtered and split table of reviews."""
