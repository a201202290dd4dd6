"""Writes the records of a Fossilize archive, from the description of its format, for features.py and the tests."""

import json
import struct
import zlib

HEADER = b"\x81FOSSILIZEDB\0\0\0\6"


def record(tag, number, payload, packed=True, size=None):
    stored = zlib.compress(payload) if packed else payload
    sizes = struct.pack("<4I", len(stored), 1 + packed, zlib.crc32(stored) * packed, size or len(payload))
    return f"{tag:024x}{number:016x}".encode() + sizes + stored


def varint(word):
    return bytes([word]) if word < 0x80 else bytes([0x80 | (word & 0x7F)]) + varint(word >> 7)


def module(number, code, packed=True):
    varints = b"".join(varint(word) for (word,) in struct.iter_unpack("<I", code))
    info = {"varintOffset": 0, "varintSize": len(varints), "codeSize": len(code)}
    return record(4, number, json.dumps({"shaderModules": {f"{number:016x}": info}}).encode() + b"\0" + varints, packed)


def described(tag, key, number, info, packed=True):
    return record(tag, number, json.dumps({"version": 6, key: {f"{number:016x}": info}}).encode(), packed)
