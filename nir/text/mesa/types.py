"""Find the type that each of a dump's labels stands for.

A type of `like` fits a label if it has the label's name and lengths, and every member that the dump uses. Where several
fit, they must agree in all that could change a result. A struct whose layout nothing can observe needs no such match,
and is declared with just the members that are used.
"""

import re
from collections.abc import Hashable, Iterable, Iterator

from nir.text.mesa.dump import Dump, Unreadable, name_in, quoted
from nir.text.mesa.like import Like, Member, Struct, Type, name_of, type_of
from nir.text.spelling import BUILT_IN_TYPES, laid_out_type

PRIVATE_MODES = ("function_temp", "shader_temp", "shared")
_EXPLICIT_MODES = ("ubo", "ssbo", "push_const", "global", "constant", "generic")
_NAMES_FOR_NONE = ("block", "struct", "type", "")  # what Mesa calls a struct that the module does not name
_LAYOUT_SUFFIX = re.compile(r"x\d+a\d+B(?:RM)?$")


def printed_type(label: str) -> Type:
    """As far as the label tells: a built-in type in our spelling, or else a struct's name, and the array lengths."""
    base, lengths = type_of(name_in(label))
    ours = re.sub(r"a\d+B(?=(?:RM)?$)", "a0B", base.removesuffix("Shadow"))
    return Type(ours if is_built_in(ours) else base, lengths)


def is_built_in(name: str) -> bool:
    return name in BUILT_IN_TYPES or name.startswith("coopmat<") or laid_out_type(name) != 0


def length_in(dimension: str) -> str:
    return "" if dimension.startswith("s") else dimension.partition(",")[0]


