"""A dump's intrinsics in our spelling. Their indices are where the two differ."""

import re

from nir.tables import fields
from nir.tables.intrinsics import INTRINSIC_NUMBERS, INTRINSICS
from nir.text.mesa.dump import Unreadable
from nir.text.mesa.variables import VARYINGS, slot_fields

_INTRINSIC = re.compile(r"(@\w+)(?: \((%[^()]*)\))?(?: \((.*)\))? *(?://.*)?$")
_INDEX_COMMA = re.compile(r", (?![^<]*>)")
_IO = re.compile(r"io location=(\w+) slots=(\d+)(.*)")
_NUMBERED_SLOT = re.compile(r"(VERT_ATTRIB_GENERIC|VARYING_SLOT_VAR|VARYING_SLOT_PATCH|FRAG_RESULT_DATA)(\d+)")
# In any other intrinsic, what Mesa prints as a patch's slot is a varying past the last that it has a name for.
_PER_PATCH = {"MESA_SHADER_TESS_CTRL": ("@load_output", "@store_output"), "MESA_SHADER_TESS_EVAL": ("@load_input",)}
_FLOAT_FLAG = re.compile(r"exact$|no-[a-z]+$|preserve:")
# These only help Mesa's optimiser or a back end, so a shader means the same without them.
_HINTS = {"resource_type", "range", "range_base", "arg_num_lsb_zero", "arg_upper_bound_u32_minus_one", "divergent"}
_HINTS |= {"align_mul", "align_offset", "access", "xfb", "xfb2"}
_ACCESS_HINTS = {"reorderable", "speculatable", "include-helpers", "in-bounds", "keep-scalar", "smem-amd"}
_IO_HINTS = {
    "mediump",
    "no_varying",
    "no_sysval_output",
    "no_signed_zero",
    "no_validate",
    "invariant",
    "explicit_strict",
}
_ZERO = ("0", "false", "none", "undef", "invalid", "NONE")
_DESCRIPTOR_TYPES = {"UBO": "UBO", "RO-SSBO": "SSBO", "RW-SSBO": "SSBO", "accel-struct": "accel-struct"}


def rewrite_intrinsic(text: str, prefix: str, sizes: dict[str, str], serial: int, stage: str) -> list[str]:
    """The lines for one intrinsic. `prefix` is any `32 %1 = `, and `serial` makes the names of new values unique."""
    found = _INTRINSIC.match(text)
    if found and found[1] == "@load_base_workgroup_id":  # Mesa adds it to the workgroup's id, and ours includes it
        return [f"{prefix}load_const (0, 0, 0)"]
    if not found or found[1][1:] not in INTRINSIC_NUMBERS:
        return [prefix + text]  # the parser says what is wrong
    name, row = found[1], INTRINSICS[INTRINSIC_NUMBERS[found[1][1:]]]
    srcs = found[2].split(", ") if found[2] else []
    indices, float_flags = _indices(found[3] or "")
    lines = []
    if "slot" in indices:
        indices["base"] = "0"  # it was the driver's own number for the slot
        if indices["slot"] == "VARYING_SLOT_PATCH" and name not in _PER_PATCH.get(stage, ()):
            indices |= {"slot": "VARYING_SLOT_VAR", "location": str(VARYINGS + int(indices["location"][:3]))}
        if indices["slot"].endswith("_DIST1"):  # we have the first slot of these arrays, and count on from it
            indices |= {"slot": indices["slot"].replace("1", "0"), "base": "1", "range": "2"}
    if "desc_type" in row.indices and "resource_type" in indices:
        indices.setdefault("desc_type", _DESCRIPTOR_TYPES.get(indices["resource_type"], indices["resource_type"]))
    position = next((at for at, src in enumerate(row.srcs) if src in ("offset", "address") and at < len(srcs)), None)
    for index, operation in ("offset_shift", "ishl"), ("base", "iadd"):
        if position is not None and index not in row.indices and (amount := indices.pop(index, "0")) != "0":
            size, made = sizes.get(srcs[position], "32"), f"%{index}_{serial}"
            lines.append(f"{32 if operation == 'ishl' else size} {made}_by = load_const ({amount})")
            lines.append(f"{size} {made} = {operation} {srcs[position]}, {made}_by")
            srcs[position], sizes[made] = made, size
    kept = []
    for index, value in indices.items():
        if index in row.indices:
            kept.append(f"{index}={_value(fields.INDICES[index], value)}")
        elif index not in _HINTS and value not in _ZERO:
            raise Unreadable(f"{name} has no index {index} here, and {value} is not a value that can be left out")
    comment = f" // {', '.join(float_flags)}" if float_flags else ""
    return [*lines, f"{prefix}{name}" + f" ({', '.join(srcs)})" * bool(srcs) + f" ({', '.join(kept)}){comment}"]


def _indices(text: str) -> tuple[dict[str, str], list[str]]:
    """Those that have names, and the float flags, which Mesa prints among them."""
    indices: dict[str, str] = {}
    float_flags = []
    for item in _INDEX_COMMA.split(text) if text else []:
        if io := _IO.match(item):
            indices |= _io_semantics(*io.groups())
        elif item.startswith("coopmat<"):
            indices["cmat_desc"] = item
        elif _FLOAT_FLAG.match(item):
            float_flags.append(item)
        elif item != "fp-fast-math" and not item.startswith(("xfb(", "xfb2(")):
            name, equals, value = item.partition("=")
            indices[name] = value if equals else "true"
    return indices, float_flags


def _io_semantics(location: str, slots: str, flags: str) -> dict[str, str]:
    slot, blend_index = slot_fields(location)
    numbered = _NUMBERED_SLOT.fullmatch(slot)
    indices = {"slot": numbered[1] if numbered else slot, "location": numbered[2] if numbered else "0", "range": slots}
    indices["blend_index"] = str(int(blend_index or "dualsrc" in flags))
    return indices | {flag: "true" for flag in flags.split() if flag not in _IO_HINTS and flag != "dualsrc"}


def _value(format_: fields.Format, value: str) -> str:
    if format_.style == "bool":
        return {"0": "false", "1": "true"}.get(value, value)
    if format_.style == "flags":
        return "|".join(flag for flag in value.split("|") if flag not in _ZERO and flag not in _ACCESS_HINTS) or "none"
    return "4294967295" if format_.style == "uint" and value == "-1" else value
