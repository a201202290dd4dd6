"""Gives a variable the decorations that vtn.vendors has added, by name and with their operands."""

from mypy_extensions import i64

from nir.options import spell_tags
from vtn.core.decorations import decoration_of, next_entry, operands_of, row_of
from vtn.core.translator import Translator
from vtn.spirv.names import name_of
from vtn.tables.decorations import Does


def decorations_from(t: Translator, entry: i64) -> i64:
    """A string that spells the vendors' decorations in a list, from this entry on."""
    found = {}
    while entry != 0:
        decoration, start = decoration_of(t, entry), operands_of(t, entry)
        if row_of(decoration).does == Does.vendor:
            operands = [t.word_at(start + 4 * index) for index in range(row_of(decoration).operands)]
            found[name_of("Decoration", decoration)] = operands
        entry = next_entry(t, entry)
    return t.b.string(spell_tags(found).encode())