class Types:
    def __init__(self, dump: Dump, like: Like) -> None:
        self.dump, self.like = dump, like
        self.structs = dict(like.structs)
        self.resolved: dict[str, Type] = {}
        self._fits: dict[tuple[str, Type], bool] = {}
        self._shapes: dict[tuple[str, bool], int] = {}
        self._shape_numbers: dict[Hashable, int] = {}
        self._members: dict[str, dict[str, list[Member]]] = {}
        self._by_name: dict[str, list[Type]] = {}
        for type_ in like.types():
            self._by_name.setdefault(name_of(type_.base), []).append(type_)

    def members_named(self, struct: str, name: str) -> list[Member]:
        """Mesa calls member 3 `field3` if it has no name."""
        if struct not in self._members:
            by_name = self._members[struct] = {}
            for index, member in enumerate(self.structs[struct].members):
                for spelling in [name_of(member.label)] if name_of(member.label) else [f"field{index}", ""]:
                    by_name.setdefault(spelling, []).append(member)
        return self._members[struct].get(quoted(name), [])

    def _parts(self, label: str, type_: Type) -> Iterator[tuple[str, list[Member]]]:
        """The label of each used part, and the parts of `type_` that it could be."""
        if type_.dimensions and label in self.dump.elements:
            yield self.dump.elements[label], [Member("", type_.element, "")]
        elif not type_.dimensions and type_.base in self.structs:
            for name, part in self.dump.members.get(label, {}).items():
                yield part, self.members_named(type_.base, name)

    def fits(self, label: str, type_: Type) -> bool:
        if (label, type_) not in self._fits:
            self._fits[label, type_] = self._is_printed_as(label, type_) and all(
                any(self.fits(part, member.type) for member in members) for part, members in self._parts(label, type_)
            )
        return self._fits[label, type_]

    def _is_printed_as(self, label: str, type_: Type) -> bool:
        name, lengths = printed_type(label)
        if lengths != tuple(map(length_in, type_.dimensions)):
            return False
        if type_.base in self.structs:
            return name_of(type_.base) == quoted(name) or (not name_of(type_.base) and name in _NAMES_FOR_NONE)
        return _LAYOUT_SUFFIX.sub("", name) == _LAYOUT_SUFFIX.sub("", type_.base)

    def bind(self, label: str, type_: Type) -> None:
        """Settle a label, and with it those of its parts."""
        if label not in self.resolved:
            self.resolved[label] = type_
            for part, members in self._parts(label, type_):
                if len(members) == 1:
                    self.bind(part, members[0].type)

    def _shape(self, type_: Type, laid_out: bool) -> Hashable:
        """Equal for types of one structure and, if `laid_out`, of one layout."""
        dimensions = type_.dimensions if laid_out else tuple(map(length_in, type_.dimensions))
        if type_.base not in self.structs:
            return (type_.base if laid_out else _LAYOUT_SUFFIX.sub("", type_.base)), dimensions
        if (type_.base, laid_out) not in self._shapes:
            flags, members = self.structs[type_.base]
            parts = [(each.label, self._shape(each.type, laid_out), laid_out and each.offset) for each in members]
            key = (laid_out and "packed" in flags, *parts)
            self._shapes[type_.base, laid_out] = self._shape_numbers.setdefault(key, len(self._shape_numbers))
        return self._shapes[type_.base, laid_out], dimensions

    def layout(self, label: str, type_: Type) -> Hashable:
        """Equal for types that put each used part in the same place."""
        parts = [(part, member) for part, members in self._parts(label, type_) for member in members]
        if type_.dimensions:
            is_explicit = "stride" in type_.dimensions[0]
        else:
            is_explicit = type_.base in self.structs and all(each.offset for each in self.structs[type_.base].members)
        if not is_explicit:
            return self._shape(type_, True)
        return type_.dimensions[:1], *((member.offset, self.layout(part, member.type)) for part, member in parts)

    def match(self, label: str, mode: str, among: Iterable[Type] = ()) -> bool:
        """Settle a label if the types that fit it agree. Those `among` are tried first, then all of `like`."""
        printed = printed_type(label)
        needs_strides = mode in _EXPLICIT_MODES and printed.dimensions
        if label in self.resolved or (is_built_in(printed.base) and not needs_strides):
            return True
        names = [quoted(printed.base), *([""] if printed.base in _NAMES_FOR_NONE else [])]
        named = [type_ for name in names for type_ in self._by_name.get(name, [])]
        for pool in (among, [type_ for type_ in named if (type_, mode) in self.like.casts], named):
            if fitting := [type_ for type_ in pool if self.fits(label, type_)]:
                is_private = mode in PRIVATE_MODES and self.like.header.get("shader") != "MESA_SHADER_KERNEL"
                forms = {self._shape(each, False) if is_private else self.layout(label, each) for each in fitting}
                if len(forms) == 1:
                    self.bind(label, fitting[0])
                return len(forms) == 1
        return False

    def of(self, label: str) -> Type:
        """Once all have been matched that can be. What is left of the structs is declared from its uses."""
        if label in self.resolved:
            return self.resolved[label]
        printed = printed_type(label)
        if is_built_in(printed.base):
            return printed
        if printed.dimensions and label in self.dump.elements:
            element = self.of(self.dump.elements[label])
            made = Type(element.base, (printed.dimensions[0], *element.dimensions))
        else:
            used = self.dump.members.get(label, {})
            if "" in used:
                raise Unreadable(f"Mesa does not print which nameless member of {name_in(label)} a deref means")
            members = [Member(f'"{quoted(name)}"', self.of(part), "") for name, part in used.items()]
            made = Type(f'"{quoted(printed.base)}"#m{len(self.structs)}', printed.dimensions)
            self.structs[made.base] = Struct(" ", members or [Member("unused", Type("uint"), "")])
        self.resolved[label] = made
        return made

    def declarations(self) -> Iterator[str]:
        for label, (flags, members) in self.structs.items():
            yield f"decl_struct {label}{flags}{{"
            yield from (
                f"{each.type} {each.label}" + f" (offset={each.offset})" * bool(each.offset) for each in members
            )
            yield "}"
