"""What tools/generate_calls.py writes from the handler tables."""
