"""Readers and writers, each behind a table of formats."""
