"""Facts about a shader that passes ask for."""
