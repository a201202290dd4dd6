"""SPIR-V itself: the tables from the Khronos grammars, and the binary and text forms of a module."""
