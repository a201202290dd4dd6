"""One translation, from the header to the finished shader."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Final

from librt.strings import read_u32_le
from mypy_extensions import i64

import nir
from caps import Profile, load_caps
from nir.shader import Shader
from vtn import handlers
from vtn.core.dispatch import open_tables
from vtn.core.ids import Is
from vtn.core.options import Options
from vtn.core.origin import keep_origin
from vtn.core.specialisation import by_spec_id
from vtn.core.translator import HEADER_BYTES, MAX_BOUND, NO_STAGE, Translator
from vtn.core.types import Kind
from vtn.core.walk import run
from vtn.errors import Error, InvalidSpirv, Location, NotTranslatable, SpirvWarning
from vtn.flow.blocks import find_functions
from vtn.flow.dominance import check_dominance
from vtn.flow.kernels import wrap_kernel
from vtn.flow.structure import translate_body
from vtn.generated.calls import DIRECT
from vtn.handlers.module.entry_choice import no_single_entry_point
from vtn.handlers.module.functions import check_recursion, declare
from vtn.handlers.module.modes import finish_modes
from vtn.requirements import gate
from vtn.requirements.survey.walk import survey
from vtn.spirv.stages import stage_named
from vtn.spirv.words import as_module, without_padding
from vtn.tables.stages import STAGE_NAMES

COMPILED: Final = not hasattr(run, "__code__")  # It says whether mypyc built this module.

open_tables(handlers.EARLY, handlers.LATE, DIRECT)

_NEWEST_VERSION: Final = 0x10600
_last_options: Final = [Options(load_caps("all"))]  # A caller mostly passes one profile again and again.


def spirv_to_nir(
    words: object,
    caps: object = "all",
    *,
    entry_point: str | None = None,
    stage: str | None = None,
    spec_constants: Mapping[Any, Any] | None = None,
    origins: bool | Callable[[int], str] = False,
) -> Shader:
    """Translate one entry point of a module, or raise a `vtn.Error`.

    `words` is bytes of either byte order, an array or a list of ints. `caps` is anything that `load_caps` takes.
    `entry_point` and `stage` are needed only to choose among several. `spec_constants` go by name or SpecId.
    With `origins`, each instruction keeps the SPIR-V that it came from, or what a function makes of its word offset.
    """
    options = options_for(caps)
    t = prepare(words, options, not options.unrestricted, entry_point, stage, spec_constants)
    if origins:
        t.describe_origin = origins if callable(origins) else _describer(t.module)
    try:
        t = translate(t)
    except NotTranslatable:
        _check_gate(t)  # That the profile lacks it is the more useful answer.
        raise
    _check_gate(t)
    if t.warnings:
        _issue_warnings(t)
    t.retire()
    if options.mediump_16bit_alu:
        nir.PASSES["lower_mediump_alu"](t.b.shader)
    return t.b.shader


def options_for(caps: Any) -> Options:
    options = _last_options[0]
    if options.profile is not caps:
        profile: Profile = load_caps(caps)
        if options.profile is not profile:
            options = _last_options[0] = Options(profile)
    return options


def _describer(module: bytes) -> Callable[[int], str]:
    from vtn.spirv.text.locator import Locator

    return Locator(module).quote


def _check_gate(t: Translator) -> None:
    if len(t.requirements) != 0:
        gate.check(t)


def _module_of(words: object) -> bytes:
    module = as_module(words)
    return module if read_u32_le(module, len(module) - 4) != 0 else without_padding(module)


def prepare(
    words: object,
    options: Options,
    gated: bool,
    entry_point: str | None,
    stage: str | None,
    spec_constants: Mapping[Any, Any] | None,
) -> Translator:
    """With `gated`, the translator gathers what the module requires, but for what the profile is known to allow."""
    module = _module_of(words)
    version, bound = i64(read_u32_le(module, 4)), i64(read_u32_le(module, 12))
    if (version & ~0xFF00) != 0x10000:
        raise InvalidSpirv(
            f"the version word is {hex(version)}, expected that of SPIR-V 1.0 or later", Location(word=1)
        )
    if version > _NEWEST_VERSION:
        raise NotTranslatable(f"SPIR-V 1.{(version >> 8) & 255} is newer than this translator", Location(word=1))
    if bound == 0:
        raise InvalidSpirv("the id bound is 0", Location(word=3))
    if bound > MAX_BOUND:
        raise NotTranslatable(f"the id bound is {bound}, and the limit is {MAX_BOUND}", Location(word=3))
    t = Translator(module, options, gated)
    if entry_point is not None:
        t.entry_name = entry_point.encode() if entry_point.isascii() else entry_point.encode(errors="surrogateescape")
    if stage is not None:
        t.wanted_stage = STAGE_NAMES.index(stage_named(stage))
    if spec_constants:
        t.spec_constants = by_spec_id(module, spec_constants)
    if gated:
        t.start = 4
        t.require(("version", 1, (version >> 8) & 255))
    return t


def translate(t: Translator) -> Translator:
    """Walk the module. Gives the translator whose builder has the shader, which is seldom another one."""
    while True:
        volatile, coherent = t.volatile_modes, t.coherent_modes
        try:
            _walk(t)
        except (InvalidSpirv, NotTranslatable, nir.Error) as error:
            raise _located(t, error) from None
        if t.volatile_modes == volatile and t.coherent_modes == coherent:
            return t
        first = t
        t = _afresh(first)
        t.requirements, t.volatile_modes, t.coherent_modes = (
            first.requirements,
            first.volatile_modes,
            first.coherent_modes,
        )


def _afresh(t: Translator) -> Translator:
    """A translator for the same entry point. What the module requires is not gathered again."""
    again = Translator(t.module, t.options, False)
    again.entry_name, again.wanted_stage, again.spec_constants = t.entry_name, t.wanted_stage, t.spec_constants
    again.describe_origin = t.describe_origin
    return again


def _located(t: Translator, error: Error | nir.Error) -> Error:
    """The core checks sizes and dominance for us, so what it refuses is a fault of the module."""
    from vtn.spirv.text.locator import locate

    if isinstance(error, nir.LimitError):
        error = NotTranslatable(str(error), Location(word=t.start >> 2))
    elif isinstance(error, nir.Error):
        error = InvalidSpirv(str(error), Location(word=_walk_until(t, error.handle)))
    error.location = locate(t.module, error.location.word or 0)
    return error


def _issue_warnings(t: Translator) -> None:
    from vtn.spirv.text.locator import Locator

    locator = Locator(t.module)
    for message, word in t.warnings:
        warnings.warn(SpirvWarning(message, locator.locate(word)), stacklevel=2 if COMPILED else 3)


def _walk_until(t: Translator, handle: int) -> int:
    """Translate the module again, to find the word offset of the instruction that made a node."""
    again = _afresh(t)
    again.last_handle = handle
    with suppress(InvalidSpirv, NotTranslatable, nir.Error):
        _walk(again)
    return again.start >> 2


def _walk(t: Translator) -> None:
    start = run(t, HEADER_BYTES, len(t.module))
    t.ids.close_scope(0)
    if start == len(t.module):
        raise t.invalid("the module ends before its first function: it is cut off, or holds no code")
    if t.stage == NO_STAGE:
        raise no_single_entry_point(t)
    if not t.has_memory_model:
        t.start = t.entry_name_at
        raise t.invalid("the module has no OpMemoryModel")
    finish_modes(t)
    t.functions = find_functions(t, start)
    t.start = t.entry_name_at
    if t.ids.sort_of(t.entry) != Is.function:
        raise t.unexpected(t.entry, "a function, as it is the entry point")
    t.in_function = True
    entry = declare(t, t.ids.value_of(t.entry))
    t.start = entry.start
    if len(entry.blocks) == 1 or entry.type.element.kind != Kind.void or (len(entry.parameters) != 0 and not t.kernel):
        raise t.invalid("an entry point must have a body, return void and, but for a kernel, take no parameters")
    done: i64 = 0
    while done < len(t.called):
        translate_body(t, t.called[done])
        done += 1
    check_recursion(t)
    if len(entry.parameters) != 0:
        t.start = entry.start
        wrap_kernel(t, entry)
    if t.gated:
        survey(t)
    if not t.kernel:
        keep_origin(t)
    made = t.b.next
    t.b.finish()
    if t.b.next != made and len(t.mended) != 0 and not t.kernel:
        check_dominance(t)
