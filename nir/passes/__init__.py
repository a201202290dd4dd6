"""Passes change a shader in place, and return whether they changed it."""

from collections.abc import Callable, Iterator, Mapping

import nir
from nir.shader import Shader

Pass = Callable[[Shader], bool]


class _Passes(Mapping[str, Pass]):
    """Imports a pass when it is looked up."""

    def __getitem__(self, name: str) -> Pass:
        if name not in nir._PASS_HOMES:
            raise KeyError(name)
        found: Pass = getattr(nir, name)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(nir._PASS_HOMES)

    def __len__(self) -> int:
        return len(nir._PASS_HOMES)

    def __repr__(self) -> str:
        return f"<passes: {', '.join(self)}>"


PASSES: Mapping[str, Pass] = _Passes()
"""Every pass by name: Mesa's without `nir_`, where Mesa has one."""
