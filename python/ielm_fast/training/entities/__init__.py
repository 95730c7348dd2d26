"""Trains the entity model, and fits the small models that work on its mentions."""
