"""SPIR-V assembly: the assembler, the disassembler, and places in a module as text."""
