"""The error for a choice of entry point that selects none, or several."""

from vtn.core.translator import NO_STAGE, Translator
from vtn.errors import EntryPointError, Error, InvalidSpirv, Location
from vtn.spirv.words import entry_points
from vtn.tables.stages import STAGE_NAMES

_MOST_LISTED = 40


def no_single_entry_point(t: Translator) -> Error:
    known = entry_points(t.module)
    name = None if t.entry_name is None else t.entry_name.decode(errors="replace")
    stage = None if t.wanted_stage == NO_STAGE else STAGE_NAMES[t.wanted_stage]
    matches = [entry for entry in known if name in (None, entry[0]) and stage in (None, entry[1])]
    location = Location(word=t.start >> 2)
    if not known:
        return EntryPointError("the module has no entry point", Location(word=0))
    if len(set(matches)) == 1:
        return InvalidSpirv(f'the {matches[0][1]} entry point "{matches[0][0]}" is declared twice', location)
    if matches:
        message, listed = "choose one of these entry points, by name or stage:", matches
    else:
        wanted = (f"{stage} " if stage else "") + "entry point" + (f' "{name}"' if name is not None else "")
        message, listed = f"the module has no {wanted}. It has:", known
    lines = [f'\n  "{name}" ({stage})' for name, stage in listed[:_MOST_LISTED]]
    more = f"\n  and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
    return EntryPointError(message + "".join(lines) + more, Location(word=0))
