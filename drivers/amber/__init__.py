"""AmberScript and VkScript, the test formats of google/amber: their parsers, and a runner."""

from drivers.amber.runner import Options, Result, parse_script, run_script

__all__ = ["Options", "Result", "parse_script", "run_script"]
