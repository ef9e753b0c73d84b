"""Explain recommendations in words learned from reviews."""
