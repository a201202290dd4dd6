"""One input, and what each of its entry points requires."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

import caps
from caps.rules import Requirement
from vtn.core.options import Options
from vtn.core.specialisation import by_spec_id
from vtn.errors import Error, Location, NotTranslatable
from vtn.requirements.first_use import Line, first_mention, first_uses, lines_of
from vtn.requirements.slices import Slices
from vtn.spirv.generated import op
from vtn.spirv.inputs.reading import Input
from vtn.spirv.stages import stage_named
from vtn.spirv.words import as_module, entry_points, instructions, unpack
from vtn.translate import prepare, translate

EntryPoint = tuple[str, str]  # name and stage
Requirements = dict[Requirement, int]  # each with the word of the first instruction that has it
Summary = tuple[tuple[EntryPoint, tuple[Requirement, ...]], ...]

_WHOLE_WALKS = 64  # Past this many entry points, cutting a slice for each is quicker than walking the module again.


class Module:
    """The keywords narrow the entry points that count. Each is translated once, for any number of profiles."""

    def __init__(
        self,
        source: Any,
        *,
        entry_point: str | None = None,
        stage: str | None = None,
        spec_constants: Mapping[Any, Any] | None = None,
        opengl: bool = False,
    ) -> None:
        self.input = source if isinstance(source, Input) else Input(_as_source(source))
        self.name = self.input.name
        self.words = self.input.module(stage=stage, entry_point=entry_point, opengl=opengl)
        self.spec_constants = spec_constants
        self._by_environment: dict[str, dict[EntryPoint, Requirements]] = {}
        self._summaries: dict[str, Summary] = {}
        self.untranslatable: NotTranslatable | None = None  # then only what the module declares is known
        try:
            every = entry_points(self.words)
        except Error as error:
            self.input.place(error)
            raise
        stage = stage and stage_named(stage)
        self.entry_points = [e for e in every if entry_point in (None, e[0]) and stage in (None, e[1])]
        self._choice = (entry_point, stage)
        is_kernel = any(entry[1] == "kernel" for entry in self.entry_points)
        self.environment = "opencl" if is_kernel else "opengl" if opengl else "vulkan"

    def requirements(self, environment: str) -> dict[EntryPoint, Requirements]:
        if "opencl" in (environment, self.environment):  # its capabilities say that a module is for the other API
            environment = self.environment
        if environment not in self._by_environment:
            try:
                self._by_environment[environment] = self._survey(_everything(environment))
            except Error as error:
                self.input.place(error)
                raise
        return self._by_environment[environment]

    def summary(self, environment: str) -> Summary:
        """The same without the places, so that modules that require the same are equal."""
        if environment not in self._summaries:
            found = self.requirements(environment)
            self._summaries[environment] = tuple((entry, tuple(each)) for entry, each in found.items())
        return self._summaries[environment]

    def _survey(self, options: Options) -> dict[EntryPoint, Requirements]:
        constants = by_spec_id(self.words, self.spec_constants) if self.spec_constants else None

        def of_whole(name: str | None, stage: str | None) -> Requirements:
            found, untranslatable = _requirements_of(self.words, options, name, stage, constants)
            if untranslatable and not self.untranslatable:
                self.input.place(untranslatable)
                self.untranslatable = untranslatable
            return found

        def of_slice(entry: EntryPoint) -> Requirements:
            with suppress(Error):  # A slice has its own ids and offsets, so the whole module must report any problem.
                if cut := slices.cut(entry):
                    module, words = cut
                    found, untranslatable = _requirements_of(module, options, *entry, constants)
                    if self.untranslatable or not untranslatable:
                        return {requirement: words.get(word, word) for requirement, word in found.items()}
            return of_whole(*entry)

        if len(self.entry_points) <= 1:  # With none, the translator lists the candidates.
            return {next(iter(self.entry_points), ("", "")): of_whole(*self._choice)}
        if len(self.entry_points) <= _WHOLE_WALKS:
            return {entry: of_whole(*entry) for entry in self.entry_points}
        first, *others = self.entry_points
        found = {first: of_whole(*first)}  # This one sees the declarations that no entry point reaches.
        slices = Slices(self.words)
        return found | {entry: of_slice(entry) for entry in others}

    def location(self, causes: Iterable[Requirement], environment: str) -> Location:
        """The first instruction that has one of the requirements. A use is preferred to a declaration."""
        words: Requirements = {}
        for found in self.requirements(environment).values():
            words = {cause: found[cause] for cause in causes if cause in found} | words
        exact_first = sorted(words, key=lambda cause: cause[0] in ("capability", "extension"))
        places = [self._locate(cause, words[cause]) for cause in exact_first]
        declarations = ("OpCapability", "OpExtension")
        return min(places, key=lambda at: (at.source_line is None, (at.instruction or "").startswith(declarations)))

    def _locate(self, requirement: Requirement, word: int) -> Location:
        if requirement[0] == "capability":
            word = self._first_uses.get(requirement[1], word)
        location = self._place(word)
        if location.source_line is None and self.has_source_lines:  # compilers give few declarations a line
            use = self._place(first_mention(self._lines, word))
            location.source_file, location.source_line = use.source_file, use.source_line
        return location

    def _place(self, word: int) -> Location:
        problem = Error("", Location(word=word))
        self.input.place(problem)
        return problem.location

    @cached_property
    def has_source_lines(self) -> bool:
        """Either kind of debug information names its file with an OpString."""
        return any(opcode == op.String for opcode, _, _ in instructions(unpack(self.words), until=op.TypeFunction))

    @cached_property
    def _lines(self) -> list[Line]:
        return list(lines_of(self.words))

    @cached_property
    def _first_uses(self) -> dict[int, int]:
        return first_uses(self._lines)


def _as_source(source: Any) -> Any:
    """Words in a list or an array, as `spirv_to_nir` takes them, become bytes."""
    is_words = isinstance(source, (list, tuple)) or hasattr(source, "itemsize")
    return as_module(source) if is_words else source


def _requirements_of(
    module: bytes, options: Options, name: str | None, stage: str | None, spec_constants: Mapping[int, Any] | None
) -> tuple[Requirements, NotTranslatable | None]:
    """What an entry point requires. If it has no translation, only what the module declares is known."""
    t = prepare(module, options, True, name, stage, spec_constants)
    try:
        translate(t)
    except NotTranslatable as error:
        return t.requirements, error
    t.retire()
    return t.requirements, None


@cache
def _everything(environment: str) -> Options:
    return Options(caps.ALL.with_environment(environment), gathers=True)
