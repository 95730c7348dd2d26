"""Attention from a model. Each heavy library loads only with the module that needs it."""
