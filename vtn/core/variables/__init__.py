"""NIR variables from OpVariable and its decorations."""
