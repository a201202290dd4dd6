"""Handlers that few modules need. The walk imports this package when it meets an instruction that has none."""

from vtn.rare import (  # noqa: F401  (importing a module fills the tables with its handlers)
    amd,
    cooperative_vectors,
    debugging,
    hints,
    launches,
    long_vectors,
    numbers,
    opencl_math,
    opencl_memory,
    rays,
    subgroups,
    textures,
    untyped,
)
