#!/usr/bin/env python3
"""Write the tables under vtn/spirv/generated/ from the Khronos grammars.

The grammars are read from $SPIRV_TOOLCHAIN/include/spirv/unified1, or from the folder given.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PACKAGE = Path(__file__).resolve().parent.parent / "vtn/spirv/generated"
DEFAULT_TOOLCHAIN = Path.home() / ".cache" / "spirv-toolchain"

# The name in OpExtInstImport (a final dot stands for any version), its grammar, and its module of constants.
EXTENDED_SETS = (
    ("GLSL.std.450", "glsl.std.450", "glsl"),
    ("OpenCL.std", "opencl.std.100", "opencl"),
    ("SPV_AMD_gcn_shader", "spv-amd-gcn-shader", "amd_gcn_shader"),
    ("SPV_AMD_shader_ballot", "spv-amd-shader-ballot", "amd_shader_ballot"),
    ("SPV_AMD_shader_explicit_vertex_parameter", "spv-amd-shader-explicit-vertex-parameter", "amd_vertex_parameter"),
    ("SPV_AMD_shader_trinary_minmax", "spv-amd-shader-trinary-minmax", "amd_trinary_minmax"),
    ("NonSemantic.DebugPrintf", "nonsemantic.debugprintf", "debug_printf"),
    ("NonSemantic.Shader.DebugInfo.", "nonsemantic.shader.debuginfo", "debug_info"),
    ("NonSemantic.DebugBreak", "nonsemantic.debugbreak", None),
    ("NonSemantic.ClspvReflection.", "nonsemantic.clspvreflection", None),
    ("NonSemantic.VkspReflection.", "nonsemantic.vkspreflection", None),
    ("DebugInfo", "debuginfo", None),
    ("OpenCL.DebugInfo.100", "opencl.debuginfo.100", None),
    ("TOSA.001000.1", "tosa.001000.1", None),
    ("Arm.MotionEngine.100", "arm.motion-engine.100", None),
)



NO_CORE_VERSION = 7
MOST_WORDS = 65535
ENABLED_KINDS = (
    *("Capability", "AddressingModel", "MemoryModel", "ExecutionModel", "ExecutionMode", "Decoration", "BuiltIn"),
    *("StorageClass", "Dim", "ImageFormat", "ImageOperands", "MemoryAccess", "GroupOperation", "Scope"),
)
# Every gl_PerVertex has these built-ins. It is an access to one that needs the capability.
USED_LATER = ("PointSize", "ClipDistance", "CullDistance")


def preamble(source: str, summary: str) -> Iterator[str]:
    yield f"# Generated from Khronos's {source} grammar by tools/generate_spirv.py."
    yield "# fmt: off"
    yield f'"""{summary}"""'
    yield ""
    yield "from typing import Final"
    yield ""


def number(enumerant: Json) -> int:
    return int(str(enumerant["value"]), 0)


def identifier(kind: str, name: str) -> str:
    if name == "None":
        return "NoneMask"
    return kind + name if name[0].isdigit() else name


def emit_opcodes(grammar: Json, source: str, summary: str, prefix: str = "") -> Iterator[str]:
    yield from preamble(source, summary)
    for instruction in grammar["instructions"]:
        for name in (instruction["opname"], *instruction.get("aliases", ())):
            yield f"{name.removeprefix(prefix)}: Final = {instruction['opcode']}"


def emit_enums(core: Json) -> Iterator[str]:
    yield from preamble("spirv.core", "The values of each operand kind, as plain ints so that mypyc folds them.")
    for kind in core["operand_kinds"]:
        if "enumerants" in kind:
            yield ""
            yield f"class {kind['kind']}:"
            for enumerant in kind["enumerants"]:
                value = hex(number(enumerant)) if kind["category"] == "BitEnum" else number(enumerant)
                for name in (enumerant["enumerant"], *enumerant.get("aliases", ())):
                    yield f"    {identifier(kind['kind'], name)}: Final = {value}"
            yield ""


def emit_shapes(core: Json) -> Iterator[str]:
    yield from preamble("spirv.core", "What the translator needs of the grammar on every run.")
    yield f"LATEST_VERSION: Final = ({core['major_version']}, {core['minor_version']})"
    yield ""
    yield "# opcode: (has a result type, has a result id, fewest words with the opcode's own, leading ids)"
    yield "SHAPES: Final[dict[int, tuple[bool, bool, int, int]]] = {"
    for instruction in core["instructions"]:
        required = [each["kind"] for each in instruction.get("operands", ()) if "quantifier" not in each]
        shape = ("IdResultType" in required, "IdResult" in required, 1 + len(required), leading_ids(instruction))
        yield f"    {instruction['opcode']}: {shape},  # {instruction['opname']}"
    yield "}"
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    yield ""
    yield "# To declare a capability is to declare all of these."
    yield "IMPLIED_CAPABILITIES: Final[dict[int, tuple[int, ...]]] = {"
    capabilities = by_name(kinds["Capability"])
    for each in kinds["Capability"]["enumerants"]:
        yield f"    {number(each)}: {tuple(sorted(implied(each, capabilities)))},  # {each['enumerant']}"
    yield "}"


def emit_enablers(core: Json, extended: dict[str, Json]) -> Iterator[str]:
    yield from preamble("spirv.core", "What a module must declare to use an instruction or an enumerant.")
    yield "# ruff: noqa: E501"
    yield f"# A row has the first minor version ({NO_CORE_VERSION} for none), the capabilities and the extensions."
    yield "# The enumerants of a mask are numbered by the position of their bit."
    yield "ENABLERS: Final[dict[str, dict[int, tuple[int, tuple[int, ...], tuple[str, ...]]]]] = {"
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    capabilities = by_name(kinds["Capability"])
    tables = {"Op": core["instructions"], "GLSL.std.450": extended["GLSL.std.450"]["instructions"]}
    for kind, entries in (tables | {name: kinds[name]["enumerants"] for name in ENABLED_KINDS}).items():
        yield f"    {kind!r}: {{"
        for entry in entries:
            name = entry.get("opname") or entry["enumerant"]
            needed = () if kind == "Capability" or name in USED_LATER else entry.get("capabilities", ())
            extensions = tuple(entry.get("extensions", ()))
            first = (version(entry.get("version", "1.0")) or (1, NO_CORE_VERSION if extensions else 0))[1]
            if kind in tables and needed and name != "OpTerminateInvocation":
                first = 0  # The capability of an instruction is what needs the version or the extension.
            value = entry["opcode"] if kind in tables else number(entry)
            if kind in kinds and kinds[kind]["category"] == "BitEnum":
                value = value.bit_length() - 1
            if needed or first:
                numbers = tuple(dict.fromkeys(number(capabilities[each]) for each in needed))
                yield f"        {value}: {(first, numbers, extensions if first else ())},  # {name}"
        yield "    },"
    yield "}"


def leading_ids(instruction: Json) -> int:
    """How many operands after the result are ids, before the first that may be something else."""
    count = 0
    for operand in instruction.get("operands", ()):
        if operand["kind"] not in ("IdResultType", "IdResult"):
            if not operand["kind"].startswith("Id"):
                break
            count += MOST_WORDS if operand.get("quantifier") == "*" else 1
    return min(count, MOST_WORDS)


def by_name(kind: Json) -> dict[str, Json]:
    return {name: each for each in kind["enumerants"] for name in (each["enumerant"], *each.get("aliases", ()))}


def implied(capability: Json, capabilities: dict[str, Json]) -> set[int]:
    direct = [capabilities[name] for name in capability.get("capabilities", ())]
    return {number(capability)}.union(*(implied(each, capabilities) for each in direct))


def version(text: str | None) -> tuple[int, ...] | None:
    return None if text in (None, "None") else tuple(int(part) for part in str(text).split("."))


def row(entry: Json, name: str, value: int, operands: Iterable[Json], scope: str) -> tuple[object, ...]:
    """The fields that instructions and enumerants share, in the order of grammar.Entry."""
    return (
        name,
        value,
        tuple(entry.get("aliases", ())),
        tuple((scoped(each["kind"], scope), each.get("quantifier", ""), label(each)) for each in operands),
        tuple(entry.get("capabilities", ())),
        tuple(entry.get("extensions", ())),
        version(entry.get("version", "1.0")),
        version(entry.get("lastVersion")),
        entry.get("class", ""),
    )


def label(operand: Json) -> str:
    return str(operand.get("name", "")).split("\n")[0].strip("', +")


def scoped(kind: str, scope: str) -> str:
    """The debug sets each define kinds of the same names with other values."""
    return f"{scope}:{kind}" if kind.startswith("Debug") else kind


def instruction_rows(grammar: Json, scope: str = "") -> Iterator[tuple[object, ...]]:
    for each in grammar["instructions"]:
        yield row(each, each["opname"], each["opcode"], each.get("operands", ()), scope)


def emit_kinds(grammar: Json, scope: str = "") -> Iterator[str]:
    for kind in grammar["operand_kinds"]:
        yield f"    ({scoped(kind['kind'], scope)!r}, {kind['category']!r}, {tuple(kind.get('bases', ()))}, ("
        for each in kind.get("enumerants", ()):
            yield f"        {row(each, each['enumerant'], number(each), each.get('parameters', ()), scope)},"
        yield "    )),"


def emit_data(core: Json, extended: dict[str, Json]) -> Iterator[str]:
    yield from preamble("spirv.core and extinst.*", "The whole grammar as constants. Read it through grammar.py.")
    yield "# ruff: noqa: E501"
    yield "Names = tuple[str, ...]"
    yield "Version = tuple[int, int] | None"
    yield "Row = tuple[str, int, Names, tuple[tuple[str, str, str], ...], Names, Names, Version, Version, str]"
    yield ""
    yield "INSTRUCTIONS: Final[tuple[Row, ...]] = ("
    yield from (f"    {each}," for each in instruction_rows(core))
    yield ")"
    yield ""
    yield "KINDS: Final[tuple[tuple[str, str, Names, tuple[Row, ...]], ...]] = ("
    yield from emit_kinds(core)
    for name in ("DebugInfo", "OpenCL.DebugInfo.100"):  # the other sets take their enumerants as ids
        yield from emit_kinds(extended[name], name)
    yield ")"
    yield ""
    yield "EXTENDED_SETS: Final[tuple[tuple[str, tuple[Row, ...]], ...]] = ("
    for name, grammar in extended.items():
        yield f"    ({name!r}, ("
        yield from (f"        {each}," for each in instruction_rows(grammar, name))
        yield "    )),"
    yield ")"


def generate(grammars: Path) -> dict[str, str]:
    """The text of each generated file, by its name."""

    def load(name: str) -> Json:
        return dict(json.loads((grammars / f"{name}.grammar.json").read_bytes()))

    core = load("spirv.core")
    extended = {name: load(f"extinst.{source}") for name, source, _ in EXTENDED_SETS}
    files = {
        "op": emit_opcodes(core, "spirv.core", "The opcodes, under SPIR-V's names without their prefix.", "Op"),
        "enums": emit_enums(core),
        "shapes": emit_shapes(core),
        "enablers": emit_enablers(core, extended),
        "grammar_data": emit_data(core, extended),
    }
    for name, source, module in EXTENDED_SETS:
        if module:
            summary = f"The instructions of {name.rstrip('.')}."
            files[module] = emit_opcodes(extended[name], f"extinst.{source}", summary)
    return {f"{name}.py": "\n".join(lines).rstrip() + "\n" for name, lines in files.items()}


def main() -> int:
    toolchain = Path(os.environ.get("SPIRV_TOOLCHAIN", DEFAULT_TOOLCHAIN))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammars", nargs="?", type=Path, default=toolchain / "include/spirv/unified1")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    options = parser.parse_args()
    stale = []
    for name, text in generate(options.grammars).items():
        path = PACKAGE / name
        if not path.exists() or path.read_text() != text:
            stale.append(name)
            if not options.check:
                path.write_text(text)
    if stale:
        print("stale:" if options.check else "wrote:", *stale)
    return int(options.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
