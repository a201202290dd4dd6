"""The whole Khronos grammar: operands, enumerants, and what each requires.

Loading it takes a few milliseconds, so import it where it is used, off the path of a module that translates cleanly.
"""

from functools import cache, cached_property
from typing import NamedTuple

from vtn.spirv.generated import grammar_data
from vtn.spirv.generated.grammar_data import Names, Row, Version


class Operand(NamedTuple):
    kind: str
    quantifier: str  # "" for exactly one, "?" for at most one, "*" for any number
    name: str  # as in the specification, or ""


class Entry:
    """An instruction, an extended instruction or an enumerant."""

    def __init__(
        self,
        name: str,
        number: int,
        aliases: Names,
        operands: tuple[tuple[str, str, str], ...],
        capabilities: Names,
        extensions: Names,
        version: Version,
        last_version: Version,
        group: str,
    ) -> None:
        self.name = name
        self.number = number
        self.aliases = aliases
        self._operands = operands
        self.capabilities = capabilities  # Any one enables it. A capability implies these.
        self.extensions = extensions
        self.version = version  # The first core version that has it, or None if only an extension does.
        self.last_version = last_version
        self.group = group  # A core instruction has the specification's class, such as "Arithmetic".

    @cached_property
    def operands(self) -> tuple[Operand, ...]:
        """An enumerant's are its parameters. A module uses few entries, so they are made on first use."""
        return tuple(map(Operand._make, self._operands))


class Table:
    """Entries by number and by name, aliases included."""

    def __init__(self, name: str, rows: tuple[Row, ...]) -> None:
        self.name = name
        self._rows = rows

    @cached_property
    def by_number(self) -> dict[int, Entry]:
        entries: dict[int, Entry] = {}
        for entry in self.by_name.values():
            entries.setdefault(entry.number, entry)
        return entries

    @cached_property
    def by_name(self) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        for row in self._rows:
            entry = entries[row[0]] = Entry(*row)
            for alias in entry.aliases:
                entries[alias] = entry
        return entries


class Kind(Table):
    """An operand kind. Its category is ValueEnum, BitEnum, Id, Literal, or Composite (a pair of `bases`)."""

    def __init__(self, name: str, category: str, bases: tuple[str, ...], rows: tuple[Row, ...]) -> None:
        super().__init__(name, rows)
        self.category = category
        self.bases = bases


INSTRUCTIONS = Table("instruction", grammar_data.INSTRUCTIONS)  # names keep their "Op"
KINDS = {row[0]: Kind(*row) for row in grammar_data.KINDS}
EXTENDED_SETS = {name: Table(name.rstrip("."), rows) for name, rows in grammar_data.EXTENDED_SETS}
ID_KINDS = frozenset(("IdRef", "IdScope", "IdMemorySemantics"))  # the ids that an instruction uses as operands


@cache
def is_plain_operation(opcode: int) -> bool:
    """Whether an instruction computes a value from ids and integers alone, as one inside OpSpecConstantOp must."""
    kinds = [operand.kind for operand in INSTRUCTIONS.by_number[opcode].operands]
    return kinds[:2] == ["IdResultType", "IdResult"] and set(kinds[2:]) <= (ID_KINDS | {"LiteralInteger"})


def extended_set(name: str) -> Table | None:
    """The instructions of the set that OpExtInstImport calls `name`."""
    return EXTENDED_SETS.get(name) or EXTENDED_SETS.get(name + ".") or EXTENDED_SETS.get(name.rpartition(".")[0] + ".")


def opcode_name(opcode: int) -> str:
    """Such as "OpFAdd", or "opcode 9999" for one that the grammar lacks."""
    entry = INSTRUCTIONS.by_number.get(opcode)
    return entry.name if entry else f"opcode {opcode}"


def extended_name(set_name: str, number: int) -> str:
    """Such as "FMin", or the number for one that the grammar lacks."""
    table = extended_set(set_name)
    entry = table.by_number.get(number) if table else None
    return entry.name if entry else str(number)


def name_of(kind: str, number: int) -> str:
    """The name of an enumerant, "A|B" for a mask, or the number for one that the grammar lacks."""
    table = KINDS[kind]
    if number in table.by_number:
        return table.by_number[number].name
    if table.category == "BitEnum" and number > 0:
        return "|".join(table.by_number[bit].name if bit in table.by_number else hex(bit) for bit in bits(number))
    return str(number)


def bits(mask: int) -> list[int]:
    """The set bits of a mask, lowest first: the order in which their parameters follow it."""
    return [1 << position for position in range(mask.bit_length()) if (mask >> position) & 1]
