"""The grammar's names, for messages. A module that translates cleanly never waits for the grammar to load."""


def name_of(kind: str, number: int) -> str:
    """The name of an enumerant of an operand kind, or of an opcode if the kind is "Op"."""
    from vtn.spirv import grammar

    return grammar.opcode_name(number) if kind == "Op" else grammar.name_of(kind, number)
