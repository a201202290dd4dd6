"""The part of a saved script that feeds a vertex or fragment shader its inputs, and catches the output that differs."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from drivers.comparing.inputs.data import vector_of
from drivers.comparing.judging import Judge, Verdict, aligned
from drivers.comparing.running.graphics import inputs_of
from drivers.comparing.running.outcome import InMemory
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.raster.stage import Inputs
from drivers.sim.stages.graphics import GraphicsStage
from drivers.sim.stages.interface import Scalar

_SIDE = 32  # of the framebuffer, which holds every quad of a case
_CORNERS = np.array([(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)])  # two triangles that face the front
_KINDS = {"f": "SFLOAT", "i": "SINT", "u": "UINT"}
_BUILT_INS = {
    "Position": "vec4 gl_Position",
    "PointSize": "float gl_PointSize",
    "ClipDistance": "float gl_ClipDistance[]",
}


class Probe(NamedTuple):
    """Where a number is to be found once the shader has run, and what each shader makes it."""

    buffer: str
    offset: int
    a: Any
    b: Any


class Drawing(NamedTuple):
    """Lines of a script. Those of the last four belong to one shader, whose name takes the place of {side}."""

    features: list[str]
    shaders: list[str]
    buffers: list[str]
    pipeline: list[str]
    commands: list[str]
    probe: Probe | None


def numbers(values: Array) -> str:
    return " ".join(map(str, np.ravel(values)))


def drawing_of(judge: Judge, verdict: Verdict) -> Drawing | None:
    stages = [side.built for side in (judge.a, judge.b) if isinstance(side.built, GraphicsStage)]
    if not stages or judge.plan.varyings is None:
        return None
    inputs = inputs_of(stages[0], judge.plan.varyings, verdict.case)
    return (_vertices if judge.plan.stage == "vertex" else _fragments)(stages, inputs, verdict)


def _vectors(stages: list[GraphicsStage], mode: str) -> dict[tuple[int, int], list[Scalar]]:
    """By location and first component, the scalars of each variable there. The first shader's hide the second's."""
    found: dict[tuple[int, int], list[Scalar]] = {}
    taken = set()
    for stage in stages:
        for port in (port for storage, port in stage.ports.items() if storage.mode == mode):
            scalars = sorted(s for s in port.scalars.values() if isinstance(s.slot[0], int) and s.slot not in taken)
            for location, group in groupby(scalars, lambda scalar: int(scalar.slot[0])):
                own = list(group)
                found[location, own[0].slot[1]] = own
            taken |= {scalar.slot for scalar in scalars}
    if any(own[0].dtype.itemsize != 4 for own in found.values()):
        raise Unsupported("a script can recreate only inputs and outputs of 32 bits")
    return found


def _first(inputs: Inputs, name: str, dtype: str = "i4") -> Any:
    return inputs.read((name, 0), np.dtype(dtype))[0]


def _both(verdict: Verdict) -> tuple[Any, Any]:
    first = verdict.a.result(verdict.key)
    assert first is not None
    return first.values[verdict.at], aligned(verdict.b.result(verdict.key), first)[0][verdict.at]


def _is_output(verdict: Verdict) -> bool:
    return verdict.key is not None and not isinstance(verdict.key, InMemory)


def _vertices(stages: list[GraphicsStage], inputs: Inputs, verdict: Verdict) -> Drawing:
    """Each vertex is a point. A geometry shader copies the output to a buffer, even if the point is out of sight."""
    first, instance = _first(inputs, "VertexIndex") or _first(inputs, "BaseVertex"), _first(inputs, "InstanceIndex")
    buffers = ["BUFFER seen_{side} DATA_TYPE float SIZE 1 FILL 0"]
    pipeline = ["ATTACH catcher", "ATTACH blank", "BIND BUFFER seen_{side} AS storage DESCRIPTOR_SET 0 BINDING 999"]
    attributes = {location: own[0].dtype for (location, _), own in _vectors(stages, "shader_in").items()}
    for location, dtype in attributes.items():
        rows = np.array([inputs.read((location, component), dtype) for component in range(4)]).T
        name, type_ = f"location{location}_{{side}}", dtype.name.replace("float32", "float")
        buffers.append(f"BUFFER {name} DATA_TYPE vec4<{type_}> DATA {numbers(np.pad(rows, [(first, 0), (0, 0)]))} END")
        pipeline.append(f"VERTEX_DATA {name} LOCATION {location}")
    declaration, value, type_, probe = "", "0", "float", None
    if _is_output(verdict):
        assert isinstance(verdict.key, tuple)
        (place, component), (a, b) = verdict.key, _both(verdict)
        type_, probe = str(vector_of(a.dtype)), Probe("seen_{side}", 0, a, b)
        buffers[0] = buffers[0].replace("float", a.dtype.name.replace("float32", "float"))
        if place in _BUILT_INS:
            declaration = f"in gl_PerVertex {{ {_BUILT_INS[place].replace('[]', f'[{component + 1}]')}; }} gl_in[];"
            value = f"gl_in[0].gl_{place}" + f"[{component}]" * (place != "PointSize")
        for (location, start), own in _vectors(stages[:1], "shader_out").items():
            if any(scalar.slot == verdict.key for scalar in own):
                vector = vector_of(a.dtype, len(own))
                declaration = f"layout(location = {location}, component = {start}) in {vector} caught[];"
                value = f"caught[0].{'xyzw'[component - start]}"
    catcher = f"""
