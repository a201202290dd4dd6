"""One attempt to write a shader as it stands."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64

from nir.enums import FunctionFlag, Info, Stage
from nir.views.reader import FUNCTIONS
from vtn.core.producers import DXC
from vtn.emit.core.emitter import Emitter, NoForm
from vtn.emit.core.module import Module, put, write, write_with_text
from vtn.emit.core.nodes import Nodes
from vtn.emit.core.target import target_for
from vtn.emit.core.uses import find_uses
from vtn.emit.declarations.entry import write_entry_point
from vtn.emit.declarations.types import type_of_place
from vtn.emit.declarations.variables import declare_interface, idle_resources
from vtn.emit.flow import write_function
from vtn.spirv.generated import op
from vtn.spirv.words import MAGIC

_VERSION_1: Final = 0x10000


def write_module(n: Nodes, minor: i64) -> bytes:
    """In this minor version of SPIR-V or, if the shader needs that, a later one."""
    if n.info(Info.stage) == Stage.kernel:
        raise NoForm(0, "it is an OpenCL kernel, and only Vulkan's shaders can be written")
    if any(n.info(field) != 0 for field in range(Info.shader_index, Info.max_input_payloads + 1)):
        raise NoForm(0, "it is a node of a work graph")
    if n.info(Info.vendor_modes) != 0:
        raise NoForm(0, "it has an execution mode that was registered as a vendor's own")
    m = Module(target_for(minor, n.text(n.info(Info.spirv_declares))))
    e = Emitter(n, m)
    find_uses(e)
    declare_interface(e)
    entry = _write_functions(e)
    head = BytesWriter()
    write_entry_point(e, entry, head)
    m.check_size()
    declared: tuple[int, list[int], list[str]] = m.target.declarations(m.needs)
    if declared[0] > minor:
        return write_module(n, declared[0])  # That version's rules differ.

    out = BytesWriter()
    # Drivers take DXC's OpKill for a demotion. Where ours stands for one, the module must still say that it is DXC's.
    for word in MAGIC, _VERSION_1 | (int(minor) << 8), DXC << 16 if e.has_discard else 0, int(m.bound), 0:
        put(out, word)
    for capability in declared[1]:
        write(out, op.Capability, [capability])
    for extension in declared[2]:
        write_with_text(out, op.Extension, [], extension.encode(), [])
    sections = [out, m.imports, head, m.strings, m.names, m.annotations, m.globals, m.functions]
    return b"".join([section.getvalue() for section in sections])


def _write_functions(e: Emitter) -> i64:
    """Write the entry point and all that it reaches, and give its id."""
    n, m = e.n, e.m
    entry = n.after(FUNCTIONS)
    while entry != FUNCTIONS and (n.flags(entry) & FunctionFlag.entrypoint) == 0:
        entry = n.after(entry)
    if entry == FUNCTIONS or n.data_words(entry) != 1:
        raise NoForm(0, "it has no entry point, or one with parameters")
    made = e.callee(entry, [])
    head, body = write_function(e, e.waiting.pop())
    while e.waiting:
        for part in write_function(e, e.waiting.pop()):
            m.functions.write(part)
    m.functions.write(head)
    for place in idle_resources(e):
        write(m.functions, op.CopyObject, [type_of_place(e, place), m.new_id(), place.id])
    m.functions.write(body)
    return made
