"""The handlers of instructions, a folder for each topic. Importing a module adds its rows to vtn.core.dispatch."""

EARLY = [
    f"vtn.handlers.{name}"
    for name in (
        *("module.annotations", "module.constants", "module.debug", "module.functions", "module.modes"),
        *("module.preamble", "types.basic", "types.opaque", "types.pointers", "types.structs"),
        *("arithmetic.alu", "arithmetic.composites", "arithmetic.conversions", "arithmetic.dot_products"),
        *("arithmetic.glsl", "arithmetic.matrices", "images.storage", "images.textures", "groups.subgroups"),
        *("memory.atomics", "memory.barriers", "memory.loads", "memory.pointers", "memory.variables"),
        *("stages.graphics", "cooperative.matrices", "cooperative.tensors", "opencl.kernels"),
    )
]

# Few modules need these, and start-up would wait several milliseconds for them. They load when a row is missing.
LATE = [
    f"vtn.handlers.{name}"
    for name in (
        *("module.hints", "module.printf", "arithmetic.amd", "arithmetic.long_vectors", "arithmetic.vendors"),
        *("memory.storage", "memory.untyped", "images.vendors", "groups.vendors", "stages.launches", "stages.rays"),
        *("cooperative.vectors", "opencl.arithmetic", "opencl.memory"),
    )
]
