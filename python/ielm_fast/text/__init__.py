"""Sentences, words and noun chunks, with offsets into the text as given."""
