"""Turn a whole dump into our text, keeping for each new line the line that it came from."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from nir.errors import ParseError
from nir.shader import Shader
from nir.tables import fields
from nir.tables.intrinsics import INTRINSICS
from nir.tables.opcodes import WIDE_BOOLEAN_OPS
from nir.text.mesa.dump import Deref, Dump, Line, Unreadable, name_in, quoted
from nir.text.mesa.intrinsics import rewrite_intrinsic
from nir.text.mesa.like import Like, Type
from nir.text.mesa.types import PRIVATE_MODES, Types, printed_type
from nir.text.mesa.variables import BUFFER_MODES, Variables, lacking
from nir.text.mesa.wildcards import Wildcards

# Mesa's header does not say that its booleans have 32 bits, so the instructions must.
_BOOLEAN_USERS = {"if", *WIDE_BOOLEAN_OPS.values()}
_BOOLEAN_USERS |= {f"@{row.name}" for row in INTRINSICS if 1 in [each.bits for each in (row.dest, *row.srcs.values())]}
_BOOLEAN_POINTEE = re.compile(r" b(?:ool|vec\d+)\)")
# The header fields that Mesa prints as numbers. Any others that we lack are only summaries of the code.
_NUMBERED_FIELDS = {
    "primitive_mode": ["NONE", "TRIANGLES", "QUADS", "ISOLINES"],
    "spacing": list(fields.SPACING.names.values()),
    "derivative_group": list(fields.DERIVATIVE_GROUP.names.values()),
    **{
        name: list(fields.LAYOUT.names.values())
        for name, format_ in fields.INFO_FIELDS.items()
        if format_ is fields.LAYOUT
    },
}
_HEADER_FIELDS = {"shader", "workgroup_size", *fields.INFO_FIELDS} - {"name", "subgroup_size"}
_NOTE = re.compile(r"(%\w+) \((?:[-+0-9]|true|false|nan|inf)[^()]*\)")
_NO_WRAP = re.compile(r"^(\w+)(?:\.n[su]w)+")  # a promise, without which the result is the same
_ARGUMENT = re.compile(r"(?:^|, )(?:([^%,]*) )?(%\w+)")
_TEXTURE = re.compile(r"(%\w+) \(texture_deref\)")
_TEXTURE_HINTS = re.compile(r"(?:0 \((?:texture|sampler)\)|implicit lod|skip_helpers|speculatable), ")
_GENERIC = "function_temp|shader_temp|shared|global"


def rewrite(text: str, like: Shader | None) -> list[tuple[str, int]]:
    """Each line of the same shader in our dialect, with the number of its line in `text`."""
    return _Rewriter(Dump(text), Like(like)).run()


def _has_wide_booleans(lines: list[Line]) -> bool:
    """Mesa's header does not say whether booleans have been lowered to 32 bits, but then no value has one bit."""
    if any(line.size.partition("x")[0] == "1" for line in lines):
        return False
    return any(line.text.partition(" ")[0] in _BOOLEAN_USERS or _BOOLEAN_POINTEE.search(line.text) for line in lines)


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise ParseError(str(error), line + 1, 1) from None
    except RecursionError:
        raise ParseError("a type holds itself, or is nested too deeply", line + 1, 1) from None


