"""Follows undefined values, bit by bit, from where they arise to where they matter."""
