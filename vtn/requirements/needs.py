"""The least that a device must have to run some modules."""

from collections.abc import Iterator
from typing import Any

import caps
from caps import Profile
from caps.needs import Need, all_needs
from caps.rules import Requirement
from caps.vulkan import least_vulkan
from vtn.errors import Location
from vtn.requirements.modules import Module


class Needs:
    def __init__(self) -> None:
        self.environment = "vulkan"
        self._first: dict[Requirement, Module] = {}  # the first module with each

    def add(self, module: Module) -> None:
        """A module that has no translation adds what it declares, and then raises its error."""
        found = module.requirements(module.environment)
        if not self._first:
            self.environment = module.environment
        for requirements in found.values():
            for requirement in requirements:
                self._first.setdefault(requirement, module)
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
        found = all_needs(self.requirements, self.environment)
        return iter(sorted(found, key=lambda need: (order.index(need.section), need.name)))

    def location(self, need: Need) -> Location:
        """The first instruction that has the need."""
        module = self._first[need.requirements[0]]
        return module.location(need.requirements, module.environment)

    def profile(self, name: str = "needs") -> Profile:
        return caps.least_profile(self.requirements, name, self.environment)


def find_needs(*sources: Any, **choice: Any) -> Needs:
    """The needs of all the sources together. Each is a path or words; the keywords are those of `Module`."""
    needs = Needs()
    for source in sources:
        needs.add(Module(source, **choice))
    return needs
