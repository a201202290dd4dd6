"""The simulator's memory: regions of bytes, how types lie in them, and the pointers into them."""
