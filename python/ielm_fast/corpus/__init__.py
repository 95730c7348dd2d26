"""Sharded runs over a corpus, and their exports."""
