"""Textures and storage images."""
