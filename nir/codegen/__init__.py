"""What the build generates from the tables."""
