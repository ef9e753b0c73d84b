"""What real reviews say about an item, and whether they back a sentence."""
