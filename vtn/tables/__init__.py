"""The handler tables: instructions, execution modes, decorations, built-ins and storage classes."""
