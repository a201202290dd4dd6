"""What the grammar has and we do not translate, with the reason for each.

To declare a capability is harmless. A module is refused where it uses something that a declined one enables.
"""

import re

from vtn.errors import Error, InvalidSpirv, Location, NotTranslatable
from vtn.spirv import grammar

# Each pattern matches whole names of capabilities.
CAPABILITIES = {
    r"Pipes|PipeStorage|DeviceEnqueue|NamedBarrier": "it needs an OpenCL 2 runtime, which NIR does not model",
    r"(Tensors|StorageTensorArray\w+|Graph)ARM": "NIR has no tensor resources and no graphs",
    r"BindlessTextureNV|BindlessImagesINTEL": "images and samplers are derefs, and are not made from integers",
    r"PushConstantBanksNV": "NIR has one bank of push constants",
    r"Shader64BitIndexingEXT": "offsets into a bound buffer have 32 bits",
    r"\w+ALTERA|FPGAKernelAttributes(v2)?INTEL": "it describes a circuit for an FPGA compiler",
    r"SubgroupAvcMotionEstimation\w*INTEL": "it drives Intel's video motion estimation hardware",
    r"Subgroup(Image(Media)?BlockIO|2DBlock\w+|MatrixMultiplyAccumulate)INTEL": (
        "it depends on how Intel's hardware lays out a block in registers"
    ),
    r"(Asm|VectorCompute|VectorAny|RegisterLimits|MaskedGatherScatter)INTEL": (
        "it is for programming Intel's registers and instructions directly"
    ),
    r"(FunctionPointers|IndirectReferences)INTEL": "NIR has no indirect calls",
    r"(Untyped)?VariableLengthArrayINTEL": "a local variable of NIR has a constant size",
    r"(Int4Type|Int4CooperativeMatrix|TensorFloat32Rounding)INTEL": "NIR has no such type of number",
    r"(RoundToInfinity|FloatingPointMode|FunctionFloatControl|FPMaxError)INTEL": (
        "NIR's float controls cannot express it"
    ),
    r"(SpecConditional|FunctionVariants)INTEL": "the variants of a module must be resolved before it is translated",
    r"LongCompositesINTEL": "a composite must fit in one instruction",
    r"(KernelAttributes|GlobalVariableHostAccess|MemoryAccessAliasing|DebugInfoModule)INTEL": (
        "it belongs to the contract between Intel's SYCL compiler and its runtime"
    ),
}

# Each pattern matches whole names of other entries, or of extended sets.
ENTRIES = {
    r"IMix": "GLSL.std.450 reserves the number, and gives it no meaning",
    r"Initializer|Finalizer": "NIR has no functions that run when a program is loaded or released",
    r"OpGetKernel(LocalSizeForSubgroupCount|MaxNumSubgroups)": "it asks about a kernel that the device would enqueue",
    r"TOSA\..*|Arm\.MotionEngine\..*": "its operators belong in graphs, which NIR does not have",
}


def _match(reasons: dict[str, str], name: str) -> str | None:
    return next((why for pattern, why in reasons.items() if re.fullmatch(pattern, name)), None)


def capability_reason(name: str) -> str | None:
    return _match(CAPABILITIES, name)


def name_reason(name: str) -> str | None:
    return _match(ENTRIES, name)


def reason(entry: grammar.Entry) -> str | None:
    """Why an instruction or an enumerant is declined, if it is."""
    reasons = [capability_reason(name) for name in entry.capabilities]
    return reasons[0] if reasons and all(reasons) else name_reason(entry.name)


def _no_handler(subject: str, why: str | None, location: Location) -> Error:
    return NotTranslatable(f"{subject} has no handler" + (f": {why}" if why else ""), location)


def refusal(kind: str, number: int, location: Location) -> Error:
    """The error for a number that has no row. `kind` is "Op", an extended set, or an operand kind of the grammar."""
    if kind in grammar.KINDS:
        what = re.sub(r"\B(?=[A-Z][a-z])", " ", kind).lower().replace("built in", "built-in")
        entry, unknown = grammar.KINDS[kind].by_number.get(number), f"unknown {what} {number}"
    else:
        table = grammar.INSTRUCTIONS if kind == "Op" else grammar.extended_set(kind)
        what, entry = "instruction", table.by_number.get(number) if table else None
        unknown = f"unknown opcode {number}" if kind == "Op" else f"{kind} has no instruction {number}"
    if entry is None:
        return InvalidSpirv(unknown, location)
    return _no_handler(f"the {what} {entry.name} ({number})", reason(entry), location)


def refusal_of_set(name: str, location: Location) -> Error:
    return _no_handler(f'the extended instruction set "{name}"', name_reason(name), location)