SHADER geometry catcher GLSL
#version 450
layout(points) in;
layout(triangle_strip, max_vertices = 3) out;
{declaration}
layout(binding = 999) buffer Seen {{ {type_} seen; }};
void main() {{ if (gl_PrimitiveIDIn == {verdict.at[-1] if probe else 0}) seen = {value}; }}
END

SHADER fragment blank GLSL
#version 450
void main() {{}}
END"""
    draw = f"DRAW_ARRAY AS POINT_LIST START_IDX {first} COUNT {inputs.lanes} START_INSTANCE {instance} INSTANCE_COUNT 1"
    features = ["geometryShader", "vertexPipelineStoresAndAtomics"]
    return Drawing(features, [catcher], buffers, pipeline, [f"RUN pipeline_{{side}} {draw}"], probe)


def _fragments(stages: list[GraphicsStage], inputs: Inputs, verdict: Verdict) -> Drawing:
    """Two triangles cover each quad, or its first pixel if the others are helpers."""
    x, y, z = (inputs.read(("FragCoord", axis), np.dtype("f4")) for axis in range(3))
    corners = (_CORNERS if _first(inputs, "FrontFacing") else _CORNERS[::-1]) * (1 if inputs.helpers.any() else 2)
    places = (np.array([x[::4], y[::4]]).T[:, None] - 0.5 + corners).reshape(-1, 2) * 2 / _SIDE - 1
    declarations = [_table("positions", np.hstack([places, np.broadcast_to([z[0], 1], places.shape)]).astype("f4"))]
    statements = ["gl_Position = positions[gl_VertexIndex];"]
    for (location, start), own in _vectors(stages, "shader_in").items():
        dtype, name = own[0].dtype, f"{location}_{start}"
        quads = np.array([inputs.read(each.slot, dtype, each.interpolation).reshape(-1, 4) for each in own])
        slopes = (quads[..., 1:3] - quads[..., :1]) @ (corners - 0.5).T
        rows = (quads[..., :1] + (slopes if dtype.kind == "f" else 0 * slopes.astype(dtype))).reshape(len(own), -1).T
        declarations.append(_table(f"values{name}", rows.astype(dtype)))
        declarations.append(
            f"layout(location = {location}, component = {start}) out {vector_of(dtype, len(own))} out{name};"
        )
        statements.append(f"out{name} = values{name}[gl_VertexIndex];")
    feeder = ["", "SHADER vertex feeder GLSL", "#version 450", *declarations, "void main() {"]
    feeder += [*(f"    {statement}" for statement in statements), "}", "END"]

    buffers = ["BUFFER depth_{side} FORMAT D32_SFLOAT"]
    pipeline = ["ATTACH feeder", f"FRAMEBUFFER_SIZE {_SIDE} {_SIDE}", "BIND BUFFER depth_{side} AS depth_stencil"]
    pipeline += ["DEPTH", "  TEST on", "  WRITE on", "  COMPARE_OP always", "END"]
    kinds = {location: own[0].dtype.kind for (location, _), own in _vectors(stages, "shader_out").items()}
    for location in range(max(kinds, default=-1) + 1):
        buffers.append(f"BUFFER color{location}_{{side}} FORMAT R32G32B32A32_{_KINDS[kinds.get(location, 'f')]}")
        pipeline.append(f"BIND BUFFER color{location}_{{side}} AS color LOCATION {location}")
    commands = ["CLEAR_DEPTH pipeline_{side} 1.0", "CLEAR pipeline_{side}"]
    commands.append(f"RUN pipeline_{{side}} DRAW_ARRAY AS TRIANGLE_LIST START_IDX 0 COUNT {len(places)}")
    probe = None
    if _is_output(verdict):
        key, lane, (a, b) = verdict.key, verdict.at[-1], _both(verdict)
        pixel = int(y[lane]) * _SIDE + int(x[lane])
        if isinstance(key, tuple) and isinstance(key[0], int):
            probe = Probe(f"color{key[0]}_{{side}}", 16 * pixel + 4 * key[1], a, b)
        elif key == "discard":
            probe = Probe("depth_{side}", 4 * pixel, *(np.float32(1) if is_killed else z[0] for is_killed in (a, b)))
        elif key == ("FragDepth", 0):
            probe = Probe("depth_{side}", 4 * pixel, *np.clip([a, b], 0, 1))
        else:
            raise Unsupported("a script cannot catch this output")
    return Drawing([], feeder, buffers, pipeline, commands, probe)


def _table(name: str, rows: Array) -> str:
    """A constant array of GLSL."""
    vector, suffix = vector_of(rows.dtype, rows.shape[1]), "u" * (rows.dtype.kind == "u")
    items = (f"{vector}({', '.join(f'{number!s}{suffix}' for number in row)})" for row in rows)
    return f"const {vector} {name}[] = {{{', '.join(items)}}};"
