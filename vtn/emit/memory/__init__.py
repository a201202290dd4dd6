"""Pointers, and the instructions that go through them."""
