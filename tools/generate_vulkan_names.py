#!/usr/bin/env python3
"""Write drivers/amber/generated/vulkan_names.py: all that a script can require of a device, from the Vulkan registry.

Usage: python tools/generate_vulkan_names.py [--check]
"""

import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from vulkan_object import get_vulkan_object

OUTPUT = Path(__file__).resolve().parents[1] / "drivers/amber/generated/vulkan_names.py"


def table(name: str, words: Iterable[str]) -> Iterator[str]:
    yield f'{name} = """'
    yield from textwrap.wrap(" ".join(sorted(set(words))), 120)
    yield '""".split()  # noqa: SIM905'


def lines() -> Iterator[str]:
    registry = get_vulkan_object()
    structs = [struct for name, struct in registry.structs.items() if name.startswith("VkPhysicalDevice")]
    yield f"# Generated from the Vulkan registry {registry.headerVersionComplete} by tools/generate_vulkan_names.py."
    yield '# fmt: off\n"""Vulkan\'s extensions, and the features and properties that are true or false."""\n'
    yield from table("EXTENSIONS", registry.extensions)
    yield from table("BOOLEANS", (m.name for struct in structs for m in struct.members if m.type == "VkBool32"))


if __name__ == "__main__":
    text = "".join(f"{line}\n" for line in lines())
    if "--check" not in sys.argv:
        OUTPUT.write_text(text)
    elif OUTPUT.read_text() != text:
        sys.exit(f"{OUTPUT} is stale")
