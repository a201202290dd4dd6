"""NIR text, read back: see docs/nir-text.md. The printer is in the C core."""
