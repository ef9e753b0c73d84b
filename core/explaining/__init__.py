"""Explanations and recommendations, from any generator."""
