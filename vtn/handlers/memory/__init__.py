"""Variables, pointers, loads, stores, atomics and barriers."""
