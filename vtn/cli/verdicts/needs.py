"""spirv-caps needs."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import caps
from caps.features import dotted
from caps.needs import reflection_notes
from vtn.cli import common, files
from vtn.cli.verdicts.shared import PROGRAM, idle_specs, json_text, need_data, progress, read, write
from vtn.errors import Error, Location, printable
from vtn.requirements.needs import Needs


def run_needs(options: Namespace) -> int:
    paths = files.expand(options.files)
    needs = Needs()
    errors: dict[str, Error] = {}
    used_specs: set[Any] = set()
    with progress(len(paths)) as advance:
        for path in paths:
            try:
                module = read(options, path)
                used_specs.update(module.spec_constants or ())
                needs.add(module)
            except Error as error:
                common.report(PROGRAM, error)
                errors[path] = error
            advance(1)
    status = common.REFUSED if idle_specs(options, used_specs) else common.SUCCESS
    status = max([status, *map(common.status_of, errors.values())])
    if options.json:
        lines = [json_text(_needs_data(needs, errors))]
    elif not needs.requirements:
        return status
    elif options.yaml:
        unread = [f"# Incomplete: {printable(path)} could not be read." for path in errors]
        lines = [*unread, caps.to_yaml(needs.profile()).rstrip("\n")]
    else:
        lines = list(_needs_text(needs))
    if not (status and options.output):  # as with spirv2nir, a file is complete or is left alone
        write(options, lines, paths)
    return status


def _needs_text(needs: Needs) -> Iterator[str]:
    for need in needs:
        if need.section == "spirv_version":
            yield need.what + (f" ({need.vulkan})" if needs.vulkan_version else "")
        else:
            yield ""
            yield f"{need.name}: {need.shown_value}" if need.section == "limits" else need.name or need.section
            yield f"    for     {need.what}"
            if needs.vulkan_version:
                yield f"    Vulkan  {need.vulkan or 'has no way to enable it'}"
            location = needs.location(need)
            yield f"    first   {location}"
            if location.instruction:
                yield f"            {printable(location.instruction)}"
    for note in reflection_notes(needs.requirements):
        yield f"\nhint: {note}"


def _needs_data(needs: Needs, errors: dict[str, Error]) -> dict[str, Any]:
    return {
        "environment": needs.environment,
        "spirv_version": dotted(needs.spirv_version),
        "vulkan_version": needs.vulkan_version and dotted(needs.vulkan_version),
        "features": needs.features,
        "needs": [{**need_data(need), "first": _location_data(needs.location(need))} for need in needs],
        "hints": reflection_notes(needs.requirements),
        "errors": [{"file": path, "message": str(error)} for path, error in errors.items()],
    }


def _location_data(location: Location) -> dict[str, Any]:
    return {key: value for key, value in vars(location).items() if value is not None}
