"""Requirements, and the limits that each one bears on.

A requirement is a tuple that starts with its kind:

    ("version", major, minor)    ("capability", number)    ("extension", name)    ("feature", name)
    ("limit", name, amount)      an amount of what a row of `Limits` counts
    ("subgroup_stage", stage)    ("cooperative_matrix_stage", stage)    ("cooperative_vector_stage", stage)
    ("workgroup_size", stage, x, y, z)    ("shared_bytes", stage, n)    ("push_constant_bytes", n)
    ("reserved_shared_bytes", n, names)   shared memory, beside what the named limits say that the driver takes
    ("mesh_output", vertices, locations, primitives, locations, payload bytes)
    ("matrix", shape, is_default)         the flag says that the defaults of specialisation constants set the shape
"""

from typing import Any

from caps import matrices
from caps.limits import CHECKED, LIMITS, Limits

Requirement = tuple[Any, ...]

_LOCATION_BYTES = 16


def limits_needed(requirement: Requirement, limits: Limits) -> dict[str, Any]:
    """The least value of each limit that the requirement bears on, for a device that allocates as `limits` say."""
    match requirement:
        case ("limit", name, amount) if name in CHECKED:
            return {name: amount}
        case ("subgroup_stage" | "cooperative_matrix_stage" | "cooperative_vector_stage" as kind, stage):
            return {f"{kind}s": frozenset([stage])}
        case ("workgroup_size", stage, x, y, z):
            return {f"{_prefix(stage)}_workgroup_size": (x, y, z), f"{_prefix(stage)}_workgroup_invocations": x * y * z}
        case ("shared_bytes", stage, size):
            return {f"{_prefix(stage)}_shared_bytes": size}
        case ("reserved_shared_bytes", size, names):
            return {"max_shared_bytes": size + sum(getattr(limits, name) or 0 for name in names)}
        case ("push_constant_bytes", size):
            return {"max_push_constant_bytes": size}
        case ("mesh_output", vertices, vertex_locations, primitives, primitive_locations, payload):
            locations = vertex_locations * _rounded_up(vertices, limits.mesh_vertex_granularity)
            locations += primitive_locations * _rounded_up(primitives, limits.mesh_primitive_granularity)
            size = _LOCATION_BYTES * locations
            return {"max_mesh_output_bytes": size, "max_mesh_payload_and_output_bytes": size + payload}
        case ("matrix", shape, _):
            return {"cooperative_matrices": frozenset([shape])}
        case ("version", _, _) | ("capability" | "extension" | "feature", _):
            return {}
    raise ValueError(f"{requirement!r} is not a requirement")


def _prefix(stage: str) -> str:
    return f"max_{stage}" if stage.startswith(("task", "mesh")) else "max"


def _rounded_up(count: int, step: int | None) -> int:
    return count + -count % (step or 1)


def wider(name: str, a: Any, b: Any) -> Any:
    """The least value of a limit that allows all that `a` or `b` does."""
    if a is None or b is None:
        return None
    if isinstance(a, frozenset):
        return a | b
    if isinstance(a, tuple):
        return tuple(map(max, a, b))
    return min(a, b) if LIMITS[name].falls else max(a, b)


def narrower(name: str, a: Any, b: Any) -> Any:
    """The value of a limit that allows only what both `a` and `b` do."""
    if a is None or b is None:
        return b if a is None else a
    if isinstance(a, frozenset):
        return a & b
    if isinstance(a, tuple):
        return tuple(map(min, a, b))
    return max(a, b) if LIMITS[name].falls else min(a, b)


def limits_to_raise(limits: Limits, requirement: Requirement) -> dict[str, Any]:
    """The limits that are too tight for the requirement, each with the value that would do."""
    if requirement[0] == "matrix" and matrices.is_offered(requirement[1], limits.cooperative_matrices or ()):
        return {}
    needed = limits_needed(requirement, limits)
    raised = {name: wider(name, getattr(limits, name), amount) for name, amount in needed.items()}
    return {name: value for name, value in raised.items() if value != getattr(limits, name)}
