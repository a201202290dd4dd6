import os
import shutil
from pathlib import Path

import pytest

TOOLCHAIN = Path(os.environ.get("SPIRV_TOOLCHAIN", Path.home() / ".cache/spirv-toolchain"))


@pytest.fixture
def grammars():
    folder = TOOLCHAIN / "include/spirv/unified1"
    if not folder.is_dir():
        pytest.skip("missing tool: the Khronos grammars under $SPIRV_TOOLCHAIN")
    return folder


@pytest.fixture
def tool():
    def find(name):
        return shutil.which(name) or shutil.which(name, path=TOOLCHAIN / "bin") or pytest.skip(f"missing tool: {name}")

    return find
