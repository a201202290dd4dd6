"""What the handlers ask of a profile, in fields that compiled code reads fast."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from nir import options as nir_options

if TYPE_CHECKING:
    from caps.profile import Profile

_LAYOUTS: Final = frozenset(("relaxed_block_layout", "uniform_buffer_standard_layout", "scalar_block_layout"))


@final
class Options:
    """With `gathers`, a translation notes all that the module requires, and not just what may be missing."""

    def __init__(self, profile: Profile, gathers: bool = False) -> None:
        options = profile.options
        self.profile = profile
        self.unrestricted: bool = profile.unrestricted
        self.allowed: Final[set[Any]] = set() if gathers else profile.known_allowed
        self.any_layout: bool = not gathers and (self.unrestricted or profile.features >= _LAYOUTS)
        # An amount up to its ceiling needs no asking. That saves making a requirement of nearly every count.
        self.ceilings: Final[dict[str, int]] = {} if gathers else profile.limits.counts
        self.vulkan: bool = profile.environment == "vulkan"
        self.relax_nan_checks: bool = options.relax_nan_checks
        self.force_tex_non_uniform: bool = options.force_tex_non_uniform
        self.force_ssbo_non_uniform: bool = options.force_ssbo_non_uniform
        self.lower_terminate_to_discard: bool = options.lower_terminate_to_discard
        self.force_nan_preserve_min_max: bool = options.force_nan_preserve_min_max
        self.force_exact_glsl_fma: bool = options.force_exact_glsl_fma
        self.mediump_16bit_alu: bool = options.mediump_16bit_alu
        self.keep_undefined: bool = options.keep_undefined
        self.discard_is_demote: bool = options.discard_is_demote
        for_passes = {name: getattr(options, name) for name in nir_options.Options._fields}
        self.for_passes: Final = str(nir_options.with_changes(nir_options.Options(), for_passes)).encode()
