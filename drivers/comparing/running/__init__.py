"""Runs one shader alone on a case.

subject.py      compiles it, and runs compute shaders, kernels, task and mesh shaders
graphics.py     the stages of a draw; rays.py those of a ray pipeline
instruments.py  the compiler that counts blocks, varies rounding and records writes
outcome.py      what a run leaves behind
"""
