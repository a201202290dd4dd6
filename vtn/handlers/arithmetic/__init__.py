"""Arithmetic on scalars, vectors and matrices, and the making and taking apart of composites."""
