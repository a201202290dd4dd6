"""What shaders need of a device, and whether a profile has it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import caps
from caps import Profile
from caps import needs as settings
from caps.needs import Need
from caps.rules import Requirement
from caps.vulkan import least_vulkan
from vtn.errors import Error, Location, NotTranslatable
from vtn.requirements.gate import Requirements, requirements_of
from vtn.spirv.inputs.reading import Input
from vtn.spirv.stages import stage_named
from vtn.spirv.words import as_module, entry_points

SpecConstants = Mapping[int, Any] | None
EntryPoint = tuple[str, str]  # name and stage
Summary = tuple[tuple[EntryPoint, tuple[tuple[Any, ...], ...]], ...]


class Module:
    """One input, and what each of its entry points requires. The keywords narrow those that count."""

    def __init__(
        self,
        source: Any,
        *,
        entry_point: str | None = None,
        stage: str | None = None,
        spec_constants: SpecConstants = None,
        opengl: bool = False,
    ) -> None:
        self.input = source if isinstance(source, Input) else Input(_as_source(source))
        self.name = self.input.name
        self.words = self.input.module(stage=stage, entry_point=entry_point, opengl=opengl)
        self._spec_constants = spec_constants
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
            self._by_environment[environment] = {
                entry: self._translate(environment, *(entry if len(self.entry_points) > 1 else self._choice))
                for entry in self.entry_points or [("", "")]  # with none, the translator lists the candidates
            }
        return self._by_environment[environment]

    def summary(self, environment: str) -> Summary:
        """The same without the places, so that modules that require the same are equal."""
        if environment not in self._summaries:
            found = self.requirements(environment)
            self._summaries[environment] = tuple((entry, tuple(each)) for entry, each in found.items())
        return self._summaries[environment]

    def _translate(self, environment: str, name: str | None, stage: str | None) -> Requirements:
        try:
            found, untranslatable = requirements_of(self.words, environment, name, stage, self._spec_constants)
        except Error as error:
            self.input.place(error)
            raise
        if untranslatable and not self.untranslatable:
            self.input.place(untranslatable)
            self.untranslatable = untranslatable
        return found

    def locate(self, requirement: Requirement, word: int) -> Location:
        if requirement[0] == "capability":
            word = self._first_uses.get(requirement[1], word)
        problem = Error("", Location(word=word))
        self.input.place(problem)
        return problem.location

    @cached_property
    def _first_uses(self) -> dict[int, int]:
        from vtn.requirements.first_use import first_uses

        return first_uses(self.words)


def _as_source(source: Any) -> Any:
    """Words in a list or an array, as `spirv_to_nir` takes them, become bytes."""
    is_words = isinstance(source, (list, tuple)) or hasattr(source, "itemsize")
    return as_module(source) if is_words else source


class Needs:
    """The least that a device must have to run some modules."""

    def __init__(self) -> None:
        self.environment = "vulkan"
        self._first: dict[Requirement, tuple[Module, int]] = {}

    def add(self, module: Module) -> None:
        """A module that has no translation adds what it declares, and then raises its error."""
        found = module.requirements(module.environment)
        if not self._first:
            self.environment = module.environment
        for requirements in found.values():
            for requirement in requirements:
                if requirement not in self._first:
                    self._first[requirement] = module, requirements[requirement]
        if module.untranslatable:
            raise module.untranslatable

    @property
    def requirements(self) -> list[Requirement]:
        return list(self._first)

    @property
    def spirv_version(self) -> tuple[int, int]:
        return max((requirement[1:] for requirement in self._first if requirement[0] == "version"), default=(1, 0))

    @property
    def vulkan_version(self) -> tuple[int, int] | None:
        """The first that takes the SPIR-V version. Features may come from its extensions."""
        return least_vulkan(self.spirv_version) if self.environment == "vulkan" else None

    @property
    def features(self) -> list[str]:
        return [need.name for need in self if need.section == "features"]

    def __iter__(self) -> Iterator[Need]:
        order = list(Profile.defaults())
        found = settings.all_needs(self.requirements, self.environment)
        return iter(sorted(found, key=lambda need: (order.index(need.section), need.name)))

    def location(self, need: Need) -> Location:
        """The first instruction that has the need. A use is preferred to a declaration."""
        module = self._first[need.requirements[0]][0]
        causes = [each for each in need.requirements if self._first[each][0] is module]
        causes.sort(key=lambda each: each[0] in ("capability", "extension"))  # the other kinds are more exact
        places = [module.locate(each, self._first[each][1]) for each in causes]
        declarations = ("OpCapability", "OpExtension")
        return min(places, key=lambda at: (at.source_line is None, (at.instruction or "").startswith(declarations)))

    def profile(self, name: str = "needs") -> Profile:
        return caps.least_profile(self.requirements, name, self.environment)


class Reason(NamedTuple):
    """Why a profile refuses a module."""

    text: str
    fix: str  # the line of YAML that would allow it, and what that is in Vulkan
    need: Need
    entry_points: tuple[EntryPoint, ...]


class Verdict(NamedTuple):
    """True if every entry point of the module runs under the profile."""

    profile: Profile
    reasons: tuple[Reason, ...]
    hints: tuple[str, ...]
    unknown: NotTranslatable | None = None  # the profile has what the module declares, but the rest is not known

    def __bool__(self) -> bool:
        return not self.reasons and self.unknown is None

    def __str__(self) -> str:
        return "no" if self.reasons else "unknown" if self.unknown else "yes"


def find_needs(*sources: Any, **choice: Any) -> Needs:
    """The needs of all the sources together. Each is a path or words; the keywords are those of `Module`."""
    needs = Needs()
    for source in sources:
        needs.add(Module(source, **choice))
    return needs


def check(source: Any, profile: caps.Source, **choice: Any) -> Verdict:
    """Whether a module runs under a profile. Pass a `Module` to read it once for several profiles."""
    module = source if isinstance(source, Module) else Module(source, **choice)
    profile = caps.load_caps(profile)
    verdict = _judge(profile, module.summary(profile.environment))
    return verdict._replace(unknown=module.untranslatable) if module.untranslatable and verdict else verdict


# The shaders of one program require much the same, and lack the same few things.


@lru_cache(maxsize=4096)
def _judge(profile: Profile, required: Summary) -> Verdict:
    lacking = tuple([(entry, tuple(caps.unmet(profile, each))) for entry, each in required])
    return _verdict(profile, lacking, tuple([each for each in settings.REFLECTION if each in required[0][1]]))


@lru_cache(maxsize=1024)
def _verdict(profile: Profile, lacking: Summary, reflection: tuple[Requirement, ...]) -> Verdict:
    reasons = []
    for need in settings.needs_beyond(profile, [requirement for _, each in lacking for requirement in each]):
        entries = tuple(entry for entry, each in lacking if not set(need.requirements).isdisjoint(each))
        reasons.append(_reason(profile, need, entries))
    return Verdict(profile, tuple(reasons), tuple(settings.reflection_notes(reflection, profile)))


@lru_cache(maxsize=1024)
def _reason(profile: Profile, need: Need, entries: tuple[EntryPoint, ...]) -> Reason:
    return Reason(settings.reason(profile, need), settings.fix(profile, need), need, entries)
