"""Cooperative matrices and vectors."""
