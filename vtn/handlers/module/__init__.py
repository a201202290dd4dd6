"""What a module declares beside its types: entry points, names, decorations and constants."""
