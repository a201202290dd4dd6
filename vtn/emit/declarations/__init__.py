"""Types, variables and execution modes."""
