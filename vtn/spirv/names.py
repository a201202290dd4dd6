"""The grammar's names, for messages. A module that translates cleanly never waits for the grammar to load."""


def name_of(kind: str, number: int) -> str:
    """The name of an enumerant of an operand kind, or of an opcode if the kind is "Op"."""
    from vtn.spirv import grammar

    return grammar.opcode_name(number) if kind == "Op" else grammar.name_of(kind, number)


def describe_entry(kind: str, number: int) -> str:
    """Such as "OpKill" or "the BuiltIn FragDepth". An enumerant of a mask is given by the position of its bit."""
    from vtn.spirv import grammar

    if kind not in grammar.KINDS:
        return grammar.opcode_name(number) if kind == "Op" else grammar.extended_name(kind, number)
    return f"the {kind} {grammar.name_of(kind, 1 << number if grammar.KINDS[kind].category == 'BitEnum' else number)}"
