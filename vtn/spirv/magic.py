"""Tell from its first bytes what an input is, and name what people mistake for SPIR-V."""

from __future__ import annotations

import re

LITTLE_ENDIAN_MAGIC = b"\x03\x02\x23\x07"
BIG_ENDIAN_MAGIC = b"\x07\x23\x02\x03"
MAGICS = (LITTLE_ENDIAN_MAGIC, BIG_ENDIAN_MAGIC)
FOSSILIZE_MAGIC = b"\x81FOSSILIZEDB"

_ASSEMBLY = rb"(?:\xef\xbb\xbf)?\s*+(?:;|%\w++\s*+=|Op[A-Z]\w*+\s|![0-9])"
_NIR = rb"(?:\xef\xbb\xbf)?(?:\s++|(?://|;)[^\n]*+|\w++\r?\n(?=shader: MESA))*+(?:shader:|impl\s|decl_[a-z]+\s)"

_UNPACK = "not SPIR-V; unpack it first"
_SAVE_AS_UTF8 = "save it as UTF-8 (or, if a shell redirection wrote it from a binary module, write it again with -o)"

_SIGNATURES = (
    (b"DXIL", "DXIL (Direct3D 12), not SPIR-V; compile the HLSL with dxc -spirv, or convert it with dxil-spirv"),
    (b"BC\xc0\xde", "LLVM bitcode, not SPIR-V; convert it with llvm-spirv"),
    (b"\xde\xc0\x17\x0b", "LLVM bitcode, not SPIR-V; convert it with llvm-spirv"),
    (b"; ModuleID", "LLVM IR, not SPIR-V; convert it with llvm-as and llvm-spirv"),
    (b"\xff\xfe\0\0", f"UTF-32 text; {_SAVE_AS_UTF8}"),
    (b"\0\0\xfe\xff", f"UTF-32 text; {_SAVE_AS_UTF8}"),
    (b"\xff\xfe", f"UTF-16 text; {_SAVE_AS_UTF8}"),
    (b"\xfe\xff", f"UTF-16 text; {_SAVE_AS_UTF8}"),
    (b"version https://git-lfs", "a Git LFS pointer, not the module itself; fetch it with git lfs pull"),
    (b"#!amber", "an Amber script, not SPIR-V; run it with nir-sim"),
    (FOSSILIZE_MAGIC, "a Fossilize archive of many modules; give its path to a command or to vtn.read_archive"),
    (b"MTLB", "a Metal library, not SPIR-V"),
    (b"\x7fELF", "an ELF file, not SPIR-V; extract the module from it first"),
    (b"LOMS", f"SMOL-V, {_UNPACK}"),
    (b"\x1f\x8b", f"gzip data, {_UNPACK}"),
    (b"\x28\xb5\x2f\xfd", f"Zstandard data, {_UNPACK}"),
    (b"\xfd7zXZ", f"xz data, {_UNPACK}"),
    (b"PK\x03\x04", f"a zip archive, {_UNPACK}"),
    (b"AwIjB", "SPIR-V in base64; decode it first"),
    (b"\xef\xbb\xbf" + LITTLE_ENDIAN_MAGIC, "a binary module that was saved as text, which damages it"),
)


def is_assembly(data: bytes) -> bool:
    return re.match(_ASSEMBLY, data) is not None


def is_nir(data: bytes) -> bool:
    return re.match(_NIR, data) is not None


def lookalike(data: bytes) -> str | None:
    """A sentence that names what `data` is, if it is something known that cannot be read as SPIR-V."""
    head = data[:64]
    if not head:
        return "the input is empty"
    if LITTLE_ENDIAN_MAGIC.startswith(head) or BIG_ENDIAN_MAGIC.startswith(head):
        return "the module is cut off inside its magic number"
    if head.startswith(b"DXBC"):
        kind = "DXIL (Direct3D 12) in a DXBC container" if b"DXIL" in data else "DXBC (Direct3D bytecode)"
        return f"this is {kind}, not SPIR-V; compile the HLSL with dxc -spirv, or convert it with dxil-spirv"
    for signature, description in _SIGNATURES:
        if head.startswith(signature):
            return f"this is {description}"
    even, odd = head[0::2], head[1::2]
    if len(head) >= 8 and ((_is_text(even) and not any(odd)) or (_is_text(odd) and not any(even))):
        return f"this is UTF-16 text; {_SAVE_AS_UTF8}"
    return None


def why_not_binary(data: bytes) -> str:
    """What to say of data that does not start with the magic number."""
    known = lookalike(data)
    if known:
        return known
    if _is_text(data[:64].removeprefix(b"\xef\xbb\xbf")):
        before, zero, _ = data.rstrip(b"\0").partition(b"\0")
        if zero:
            line = before.count(b"\n") + 1
            return f"this starts as text, but line {line} holds a zero byte"
        return "this is text, not a binary module; vtn.read_module reads SPIR-V in its text forms"
    found = int.from_bytes(data[:4], "little")
    message = f"this is not SPIR-V: it starts with {found:#010x}, expected the magic number 0x07230203"
    inside = data.find(LITTLE_ENDIAN_MAGIC)
    return f"{message} (which is found at byte {inside})" if inside > 0 else message


def _is_text(data: bytes) -> bool:
    return all(0x20 <= byte < 0x7F or byte in b"\t\r\n" for byte in data)
