"""A whole device report, as the Vulkan Hardware Capability Viewer saves it and vulkan.gpuinfo.org serves it.

It is put into the shape of Vulkan Profiles JSON. Unlike that site's profile export, it lists every extension.
"""

import re
from collections.abc import Mapping
from typing import Any

from caps.errors import ProfileError


def is_report(content: Mapping[Any, Any]) -> bool:
    return isinstance(content.get("properties"), Mapping) and "deviceName" in content["properties"]


def as_profiles(report: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return _converted(report)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise ProfileError(f"a device report, but not as gpuinfo.org writes one: {error!r}") from None


def _converted(report: Mapping[str, Any]) -> dict[str, Any]:
    device, system = report["properties"], report.get("environment", {})
    features = {"Features": report["features"]}
    properties = {"Properties": device["limits"], "SubgroupProperties": device.get("subgroupProperties")}
    for core in (key for key in report if key.startswith("core1")):
        features[core], properties[core] = report[core].get("features"), report[core].get("properties")
    extended = report.get("extended") or {}
    for entry in extended.get("devicefeatures2", ()):
        features.setdefault(_struct(entry["extension"], "Features"), {})[entry["name"]] = entry["supported"]
    for entry in extended.get("deviceproperties2", ()):
        properties.setdefault(_struct(entry["extension"], "Properties"), {})[entry["name"]] = _value(entry["value"])
    extensions = {entry["extensionName"]: 1 for entry in report["extensions"]}
    label = f"{device['deviceName']} driver {device.get('driverVersionText')} on {system.get('name')}"
    profile = {
        "api-version": device["apiVersionText"],
        "label": f"{label} {system.get('version', '')}",
        "description": "Exported from a whole report",
        "capabilities": ["device"],
    }
    return {
        "capabilities": {"device": {"extensions": extensions, "features": features, "properties": properties}},
        "profiles": {device["deviceName"]: profile},
    }


def _struct(extension: str, kind: str) -> str:
    """A report names the extension where a profile names its struct: VK_NV_mesh_shader has MeshShaderFeaturesNV."""
    _, vendor, *words = extension.split("_")
    return "".join(map(str.capitalize, words)) + kind + vendor


def _value(value: object) -> object:
    """The numbers of an extension's properties are written as text."""
    return int(value) if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,20}", value) else value
