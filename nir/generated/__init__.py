"""What tools/generate_nir.py writes from nir.tables."""
