"""Real sentences from an item's reviews, chosen for the reader."""
