"""What `like=` has to offer: the parts of our own text that Mesa's lacks."""

import re
from typing import NamedTuple

from nir.shader import Shader
from nir.views.nodes import Variable

_STRUCT = re.compile(r"^decl_struct (\S+)(.*)\{\n((?:    .*\n)*)\}$", re.MULTILINE)
_MEMBER = re.compile(r"    (.*?) (\S+)(?: \(offset=(\d+)\))?\n")
_TYPE = r'(?:coopmat<[^>]*>|"\S*"(?:#\d+)?|(?:[^\s\[]|\[\*\])+)(?:\[[^\]]*\])*'
_CAST = re.compile(rf" = deref_cast \(({_TYPE}) \*\)%\d+ \((\w+) ")
_DECLARED = re.compile(rf"({_TYPE}) \S+(?: \([^()]*\))?(?: = (.*))?$")
_DIMENSION = re.compile(r"\[([^\]*]*)\]")
_FLOAT_CONSTANT = re.compile(r" = load_const (\(.*\..*)")


class Type(NamedTuple):
    """`base` is a built-in type or a struct's label. Each of `dimensions` is such as "4, stride=16"."""

    base: str
    dimensions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.base + "".join(f"[{dimension}]" for dimension in self.dimensions)

    @property
    def element(self) -> "Type":
        return Type(self.base, self.dimensions[1:])


class Member(NamedTuple):
    label: str
    type: Type
    offset: str  # empty where there is none


class Struct(NamedTuple):
    flags: str
    members: list[Member]


class Twin(NamedTuple):
    """A variable of `like`."""

    variable: Variable
    type: Type
    initializer: str


def type_of(text: str) -> Type:
    base = re.sub(r"(?:\[[^\]*]*\])+$", "", text)
    return Type(base, tuple(_DIMENSION.findall(text, len(base))))


def name_of(label: str) -> str:
    """The name in one of our labels, with its escapes."""
    return label[1 : label.rindex('"')] if label.startswith('"') else label.partition("#")[0]


class Like:
    def __init__(self, shader: Shader | None) -> None:
        self.shader = shader
        self.text = "" if shader is None else str(shader)
        self.header = dict(re.findall(r"(\w+): (.*)\n", re.split(r"^decl_", self.text, maxsplit=1, flags=re.M)[0]))
        self.structs = {
            label: Struct(
                flags, [Member(name, type_of(type_), offset) for type_, name, offset in _MEMBER.findall(body)]
            )
            for label, flags, body in _STRUCT.findall(self.text)
        }
        self.casts = {(type_of(type_), mode) for type_, mode in _CAST.findall(self.text)}
        self.variables: list[Twin] = []
        if shader is not None:
            variables = [*shader.variables, *(local for function in shader.functions for local in function.locals)]
            for variable, line in zip(variables, shader.lines([each.handle for each in variables]), strict=True):
                found = _DECLARED.search(line)
                assert found
                self.variables.append(Twin(variable, type_of(found[1]), found[2] or ""))

    def types(self) -> list[Type]:
        """All that it uses, and the elements of those that are arrays."""
        whole = {*map(Type, self.structs), *(twin.type for twin in self.variables), *(cast[0] for cast in self.casts)}
        whole.update(member.type for struct in self.structs.values() for member in struct.members)
        return sorted({Type(base, sizes[start:]) for base, sizes in whole for start in range(len(sizes) + 1)})

    def float_constants(self) -> list[str]:
        """The text of each constant that may hold floats."""
        return [*_FLOAT_CONSTANT.findall(self.text), *(twin.initializer for twin in self.variables)]
