"""`nir_to_spirv`."""

import vtn.emit.instructions.conversions
import vtn.emit.instructions.groups
import vtn.emit.instructions.rays
import vtn.emit.instructions.stages
import vtn.emit.instructions.tensors  # noqa: F401  (importing a module fills the tables with its handlers)
from nir.enums import Info, Kind
from nir.shader import Shader
from vtn.emit.core.emitter import INTRINSIC, NO_HANDLER, NoForm
from vtn.emit.core.nodes import Nodes
from vtn.emit.lowering import simplified
from vtn.emit.writer import write_module
from vtn.errors import EmitError, Location


def nir_to_spirv(shader: Shader, freeze_spec_constants: bool = False) -> bytes:
    """A Vulkan shader as a SPIR-V module, or a `vtn.EmitError` that names what has no form there.

    The output has no specialisation constants, so each must have been given a value when the shader was translated.
    With `freeze_spec_constants`, the others keep their defaults for good. The shader is not changed.
    """
    if not isinstance(shader, Shader):
        raise TypeError(f"nir_to_spirv takes a nir.Shader, not {type(shader).__name__}")
    nodes = Nodes(shader)
    if not freeze_spec_constants and (assumed := nodes.text(nodes.info(Info.assumed))):
        names = [f"SpecId {name}" if name.isdecimal() else name for name in assumed.decode(errors="replace").split(",")]
        raise EmitError(
            f"the shader has the default value of {', '.join(names)}, which an application could no longer change. "
            "Give a value, or keep the default for good with --freeze-spec-const (freeze_spec_constants=True)"
        )
    minor = nodes.info(Info.spirv_minor_version)
    # NIR's calls return through memory, which cannot hold a logical pointer. DontInline is only a hint.
    for honor_dont_inline in True, False:
        try:
            return write_module(nodes, minor)
        except NoForm:
            shader = simplified(shader, honor_dont_inline)
            nodes = Nodes(shader)
    try:
        return write_module(nodes, minor)
    except NoForm as failure:
        raise _error(shader, nodes, failure) from None


def _error(shader: Shader, nodes: Nodes, failure: NoForm) -> EmitError:
    if not failure.handle:
        return EmitError(f"the shader cannot be written as SPIR-V: {failure}")
    # What fails first is often only the arithmetic that leads up to a lowered intrinsic.
    for instr in shader.instrs():
        if nodes.kind(instr.handle) == Kind.intrinsic and INTRINSIC.find(nodes.op(instr.handle)) is None:
            failure = NoForm(instr.handle, NO_HANDLER)
            break
    file, line, column = nodes.location(failure.handle)
    where = Location(
        instruction=" ".join(shader.lines([failure.handle])[0].split()),
        source_file=nodes.text(file).decode(errors="replace"),
        source_line=line or None,
        source_column=column,
    )
    return EmitError(f"this cannot be written as SPIR-V: {failure}", where)
