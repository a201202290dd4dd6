"""Each instruction on rays and hit objects, written from the grammar, puts each operand where its name says."""

import re

import numpy as np
import pytest

import nir
import vtn
from vtn.spirv import grammar

# The modules declare only what their meaning needs.
pytestmark = pytest.mark.filterwarnings("ignore::vtn.SpirvWarning")

INSTRUCTIONS = [
    entry
    for entry in grammar.INSTRUCTIONS.by_number.values()
    if re.match("Op(HitObject|RayQuery|Trace|ExecuteCallable|Reorder|FetchMicro|ReportIntersection)", entry.name)
]
# The name of an intrinsic's source, its kind, and what the grammar calls it, in lower case and without spaces.
SOURCES = {
    "hit": ("hit_object", "hitobject"),
    "query": ("ray_query", "rayquery"),
    "payload": ("pointer", "payload|callabledata"),
    "attributes": ("pointer", "hitobjectattributes?"),
    "accel": ("address", "accel.*"),
    "origin": ("float3", "(ray)?origin"),
    "direction": ("float3", "(ray)?direction"),
    "barycentric": ("uint2", "barycentric"),
    "flags": ("uint", "rayflags"),
    "cull_mask": ("uint", "cullmask"),
    "sbt_offset": ("uint", "sbt(record)?offset"),
    "sbt_stride": ("uint", "sbt(record)?stride"),
    "sbt_index": ("uint", "sbt(record)?index"),
    "miss_index": ("uint", "missindex"),
    "tmin": ("float", "(ray)?tmin"),
    "tmax": ("float", "(ray)?tmax"),
    "time": ("float", "(current)?time"),
    "t": ("float", "hitt?"),
    "kind": ("uint", "hitkind"),
    "instance": ("uint", "instanceid"),
    "geometry": ("uint", "geometryindex"),
    "primitive": ("uint", "primitive(id|index)"),
    "hint": ("uint", "hint"),
    "bits": ("uint", "bits"),
}
NUMBERS = {name: number for number, name in enumerate(SOURCES, 10)}
RESULTS = {"Proceed|Report": "%bool", "VertexPositionNV": "%float3", "VertexBarycentricNV": "%float2", "": "%uint"}


def source_for(entry, operand):
    spelled = operand.name.replace(" ", "").lower()
    if "RecordMiss" in entry.name and spelled == "sbtindex":
        return "miss_index"
    return next(name for name, (_, pattern) in SOURCES.items() if re.fullmatch(f"({pattern})(id)?", spelled))


def translate(entry):
    """Each operand is a constant with its own number, or a variable with its own name."""
    words, given = [], set()
    for operand in entry.operands:
        if operand.kind == "IdResultType":
            words.append(next(type_ for pattern, type_ in RESULTS.items() if re.search(pattern, entry.name)))
        elif operand.name in ("Intersection", "PayloadId", "Callable DataId"):
            words.append("%one")
        elif operand.kind != "IdResult":
            given.add(name := source_for(entry, operand))
            words.append(f"%{name}")
    names, declarations = [], []
    for name, (kind, _) in SOURCES.items():
        if kind in ("pointer", "hit_object", "ray_query"):
            storage = "Private" if kind != "pointer" else "CallableDataKHR" if "Call" in entry.name else "RayPayloadKHR"
            names.append(f'OpName %{name} "{name}"')
            declarations.append(f"%{name}_p = OpTypePointer {storage} %{kind.replace('pointer', 'uint')}")
            declarations.append(f"%{name} = OpVariable %{name}_p {storage}")
        elif kind == "address":
            declarations.append(f"%address = OpConstant %ulong {NUMBERS[name]}")
        elif kind[-1].isdigit():
            declarations.append(f"%{name}_x = OpConstant %{kind[:-1]} {NUMBERS[name]}")
            declarations.append(f"%{name} = OpConstantComposite %{kind}" + f" %{name}_x" * int(kind[-1]))
        else:
            declarations.append(f"%{name} = OpConstant %{kind} {NUMBERS[name]}")
    lines = [
        "OpCapability RayTracingKHR\nOpMemoryModel Logical GLSL450",
        f'OpEntryPoint {"IntersectionKHR" if "Report" in entry.name else "RayGenerationKHR"} %main "main"',
        *names,
        "OpDecorate %payload Location 1",
        "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n%bool = OpTypeBool\n%ulong = OpTypeInt 64 0",
        "%uint = OpTypeInt 32 0\n%uint2 = OpTypeVector %uint 2",
        "%float = OpTypeFloat 32\n%float2 = OpTypeVector %float 2\n%float3 = OpTypeVector %float 3",
        "%hit_object = OpTypeHitObjectNV\n%ray_query = OpTypeRayQueryKHR\n%structure = OpTypeAccelerationStructureKHR",
        "%one = OpConstant %uint 1",
        *declarations,
        "%main = OpFunction %void None %signature\n%start = OpLabel",
        "%accel = OpConvertUToAccelerationStructureKHR %structure %address",
        "%result = " * (entry.operands[0].kind == "IdResultType") + " ".join([entry.name, *words]),
        "OpReturn\nOpFunctionEnd",
    ]
    shader = vtn.spirv_to_nir(vtn.assemble("\n".join(lines)))
    nir.validate(shader)
    return [instr for instr in shader.entrypoint.instrs() if isinstance(instr, nir.Intrinsic)], given


def letters(name):
    """What a query's name and its value's name have in common."""
    name = re.sub("^Op(HitObject|RayQuery)(Get)?|(KHR|NV|EXT)$", "", name).replace("_", "").lower()
    name = name.replace("shaderbindingtablerecordoffset", "sbtindex").replace("shaderbindingtablerecord", "sbt")
    return re.sub("intersection|^ray|current|(?<=sphere)hit|(?<=islss)hit", "", name).replace("bufferhandle", "ptr")


@pytest.mark.parametrize("entry", INSTRUCTIONS, ids=lambda entry: entry.name)
def test_operands_reach_their_sources(entry):
    intrinsics, given = translate(entry)
    for instr in intrinsics:
        for name, value in instr.named.items():
            if isinstance(value, nir.Deref):
                assert value.variable.name == name
            else:
                number = NUMBERS[name] if name in given else 0
                bits = int(np.float32(number).view(np.uint32)) if "float" in SOURCES[name][0] else number
                assert set(value.values) == {bits}, name
        if asked := instr.indices.get("ray_query_value") or instr.indices.get("hit_object_value"):
            assert letters(asked) == letters(entry.name)
        if "committed" in instr.indices:
            assert instr.indices["committed"] == (entry.operands[-1].name == "Intersection")
    assert given <= {name for instr in intrinsics for name in instr.named}
