"""Write the built-in profiles that come from the Vulkan registry and from Vulkan Profiles JSON files.

Usage: python tools/import_profiles.py [--check] FOLDER_OF_JSON_FILES...

A report from vulkan.gpuinfo.org is looked for as ID.json. A profile whose file is in none of the folders is left alone.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from caps import Profile, load_caps, to_yaml  # noqa: E402
from caps.formats.devices import Facts, device_profile  # noqa: E402

KHRONOS = "KhronosGroup/Vulkan-Profiles"
GPUINFO = "the profile export of a report on vulkan.gpuinfo.org (Sascha Willems, CC-BY-4.0)"
REPORT = "report {} on vulkan.gpuinfo.org (Sascha Willems, CC-BY-4.0)"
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
    ("steam-deck", "vulkan-1.3", "31280.json", REPORT.format(31280)),
    ("adreno", "vulkan-1.3", "38671.json", REPORT.format(38671)),
    ("mali", "vulkan-1.3", "38534.json", REPORT.format(38534)),
)
ADDITIONS = yaml.safe_load((ROOT / "tools/device_additions.yaml").read_bytes())
RAISED_LIMITS = {
    4: {
        "max_push_constant_bytes": 256,
        "max_uniform_buffer_bytes": 65536,
        "max_descriptor_sets": 7,
        "max_uniform_buffers": 15,
        "max_resources": 200,
        "max_fragment_combined_outputs": 16,
        "max_workgroup_size": (256, 256, 64),
        "max_workgroup_invocations": 256,
    },
}


def with_additions(path: Path, added: dict[str, Any]) -> Profile:
    content = json.loads(path.read_bytes())
    device = content["capabilities"]["device"]
    device["extensions"] |= dict.fromkeys(added.get("extensions", ()), 1)
    device["features"] |= added.get("structs", {})
    profile = load_caps(content)
    if "cooperative_matrices" not in added:
        return profile
    limits = profile.limits.replace(cooperative_matrices=frozenset(added["cooperative_matrices"]))
    return profile.replace(limits=limits, unreported=profile.unreported - {"cooperative_matrices"})


def profiles(folders: list[Path]) -> Iterator[tuple[Profile, Profile, str]]:
    """Each profile with its base and source. A base is loaded only after the one before it was written."""
    for minor in range(1, 5):
        base = load_caps(f"vulkan-1.{minor - 1}")
        profile = device_profile((1, minor), Facts(limits=RAISED_LIMITS.get(minor)), base)
        named = profile.replace(name=f"vulkan-1.{minor}", description=f"What every Vulkan 1.{minor} device has")
        yield named, base, "the Vulkan registry and the specification's required limits"
    for name, parent, file, source in IMPORTS:
        pattern, mark, chosen = file.partition("#")
        path = next((path for folder in folders for path in folder.glob(pattern)), None)
        if path is None:
            print(f"{name} is left alone, as no folder has {pattern}", file=sys.stderr)
            continue
        if name in ADDITIONS:
            profile, origin = with_additions(path, ADDITIONS[name]), f"{source}\n# and {ADDITIONS[name]['source']}"
        else:
            profile = load_caps(f"{path}{mark}{chosen}")
            origin = f"{profile.name} of {source}" if source == KHRONOS else source
        if name.startswith("android"):  # Vulkan has no way to say it, but phones do this.
            profile = profile.replace(options=profile.options.replace(mediump_16bit_alu=True))
        yield profile.replace(name=name), load_caps(parent), origin


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    args = parser.parse_args()
    for profile, base, source in profiles(args.folders):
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
