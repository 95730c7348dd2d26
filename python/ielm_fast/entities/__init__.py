"""Mentions and coreference, which names are the same, and the values of dates and amounts."""
