"""The passes that take a shader down to what a back end can emit."""

_BY_MODULE = {
    "explicit_io": "lower_explicit_io",
    "io": "lower_io",
    "conversions": "lower_convert_alu_types",
}

HOMES = {name: f"{__name__}.{module}" for module, names in _BY_MODULE.items() for name in names.split()}
"""The module that defines each pass, for `nir.PASSES`."""
