"""A small open language model, steered by the same four attributes."""
