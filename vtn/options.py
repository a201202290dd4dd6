"""What the handlers ask of a profile, in fields that compiled code reads fast."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

if TYPE_CHECKING:
    from caps.profile import Profile


@final
class Options:
    def __init__(self, profile: Profile) -> None:
        options = profile.options
        self.profile = profile
        self.unrestricted: bool = profile.unrestricted
        self.vulkan: bool = profile.environment == "vulkan"
        self.relax_nan_checks: bool = options.relax_nan_checks
        self.force_tex_non_uniform: bool = options.force_tex_non_uniform
        self.force_ssbo_non_uniform: bool = options.force_ssbo_non_uniform
        self.lower_terminate_to_discard: bool = options.lower_terminate_to_discard
        self.force_nan_preserve_min_max: bool = options.force_nan_preserve_min_max
        self.force_exact_glsl_fma: bool = options.force_exact_glsl_fma
        self.discard_is_demote: bool = options.discard_is_demote
