"""Whether a module runs under a profile: yes, no or unknown, and why."""

from functools import lru_cache
from typing import Any, NamedTuple

import caps
from caps import Profile, needs
from caps.needs import Need
from caps.rules import Requirement
from vtn.errors import NotTranslatable
from vtn.requirements.modules import EntryPoint, Module, Summary


class Reason(NamedTuple):
    """Why a profile refuses a module, or may refuse it."""

    text: str
    fix: str  # the line of YAML that would allow it, and what that is in Vulkan
    need: Need
    entry_points: tuple[EntryPoint, ...]


class Verdict(NamedTuple):
    """True if every entry point of the module is known to run under the profile."""

    profile: Profile
    reasons: tuple[Reason, ...]  # each one alone makes it a no
    hints: tuple[str, ...]
    doubts: tuple[Reason, ...] = ()  # what the profile leaves open
    untranslatable: NotTranslatable | None = None  # then only what the module declares was checked

    @property
    def unknown(self) -> str | None:
        """Why the verdict is unknown, if it is."""
        causes = [*(doubt.text for doubt in self.doubts), *filter(None, [self.untranslatable])]
        return "; ".join(map(str, causes)) if causes and not self.reasons else None

    def __bool__(self) -> bool:
        return not (self.reasons or self.doubts or self.untranslatable)

    def __str__(self) -> str:
        return "yes" if self else "no" if self.reasons else "unknown"


def check(source: Any, profile: caps.Source, **choice: Any) -> Verdict:
    """Whether a module runs under a profile. Pass a `Module` to read it once for several profiles."""
    module = source if isinstance(source, Module) else Module(source, **choice)
    profile = caps.load_caps(profile)
    verdict = _judge(profile, module.summary(profile.environment))
    return verdict._replace(untranslatable=module.untranslatable) if module.untranslatable else verdict


# The shaders of one program require much the same, and lack the same few things. So each step is remembered.


@lru_cache(maxsize=4096)
def _judge(profile: Profile, required: Summary) -> Verdict:
    lacking = tuple([(entry, tuple(caps.unmet(profile, each))) for entry, each in required])
    return _verdict(profile, lacking, tuple([each for each in needs.REFLECTION if each in required[0][1]]))


@lru_cache(maxsize=1024)
def _verdict(profile: Profile, lacking: Summary, reflection: tuple[Requirement, ...]) -> Verdict:
    entries_with: dict[Requirement, list[EntryPoint]] = {}
    for entry, requirements in lacking:
        for requirement in requirements:
            entries_with.setdefault(requirement, []).append(entry)

    def reasons(refused: bool) -> tuple[Reason, ...]:
        found = []
        for need in needs.needs_beyond(profile, [r for r in entries_with if needs.is_refused(profile, r) == refused]):
            entries = dict.fromkeys(entry for cause in need.requirements for entry in entries_with[cause])
            found.append(_reason(profile, need, refused, tuple(entries)))
        return tuple(found)

    return Verdict(profile, reasons(True), tuple(needs.reflection_notes(reflection, profile)), reasons(False))


@lru_cache(maxsize=1024)
def _reason(profile: Profile, need: Need, is_refused: bool, entries: tuple[EntryPoint, ...]) -> Reason:
    text = needs.reason(profile, need) if is_refused else needs.doubt(profile, need)
    return Reason(text, needs.fix(profile, need), need, entries)
