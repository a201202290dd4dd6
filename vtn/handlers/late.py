"""Handlers that few modules need. The walk imports this module when it meets an instruction that has none."""

import vtn.handlers.arithmetic.amd
import vtn.handlers.arithmetic.long_vectors
import vtn.handlers.arithmetic.vendors
import vtn.handlers.cooperative.vectors
import vtn.handlers.groups.vendors
import vtn.handlers.images.vendors
import vtn.handlers.memory.untyped
import vtn.handlers.module.hints
import vtn.handlers.module.printf
import vtn.handlers.opencl.arithmetic
import vtn.handlers.opencl.memory
import vtn.handlers.stages.launches
import vtn.handlers.stages.rays  # noqa: F401
