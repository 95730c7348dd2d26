"""Rebuilds the default preset's model from raw text."""
