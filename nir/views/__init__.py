"""Read-only views of a shader, as Python objects."""
