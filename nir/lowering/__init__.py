"""The passes that take a shader down to what a back end can emit."""

_BY_MODULE = {
    "alu": "lower_alu lower_convert_alu_types lower_mediump_alu",
    "booleans": "lower_bool_to_int32",
    "explicit_io": "lower_explicit_io lower_vars_to_scratch",
    "int64": "lower_int64 lower_64bit_phis",
    "io": "lower_io",
    "registers": "convert_to_lcssa convert_from_ssa",
    "scalar": "lower_alu_to_scalar lower_phis_to_scalar lower_load_const_to_scalar",
    "system_values": "lower_system_values lower_compute_system_values",
}

HOMES = {name: f"{__name__}.{module}" for module, names in _BY_MODULE.items() for name in names.split()}
"""The module that defines each pass, for `nir.PASSES`."""
