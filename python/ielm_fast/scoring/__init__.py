"""Scorers for open extraction. They need no model."""
