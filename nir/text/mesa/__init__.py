"""Reads the text that Mesa prints, by rewriting it line by line as our own."""
