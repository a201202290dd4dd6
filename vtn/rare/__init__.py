"""Handlers that few modules need. The walk imports this package when it meets an instruction that has none."""

from vtn.rare import debugging, hints, opencl_math, opencl_memory  # noqa: F401  (importing a module fills the tables with its handlers)