class _Rewriter:
    def __init__(self, dump: Dump, like: Like) -> None:
        self.dump, self.like = dump, like
        self.types = Types(dump, like)
        with _at(dump.body_start):
            self.variables = Variables(dump, like, self.types)
        self.stage = dump.header.get("shader", (0, ""))[1]
        self.is_kernel = self.stage == "MESA_SHADER_KERNEL"
        self.signatures: dict[tuple[str, tuple[tuple[str, str], ...]], list[int]] = {}
        for number, (name, params, _) in dump.functions.items():
            as_called = tuple((size, "" if param == "return" else param) for size, param in params)
            self.signatures.setdefault((name, as_called), []).append(number)
        self.longest_name = max((len(function.name) for function in dump.functions.values()), default=0)
        self.wildcards = Wildcards()
        self.function = -1  # the line of the latest decl_function
        self.pointees: dict[str, Type] = {}  # these three are by value, in the present function
        self.labels: dict[str, str] = {}  # Mesa's, of the pointees
        self.sizes: dict[str, str] = {}

    def run(self) -> list[tuple[str, int]]:
        dump, header = self.dump, list(self._header())
        self._match_types()
        body = []
        for number, line in enumerate(dump.lines):
            with _at(number):
                body += [(text, number + 1) for text in self._statement(number, line)]
        unlisted = []
        for variable in dump.unlisted:
            with _at(variable.line):
                unlisted += [(text, variable.line + 1) for text in self.variables.declaration(variable, self.is_kernel)]
        added = [*self.types.declarations(), *self.variables.unpaired_buffers()]
        return [*header, *((text, dump.body_start + 1) for text in added), *unlisted, *body]

    def _header(self) -> Iterator[tuple[str, int]]:
        header = {key: (0, value) for key, value in self.like.header.items()}
        for key, (number, value) in self.dump.header.items():
            if key == "shader" and self.like.header.get(key, value) != value:
                raise ParseError(f"like= is of another stage, {self.like.header[key]}", number + 1, 1)
            names = _NUMBERED_FIELDS.get(key, [])
            if key in _HEADER_FIELDS and value not in ("", "UNKNOWN"):
                header[key] = number, dict(zip("0123456789", names, strict=False)).get(value, value)
        if _has_wide_booleans(self.dump.lines):
            header["wide_booleans"] = 0, "true"
        return ((f"{key}: {value}", number + 1) for key, (number, value) in header.items())

    def _match_types(self) -> None:
        """Each match settles the types of its parts, so all come before any struct is made up from its uses."""
        casts = {number: deref for number, deref in self.dump.derefs.items() if deref.kind == "deref_cast"}
        buffers: dict[tuple[int, int] | None, list[Type]] = {}
        for theirs, type_, _ in self.like.variables:
            if theirs.mode in BUFFER_MODES:
                buffers.setdefault((theirs.descriptor_set, theirs.binding), []).append(Type(type_.base))
        for number, cast in sorted(casts.items(), key=lambda item: item[1].descriptor is None):
            with _at(number):
                if cast.mode not in PRIVATE_MODES:
                    self.types.match(cast.type, cast.mode, buffers.get(cast.descriptor, []))
        for variable in self.dump.variables.values():
            with _at(variable.line):
                self.types.match(variable.type, variable.mode)
        labels = {deref.type for deref in self.dump.derefs.values() if deref.kind != "deref_cast"}
        copies = any(line.text.startswith(("@copy_deref", "@memcpy_deref")) for line in self.dump.lines)
        for number, cast in casts.items():
            with _at(number):
                # A struct may be made up if nothing looks into it, or if it is private and has this label throughout.
                is_opaque = cast.type not in self.dump.members and "[" not in cast.type and not copies
                is_private = cast.mode in PRIVATE_MODES and cast.type in labels
                if not self.types.match(cast.type, cast.mode) and (self.is_kernel or not (is_opaque or is_private)):
                    raise lacking(self.like, f"the layout of {name_in(cast.type)}")

    def _statement(self, number: int, line: Line) -> list[str]:
        text = _NOTE.sub(r"\1", line.text)
        prefix = f"{line.size} {line.value} = " if line.value else ""
        if line.value:
            self.sizes[line.value] = line.size
        if number in self.dump.derefs:
            self.labels[line.value] = self.dump.derefs[number].type
            deref = self.dump.derefs[number]
            text = self._deref(line.value, deref)
            return [] if self.wildcards.hold(line.value, deref, text, self.pointees) else [prefix + text]
        if text.startswith("@copy_deref"):
            return self.wildcards.expand(rewrite_intrinsic(text, prefix, self.sizes, number, self.stage)[-1])
        if text.startswith("@"):
            return rewrite_intrinsic(text, prefix, self.sizes, number, self.stage)
        if line.value:
            if text.startswith("load_const "):
                return [prefix + text.partition(") = ")[0].removesuffix(")") + ")"]
            return [prefix + (self._texture(text) if text.startswith("(") else _NO_WRAP.sub(r"\1", text))]
        if text.startswith("decl_var "):
            variable = self.dump.declared_at[number]
            return self.variables.declaration(variable, self.is_kernel)
        if number in self.dump.functions:
            self.function = number
            _, params, flags = self.dump.functions[number]
            external = "" if number in self.dump.implemented else " (external)"
            listed = ", ".join(f'{size} "{quoted(name)}"' for size, name in params)
            return [f"decl_function {self._function_label(number)} ({listed}){flags}{external}"]
        if text.startswith("impl "):
            self.pointees, self.labels, self.sizes = {}, {}, {}
            self.wildcards.forget()
            return [f"impl {self._function_label(self.function)} {{" if self.function >= 0 else text]
        return [self._call(text) if text.startswith("call ") else text]

    def _deref(self, value: str, deref: Deref) -> str:
        kind, parent, name = deref.kind, deref.parent, deref.name
        if kind == "deref_var":
            if name not in self.dump.variables:
                raise Unreadable(f"there is no variable {name!r}")
            self.pointees[value] = self.types.of(self.dump.variables[name].type)
            return f"deref_var &{self.variables.labels[name]}"
        if kind == "deref_cast":
            type_ = self.pointees[value] = self.types.of(deref.type)
            return f"deref_cast ({type_} *){parent} ({deref.mode.replace(_GENERIC, 'generic')} {type_}) {deref.remark}"
        whole = self.pointees.get(parent, Type(""))
        if kind == "deref_struct":
            members = self.types.members_named(whole.base, name) if whole.base in self.types.structs else []
            if len(members) != 1:
                raise Unreadable(f"the struct has {len(members)} members named {name!r}, expected one")
            self.pointees[value] = members[0].type
            return f"deref_struct &{parent}->{members[0].label}"
        self.pointees[value] = whole if kind == "deref_ptr_as_array" else whole.element
        index = _NOTE.sub(r"\1", name)
        return f"{kind} &(*{parent})[{index}] {deref.remark}"

    def _texture(self, text: str) -> str:
        """Mesa does not print whether a texture is arrayed, or whether it compares."""
        texture = _TEXTURE.search(text)
        if not texture:
            raise Unreadable("a texture instruction needs a texture_deref")
        flags = ["array"] * printed_type(self.pointees.get(texture[1], Type("")).base).base.endswith("Array")
        flags += ["shadow"] * ("(comparator)" in text)
        start, _, dimension = _TEXTURE_HINTS.sub("", text).rpartition(", ")
        return ", ".join([start, *flags, dimension])

    def _function_label(self, number: int) -> str:
        name = self.dump.functions[number].name
        return f'"{quoted("" if name == "(null)" else name)}"#m{number}'

    def _call(self, text: str) -> str:
        """Mesa does not make the names of functions unique, so the arguments may have to tell which is meant."""
        rest, found = text.removeprefix("call ") + " ", {}
        for name in (rest[: space.start()] for space in re.finditer(" ", rest[: self.longest_name + 1])):
            arguments = _ARGUMENT.findall(rest[len(name) + 1 :])
            signature = name, tuple((self.sizes.get(value, ""), param) for param, value in arguments)
            for number in self.signatures.get(signature, []):
                found[number] = [value for _, value in arguments]
        if len(found) > 1:
            found = {number: values for number, values in found.items() if self._could_call(number, values)}
        if len(found) > 1:
            raise Unreadable(f"Mesa does not print which of {len(found)} functions is called; dump it after inlining")
        if not found:
            raise Unreadable("no function has this name and these parameters")
        number, values = found.popitem()
        return f"call {self._function_label(number)} {', '.join(values)}"

    def _could_call(self, function: int, arguments: list[str]) -> bool:
        """No function calls itself, and each casts a pointer parameter to the type that its callers pass."""
        for index, value in enumerate(arguments):
            casts = self.dump.param_types.get((function, index))
            if casts and value in self.labels and printed_type(self.labels[value]) not in map(printed_type, casts):
                return False
        return function != self.function
