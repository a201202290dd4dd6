"""What the grammar has and we do not translate, with the reason for each."""

import re

from vtn.errors import Error
from vtn.spirv import grammar
from vtn.table import CORE, Table
from vtn.translator import Translator

# The first pattern that matches an entry's name, or the name of one of its capabilities, gives the reason.
REASONS = {
    r"Pipe|DeviceEnqueue|NamedBarrier|SubgroupDispatch": "it needs an OpenCL 2 runtime, which NIR does not model",
    r"(INTEL|ALTERA)$": "it is specific to Intel's compute or FPGA compilers",
    r"ARM$": "NIR has no tensors or graphs",
    r"QCOM$": "it is specific to Qualcomm's hardware",
    r"AMDX$": "work graphs are a provisional extension",
    r"NV$": "it is specific to NVIDIA's hardware",
}


def reason(entry: grammar.Entry) -> str | None:
    names = (entry.name, *entry.capabilities)
    return next((why for pattern, why in REASONS.items() if any(re.search(pattern, name) for name in names)), None)


def _refusal(t: Translator, what: str, entry: grammar.Entry) -> Error:
    why = reason(entry)
    return t.untranslatable(f"{what} {entry.name} ({entry.number}) has no handler" + (f": {why}" if why else ""))


def why_no_handler(t: Translator, table: Table, number: int) -> Error:
    known = grammar.INSTRUCTIONS if table is CORE else grammar.extended_set(table.name)
    entry = known.by_number.get(number) if known else None
    if entry is None:
        return t.invalid(f"unknown opcode {number}" if table is CORE else f"{table.name} has no instruction {number}")
    return _refusal(t, "the instruction", entry)


def why_no_rule(t: Translator, kind: str, number: int) -> Error:
    """For a value of one of the grammar's operand kinds, such as "Decoration"."""
    what = re.sub(r"\B(?=[A-Z][a-z])", " ", kind).lower().replace("built in", "built-in")
    entry = grammar.KINDS[kind].by_number.get(number)
    return _refusal(t, f"the {what}", entry) if entry else t.invalid(f"unknown {what} {number}")
