"""What a dump of Mesa's declares, and how it uses each type.

Mesa prints a type as a label: its name and array lengths, then `#N` if another type or a variable prints the same. It
never declares a struct, so all that a dump says of one is the members that its derefs name.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from nir.errors import ParseError
from nir.text.spelling import QUALIFIERS

UNKNOWN_SLOT = "UNKNOWN"

_UNPRINTED = {"@printf": "the format of a printf", "@load_constant": "the constant data that this loads"}
_DIVERGENCE = re.compile(r"^(?:con|div) +")
_VARIABLE = re.compile(r"decl_var (.*?) ?(INTERP_MODE_\w+) (.*)")
_VARIABLE_TAIL = re.compile(r" \((~0|\d+|[A-Z][A-Z_0-9]*)(?:\.([a-p]+|[w-z]+))?(?:, \d+, (\d+))?\)( compact)?$")
_INITIALIZER = re.compile(r" = (null$|\{ .*|&.*)")
_TYPE_AND_NAME = re.compile(r"(coopmat<[^>]*>\S*|\S+) (.*)")
_PRECISION = re.compile(r"^(?:highp|mediump|lowp) ")
_UNUSED_QUALIFIERS = ("highp", "lowp", "reorderable", "speculatable", "include-helpers", "bindless")
_FUNCTION = re.compile(r"decl_function (.*) \(((?:\d.*?)?)\)((?: \([a-z_]+\))*)$")
_DEFINITION = re.compile(r"(?:(\d+(?:x\d+)?) +)?(%\w+) = (.*)")
_POINTEE = r" \(([a-z_|]+) (.*?)\)"
_DEREFS = {
    "deref_var": re.compile(rf"&(?P<name>.*){_POINTEE}$"),
    "deref_struct": re.compile(rf"&(?P<parent>%\w+)->(?P<name>.*){_POINTEE}$"),
    "deref_array": re.compile(rf"&\(?\*?(?P<parent>%\w+)\)?\[(?P<name>[^\]]*)\]{_POINTEE}$"),
    "deref_cast": re.compile(rf"\(.*? \*\)(?P<parent>%\w+)(?P<name>)(?: \(0x[^)]*\))?{_POINTEE}$"),
}
_DEREFS["deref_ptr_as_array"] = _DEREFS["deref_array"]
_DEREF_REMARK = re.compile(r" +(\(in bounds\)|\(ptr_stride=[^)]*\))$")
_PARAMETER = re.compile(r"@load_param \(param_idx=(\d+)")
_RESOURCE = re.compile(r"@vulkan_resource_index .*desc_set=(\d+), binding=(\d+)")
_SAME_RESOURCE = re.compile(r"@(?:vulkan_resource_reindex|load_vulkan_descriptor) \((%\w+)")


class Unreadable(Exception):
    """What is wrong with the line in hand. The caller knows its number."""


class Variable(NamedTuple):
    line: int
    label: str
    mode: str
    qualifiers: list[str]
    type: str
    slot: str  # a name, a number, "~0" or ""
    components: str
    binding: int
    initializer: str


class Function(NamedTuple):
    name: str  # not unique, and "(null)" for none
    params: list[tuple[str, str]]  # size and name
    flags: str


class Deref(NamedTuple):
    kind: str
    parent: str
    name: str  # of the variable or member, or the index
    mode: str
    type: str
    remark: str
    descriptor: tuple[int, int] | None = None  # the set and binding that a cast is of


class Line(NamedTuple):
    text: str  # without its indentation and, for a definition, all up to the operation
    size: str = ""
    value: str = ""


def name_in(label: str) -> str:
    return re.sub(r"#\d+$", "", label)


def quoted(name: str) -> str:
    """A name as the printer spells it between quotes."""
    special = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\t"): "\\t"}
    data = name.encode(errors="surrogateescape" if re.search("[\udc80-\udcff]", name) else "replace")
    return "".join(special.get(byte) or (chr(byte) if 32 < byte < 127 else f"\\x{byte:02x}") for byte in data)


class Dump:
    """Dictionaries that are keyed by a number are keyed by the index of a line."""

    def __init__(self, text: str) -> None:
        self.lines: list[Line] = []
        self.header: dict[str, tuple[int, str]] = {}  # each field's line and value
        self.variables: dict[str, Variable] = {}
        self.declared_at: dict[int, Variable] = {}
        self.functions: dict[int, Function] = {}
        self.implemented: set[int] = set()
        self.derefs: dict[int, Deref] = {}
        self.unlisted: list[Variable] = []  # Mesa lists one input and one output for a slot, and none that lacks one
        self.param_types: defaultdict[tuple[int, int], set[str]] = defaultdict(set)  # by function and parameter
        self.used_variables: set[str] = set()
        self.descriptors: set[tuple[int, int]] = set()
        self.members: defaultdict[str, dict[str, str]] = defaultdict(dict)  # the types of a struct's used members
        self.elements: dict[str, str] = {}  # the type of an array's elements, if it is ever indexed
        self.body_start = -1  # the first line after the header
        self._types: dict[str, str] = {}  # what each deref of the present function points at
        self._descriptors: dict[str, tuple[int, int]] = {}
        self._params: dict[str, int] = {}
        self._in_impl = False
        for line in re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")):
            try:
                self.lines.append(self._read(_DIVERGENCE.sub("", line.strip()), line.startswith("}")))
            except Unreadable as error:
                raise ParseError(str(error), len(self.lines) + 1, 1) from None

    def _read(self, text: str, ends_impl: bool) -> Line:
        number = len(self.lines)
        if self.body_start < 0 and not text.startswith(("decl_", "impl ")):
            key, colon, value = text.partition(":")
            if key == "shader" and key in self.header:
                raise Unreadable("a second shader starts here; give each a text of its own")
            if colon:
                self.header[key] = number, value.strip()
            return Line("")
        if self.body_start < 0:
            self.body_start = number
        if text.startswith("decl_var "):
            variable = self._variable(text, number)
            self.variables[variable.label] = self.declared_at[number] = variable
        elif text.startswith("decl_function "):
            self.functions[number] = _function(text)
        elif text.startswith("impl "):
            self._types, self._descriptors, self._params, self._in_impl = {}, {}, {}, True
            self.implemented.add(next(reversed(self.functions), -1))
        elif ends_impl:
            self._in_impl = False
        elif found := _DEFINITION.match(text):
            self._definition(found[2], found[3], number)
            return Line(found[3], found[1] or "", found[2])
        return Line(text)

    def _variable(self, text: str, number: int) -> Variable:
        found = _VARIABLE.match(text)
        if not found:
            raise Unreadable("expected a variable as Mesa prints one, with its INTERP_MODE_")
        rest, initializer = found[3], ""
        if value := _INITIALIZER.search(rest):
            rest, initializer = rest[: value.start()], value[1]
        tail = _VARIABLE_TAIL.search(rest)
        words = (rest[: tail.start()] if tail else rest).split(" ")
        qualifiers = [*found[1].split(), found[2], *(["compact"] if tail and tail[4] else [])]
        count = 0
        while count < len(words) - 2 and (words[count] in QUALIFIERS or words[count] in _UNUSED_QUALIFIERS):
            count += 1
        named = _TYPE_AND_NAME.match(" ".join(words[count:]))
        if not named:
            raise Unreadable("expected the variable's type and name")
        qualifiers = [word for word in qualifiers + words[:count] if word not in _UNUSED_QUALIFIERS]
        stated = found[1].split(" ")[-1]
        mode = stated or ("function_temp" if self._in_impl else "shader_temp")
        slot, components, binding = tail.group(1, 2, 3) if tail else (None, None, None)
        return Variable(
            number, named[2], mode, qualifiers, named[1], slot or "", components or "", _small(binding), initializer
        )

    def _definition(self, value: str, text: str, number: int) -> None:
        kind, _, operands = text.partition(" ")
        if kind in _UNPRINTED:
            raise Unreadable(f"Mesa does not print {_UNPRINTED[kind]}")
        if kind in _DEREFS:
            deref = self.derefs[number] = self._deref(kind, operands.partition("  // ")[0])
            self._types[value] = deref.type
            parent = self._types.get(deref.parent, "")
            if kind == "deref_var":
                self.used_variables.add(deref.name)
                if deref.name not in self.variables and deref.mode in ("shader_in", "shader_out"):
                    unlisted = Variable(number, deref.name, deref.mode, [], deref.type, UNKNOWN_SLOT, "", 0, "")
                    self.variables[deref.name] = unlisted
                    self.unlisted.append(unlisted)
            elif kind == "deref_cast" and deref.parent in self._params and self.functions:
                self.param_types[next(reversed(self.functions)), self._params[deref.parent]].add(deref.type)
            elif kind == "deref_struct":
                self.members[parent][deref.name] = deref.type
            elif kind == "deref_array" and name_in(parent).endswith("]"):
                self.elements[parent] = deref.type
        elif found := _PARAMETER.match(text):
            self._params[value] = _small(found[1])
        elif found := _RESOURCE.match(text):
            self._descriptors[value] = _small(found[1]), _small(found[2])
            self.descriptors.add(self._descriptors[value])
        elif (found := _SAME_RESOURCE.match(text)) and found[1] in self._descriptors:
            self._descriptors[value] = self._descriptors[found[1]]

    def _deref(self, kind: str, operands: str) -> Deref:
        remark = _DEREF_REMARK.search(operands)
        found = _DEREFS[kind].match(operands[: remark.start()] if remark else operands)
        if not found:
            raise Unreadable(f"expected the operands of {kind}, then its mode and type in brackets")
        mode, type_ = found.groups()[-2:]
        parent = found.groupdict().get("parent", "")
        descriptor = self._descriptors.get(parent)
        return Deref(
            kind, parent, found["name"], mode, _PRECISION.sub("", type_), remark[1] if remark else "", descriptor
        )


def _small(digits: str | None) -> int:
    if digits and len(digits) > 10:
        raise Unreadable("a number does not fit 32 bits")
    return int(digits or 0)


def _function(text: str) -> Function:
    found = _FUNCTION.match(text)
    if not found:
        raise Unreadable("expected a function's name and then its parameters in brackets")
    params = [param.partition(" ") for param in found[2].split(", ") if param]
    return Function(found[1], [(size, name) for size, _, name in params], found[3])
