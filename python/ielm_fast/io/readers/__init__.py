"""Readers for every input format. Those for the rarer ones load when a file needs them."""
