"""The pytest plug-in: it runs Amber and vkrunner scripts as tests, and has the `simulator` fixture.

pytest loads it in every project. So it stands outside our packages, whose short names another project may use for its
own, and it imports them only when a test needs them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

# Piglit's OpenGL tests are called .shader_test too, so those run only when the command line names them.
_SUFFIXES = (".amber", ".vkscript", ".vk_shader_test")


def pytest_addoption(parser: pytest.Parser) -> None:
    text = "the profile of the device that shaders are simulated as (default: all)"
    parser.getgroup("spirv2nir").addoption("--sim-caps", metavar="PROFILE", help=text)
    parser.addini("sim_caps", text, default="all")


def _profile(config: pytest.Config) -> Any:
    """A file in the ini option is relative to the root folder, wherever pytest is started."""
    usual = config.getini("sim_caps")
    in_root = config.rootpath / usual
    return config.getoption("sim_caps") or (in_root if in_root.is_file() else usual)


@pytest.fixture
def simulator(pytestconfig: pytest.Config) -> Iterator[Any]:
    """A `drivers.Simulator` for the profile of --sim-caps."""
    from drivers.sim import Simulator

    with Simulator(_profile(pytestconfig)) as driver:
        yield driver


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    suffix = file_path.suffix.lower()
    if suffix in _SUFFIXES or (suffix == ".shader_test" and parent.session.isinitpath(file_path)):
        return ScriptFile.from_parent(parent, path=file_path)
    return None


class ScriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield Script.from_parent(self, name=self.path.stem)


class Script(pytest.Item):
    def runtest(self) -> None:
        from drivers.amber import Options, run_script

        result = run_script(str(self.path), Options(caps=_profile(self.config)))
        self.add_report_section("call", "output", "\n".join(result.output))
        if result.status == "SKIP":
            pytest.skip(result.reasons[0])
        if result.status == "FAIL":
            pytest.fail("\n".join(result.reasons), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
