"""Changing a shader through its views."""
