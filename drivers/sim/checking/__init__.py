"""The checking mode: uninitialised values and data races."""
