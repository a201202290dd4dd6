import subprocess

import pytest

ENVIRONMENTS = ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"]
RELAXED = "--scalar-block-layout --workgroup-scalar-block-layout --allow-localsizeid --allow-vulkan-32-bit-bitwise"


@pytest.fixture(scope="session")
def complaint(tool):
    """What spirv-val has against a module, for the first Vulkan that takes its version."""

    def ask(module):
        command = [tool("spirv-val"), "--target-env", ENVIRONMENTS[module[5]], *RELAXED.split(), "-"]
        return subprocess.run(command, input=module, capture_output=True).stderr.decode().partition("error")[2]

    return ask
