"""Write the built-in profiles that come from the Vulkan registry and from Vulkan Profiles JSON files.

Usage: python tools/import_profiles.py [--check] FOLDER_OF_JSON_FILES
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from caps import Profile, load_caps, to_yaml, vulkan  # noqa: E402

KHRONOS = "KhronosGroup/Vulkan-Profiles"
GPUINFO = "a report on vulkan.gpuinfo.org (Sascha Willems, CC-BY-4.0), whose export omits the newest extensions,"
VULKANINFO = "the output of `vulkaninfo --json`"

# The profile, what it extends, the file that it comes from, and that file's source.
IMPORTS = (
    ("roadmap-2022", "vulkan-1.3", "VP_KHR_roadmap.json#2022", KHRONOS),
    ("roadmap-2024", "roadmap-2022", "VP_KHR_roadmap.json#2024", KHRONOS),
    ("roadmap-2026", "vulkan-1.4", "VP_KHR_roadmap.json#2026", KHRONOS),
    ("android-baseline-2021", "vulkan-1.0", "VP_ANDROID_vulkan_profile_2021.json", KHRONOS),
    ("android-baseline-2022", "vulkan-1.1", "VP_ANDROID_vulkan_profile_2022.json", KHRONOS),
    ("android-baseline-2025", "vulkan-1.1", "VP_ANDROID_vulkan_profile_2025.json", KHRONOS),
    ("android-15", "vulkan-1.3", "VP_ANDROID_15_requirements.json", KHRONOS),
    ("android-16", "android-15", "VP_ANDROID_16_requirements.json", KHRONOS),
    ("android-17", "vulkan-1.4", "VP_ANDROID_17_requirements.json", KHRONOS),
    ("radv", "vulkan-1.4", "vp_gpuinfo_amd_*.json", GPUINFO),
    ("anv", "vulkan-1.4", "vp_gpuinfo_intel_*.json", GPUINFO),
    ("nvidia", "vulkan-1.4", "vp_gpuinfo_nvidia_*.json", GPUINFO),
    ("moltenvk", "vulkan-1.4", "vp_gpuinfo_apple_*.json", GPUINFO),
    ("lavapipe", "vulkan-1.4", "vulkaninfo_lavapipe_*.json", VULKANINFO),
)
RAISED_LIMITS = {
    4: {"max_push_constant_bytes": 256, "max_workgroup_size": (256, 256, 64), "max_workgroup_invocations": 256},
}


def profiles(folder: Path) -> Iterator[tuple[Profile, Profile, str]]:
    """Each profile with its base and source. A base is loaded only after the one before it was written."""
    for minor in range(1, 5):
        base = load_caps(f"vulkan-1.{minor - 1}")
        profile = vulkan.device_profile((1, minor), (), set(), base.limits.replace(**RAISED_LIMITS.get(minor, {})))
        named = profile.replace(name=f"vulkan-1.{minor}", description=f"What every Vulkan 1.{minor} device has")
        yield named, base, "the Vulkan registry and the specification's required limits"
    for name, parent, file, source in IMPORTS:
        pattern, mark, chosen = file.partition("#")
        profile = load_caps(f"{next(folder.glob(pattern))}{mark}{chosen}")
        origin = f"{profile.name} of {source}" if source == KHRONOS else source
        yield profile.replace(name=name), load_caps(parent), origin


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    args = parser.parse_args()
    for profile, base, source in profiles(args.folder):
        path = ROOT / "caps/profiles" / f"{profile.name}.yaml"
        text = f"# Generated from {source}\n# by tools/import_profiles.py.\n{to_yaml(profile, base)}"
        if not args.check:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            print(f"{path.name} is stale", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
