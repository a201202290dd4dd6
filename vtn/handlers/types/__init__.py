"""Type declarations."""
