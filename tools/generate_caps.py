"""Write caps/generated/spirv.py, caps/generated/vulkan.py and docs/features.md.

Usage: python tools/generate_caps.py [--check] path/to/spirv.core.grammar.json
"""

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from caps_features import GROUPS, IMPLIES_NOTHING, IN_GPUINFO_EXPORT, RENAMED, ROWS, Row
from vulkan_object import get_vulkan_object

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from caps.limits import LIMITS  # noqa: E402

STRUCT_PREFIX = "VkPhysicalDevice"
SPIRV_OF = {"VK_VERSION_1_1": (1, 3), "VK_VERSION_1_2": (1, 5), "VK_VERSION_1_3": (1, 6)}


class Feature(NamedTuple):
    capabilities: tuple[int, ...]
    extensions: tuple[str, ...]
    implies: tuple[str, ...]
    vulkan: tuple[str, ...]
    gates: str


def unique(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(items))


def vendor_rank(name: str) -> int:
    """Sorts core names first, then KHR, then EXT, then any vendor's."""
    tag = re.search(r"(?<=^SPV_)[A-Z]+|[A-Z]{2,}$", name)
    return {"KHR": 1, "EXT": 2}.get(tag[0], 3) if tag else 0


def snake_case(name: str) -> str:
    name = re.sub(r"^SPV_(KHR_|EXT_)?|(KHR|EXT)$", "", name)
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


class Grammar:
    def __init__(self, path: Path) -> None:
        grammar = json.loads(path.read_bytes())
        self.version = "{major_version}.{minor_version} revision {revision}".format(**grammar)
        kinds = {kind["kind"]: kind.get("enumerants", []) for kind in grammar["operand_kinds"]}
        self.capabilities = {entry["value"]: entry for entry in kinds["Capability"]}
        self.numbers = {
            name: number
            for number, entry in self.capabilities.items()
            for name in (entry["enumerant"], *entry.get("aliases", ()))
        }
        self.numbers |= {new: self.numbers[old] for new, old in RENAMED.items()}
        entries = [*grammar["instructions"], *(entry for kind in kinds.values() for entry in kind)]
        self.extensions = {name for entry in entries for name in entry.get("extensions", ())}
        self.implied = {
            number: tuple(self.numbers[name] for name in entry["capabilities"])
            for number, entry in self.capabilities.items()
            if "capabilities" in entry and entry["enumerant"] not in IMPLIES_NOTHING.split()
        }

    def name(self, number: int) -> str:
        return str(self.capabilities[number]["enumerant"])

    def main_extension(self, number: int) -> list[str]:
        return sorted(self.capabilities[number].get("extensions", ()), key=vendor_rank)[:1]


class Registry:
    """The Vulkan registry as tokens: a version, an extension, a subgroup bit, or the name of a boolean member."""

    def __init__(self) -> None:
        self.vk = get_vulkan_object()
        owners = defaultdict(list)
        for struct in self.vk.structs.values():
            if struct.name == "VkPhysicalDeviceFeatures" or any(s.startswith(STRUCT_PREFIX) for s in struct.extends):
                for member in struct.members:
                    repeated = hasattr(member.capabilityAlias, "struct")
                    if not repeated and member.name not in ("sType", "pNext"):
                        owners[member.name].append(struct)

        # Where unrelated structs share a member name, the most standard keeps it and the others are qualified.
        self.qualified: dict[str, str] = {}
        self.providers: dict[str, tuple[str, ...]] = {}
        for member, structs in owners.items():
            for index, struct in enumerate(sorted(structs, key=lambda s: vendor_rank(s.name))):
                token = member
                if index and ("Features" in struct.name or struct.name.endswith("PropertiesNV")):
                    token = f"{struct.name.removeprefix(STRUCT_PREFIX)}.{member}"
                    for alias in (struct.name, *struct.aliases):
                        self.qualified[f"{alias.removeprefix(STRUCT_PREFIX)}.{member}"] = token
                version = [struct.version.name] if struct.version else []
                self.providers.setdefault(token, (*version, *struct.extensions))
        self.providers["subgroupQuadOperationsInAllStages"] = ("VK_VERSION_1_1",)
        self.enables = {entry.name: unique(map(self.enable, entry.enable)) for entry in self.vk.spirv}

    def token(self, struct: str, member: str) -> str:
        return self.qualified.get(f"{struct.removeprefix(STRUCT_PREFIX)}.{member}", member)

    def enable(self, enable: Any) -> str:
        if enable.struct:
            return self.token(enable.struct, enable.feature)
        if enable.property:
            if enable.value == "VK_TRUE":
                return str(enable.member)
            bit = re.sub("_BIT_.*", "_BIT", enable.value)
            self.providers[bit] = tuple(enable.requires.split(","))
            return bit
        return str(enable.version or enable.extension)

    def guarantees(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Pairs of (tokens that a device has, a feature that it must then have too)."""
        for owner in (*self.vk.versions.values(), *self.vk.extensions.values()):
            for required in owner.featureRequirement:
                if "," in required.field:  # one of several: none is certain
                    continue
                for condition in self.alternatives(required.depends):
                    yield (owner.name, *condition), self.token(required.struct, required.field)

    def alternatives(self, depends: str | None) -> list[tuple[str, ...]]:
        """A registry condition ("," is or, "+" is and) as a list of token sets, any of which meets it."""
        if not depends:
            return [()]
        if inner := re.search(r"\(([^()]*)\)", depends):
            before, after = depends[: inner.start()], depends[inner.end() :]
            return [terms for choice in inner[1].split(",") for terms in self.alternatives(before + choice + after)]
        return [
            tuple(self.token(*term.split("::")) if "::" in term else term for term in choice.split("+"))
            for choice in depends.split(",")
        ]


def build_features(grammar: Grammar, registry: Registry) -> dict[str, Feature]:
    enables = defaultdict(list)
    for name, tokens in registry.enables.items():
        if name in grammar.numbers:
            enables[grammar.numbers[name]] += tokens

    def complete(row: Row) -> Feature:
        numbers = tuple(grammar.numbers[name] for name in row.capabilities.split())
        if row.extensions is None:
            extensions = unique(name for number in numbers for name in grammar.main_extension(number))
        else:
            extensions = tuple(row.extensions.split())
        if row.vulkan is not None:
            vulkan = tuple(row.vulkan.split())
        elif numbers:
            vulkan = unique(enables[numbers[0]])
            if any(set(enables[number]) != set(vulkan) for number in numbers):
                raise SystemExit(f"{row.name}: Vulkan enables its capabilities separately")
        else:
            vulkan = registry.enables.get(extensions[0], ())
        for token in vulkan:
            if not token.startswith("VK_") and token.partition("=")[0] not in registry.providers:
                raise SystemExit(f"{row.name}: Vulkan has no {token}")
        return Feature(numbers, extensions, tuple(row.implies.split()), vulkan, row.gates)

    features = {row.name: complete(row) for row in ROWS}

    def add(name: str, row: Row) -> None:
        if row.name in features or row.name in GROUPS:  # the KHR form has the plain name already
            row = Row(f"{row.name}_ext", row.capabilities, row.extensions)
        if row.name in features:
            raise SystemExit(f"{name} needs a name in caps_features.py")
        features[row.name] = complete(row)

    named = {number for feature in features.values() for number in feature.capabilities}
    for number in sorted(number for number in enables if enables[number] and number not in named):
        add(grammar.name(number), Row(snake_case(grammar.name(number)), grammar.name(number)))
    unlocked = {name for feature in features.values() for name in feature.extensions}
    for name in sorted(name for name in registry.enables if name.startswith("SPV_") and name not in unlocked):
        add(name, Row(snake_case(name), extensions=name))

    owner = {number: name for name, feature in reversed(features.items()) for number in feature.capabilities}
    for name, feature in features.items():
        implied = [owner[other] for number in feature.capabilities for other in grammar.implied.get(number, ())]
        features[name] = feature._replace(implies=unique(n for n in (*feature.implies, *implied) if n != name))
    return features


def table(name: str, annotation: str, comment: str, rows: Mapping[Any, Any]) -> Iterator[str]:
    yield f"\n# {comment}"
    yield f"{name}: {annotation} = {{"
    yield from (f"    {key!r}: {value!r}," for key, value in rows.items())
    yield "}"


def spirv_table(
    grammar: Grammar, registry: Registry, features: dict[str, Feature], groups: dict[str, tuple[str, ...]]
) -> Iterator[str]:
    # Tuples of literals are stored whole in the .pyc file, which keeps start-up short.
    yield from table(
        "FEATURES",
        "dict[str, tuple[tuple[int, ...], tuple[str, ...], tuple[str, ...], tuple[str, ...], str]]",
        "Capabilities, extensions, implied features, Vulkan tokens (any one enables it), what else it gates.",
        {name: tuple(feature) for name, feature in features.items()},
    )
    yield from table("GROUPS", "dict[str, tuple[str, ...]]", "Names for several features at once.", groups)
    names = defaultdict(list)
    for name, number in grammar.numbers.items():
        names[number].append(name)
    capabilities = {number: tuple(aliases) for number, aliases in names.items()}
    yield from table("CAPABILITIES", "dict[int, tuple[str, ...]]", "The name, then its aliases.", capabilities)
    comment = "Implicit declarations that also hold of devices."
    yield from table("IMPLIED_CAPABILITIES", "dict[int, tuple[int, ...]]", comment, grammar.implied)
    declaring = {n: tuple(entry["extensions"]) for n, entry in grammar.capabilities.items() if "extensions" in entry}
    comment = "The extensions that bring a capability."
    yield from table("CAPABILITY_EXTENSIONS", "dict[int, tuple[str, ...]]", comment, declaring)
    unlocked = {name for feature in features.values() for name in feature.extensions}
    core = {
        name: next((SPIRV_OF[token] for token in registry.enables.get(name, ()) if token in SPIRV_OF), None)
        for name in sorted(grammar.extensions | unlocked)
    }
    comment = "Each extension, and the SPIR-V version whose every consumer takes it."
    yield from table("EXTENSIONS", "dict[str, tuple[int, int] | None]", comment, core)


def vulkan_table(registry: Registry, features: dict[str, Feature]) -> Iterator[str]:
    extensions = {name: tokens for name, tokens in sorted(registry.enables.items()) if name.startswith("SPV_")}
    used = {token.partition("=")[0] for feature in features.values() for token in feature.vulkan}
    used |= {row.vulkan for row in LIMITS.values()}
    guarantees = defaultdict(list)
    for condition, token in sorted(set(registry.guarantees())):
        guarantees[token].append(condition)
    # Keep only the guarantees that can lead to something which SPIR-V sees.
    wanted = used | {token for token in guarantees if token.endswith("UpdateAfterBind")}
    while more := {term for token in wanted for terms in guarantees.get(token, ()) for term in terms} - wanted:
        wanted |= more

    names = "dict[str, tuple[str, ...]]"
    yield from table("EXTENSION_ENABLES", names, "Any one of these allows the SPIR-V extension.", extensions)
    providers = {token: registry.providers[token] for token in sorted(used) if registry.providers.get(token)}
    yield from table("PROVIDERS", names, "The versions and extensions that define a feature or property.", providers)
    yield from table(
        "GUARANTEES",
        "dict[str, tuple[tuple[str, ...], ...]]",
        "A device must have the feature if it has all the tokens of any one condition.",
        {token: tuple(conditions) for token, conditions in sorted(guarantees.items()) if token in wanted},
    )
    comment = "The token of a member whose name a more standard struct uses too."
    yield from table("QUALIFIED", "dict[str, str]", comment, dict(sorted(registry.qualified.items())))
    named = {token for tokens in (*extensions.values(), *providers.values(), used) for token in tokens}
    newer = (named & registry.vk.extensions.keys()) - {f"VK_{name}" for name in IN_GPUINFO_EXPORT.split()}
    yield "\n# The extensions that the profile export of vulkan.gpuinfo.org leaves out."
    yield f"NEWER_THAN_GPUINFO_EXPORT = frozenset({sorted(newer)!r})"


FEATURES_INTRODUCTION = """
# Features and limits

This page lists the names that a [profile](profiles.md) takes.

```yaml
# small.yaml
extends: vulkan-1.3
features: {float64: true}
limits: {max_workgroup_invocations: 32}
```

```console
$ spirv-caps check --caps small.yaml examples/double.spvasm examples/scale.spvasm
shader                  small
examples/double.spvasm  yes
examples/scale.spvasm   no

small lacks:
  a compute workgroup of 64 x 1 x 1 = 64 invocations (max_workgroup_invocations is 32): 1 shader
...
```

## Features

Any one entry of the Vulkan column enables the feature; an empty cell means that Vulkan has no way to. Turning a feature
on turns on what it implies.
"""


def features_page(grammar: Grammar, features: dict[str, Feature], groups: dict[str, tuple[str, ...]]) -> Iterator[str]:
    def code(names: Iterable[str]) -> str:
        return ", ".join(f"`{name}`" for name in names)

    yield FEATURES_INTRODUCTION
    yield "| Feature | Allows | Implies | Vulkan |\n|---|---|---|---|"
    for name, feature in sorted(features.items()):
        declared = code([*map(grammar.name, feature.capabilities), *feature.extensions])
        allows = "; ".join(filter(None, (declared, feature.gates)))
        implies = code(other for other in feature.implies if other != "shader")
        yield f"| `{name}` | {allows} | {implies} | {code(feature.vulkan)} |"
    yield "\n## Groups\n"
    yield "A group sets all its members. A member named in the same file overrides it.\n"
    yield "| Group | Members |\n|---|---|"
    yield from (f"| `{name}` | {code(members)} |" for name, members in sorted(groups.items()))
    yield "\n## Limits\n"
    yield "The names that a profile takes under `limits`. [How each is counted](profiles.md#what-is-checked) is on the"
    yield "page about profiles. A limit with an empty cell refuses nothing by itself.\n"
    yield "| Limit | Refuses a shader that has, past the limit | Vulkan |\n|---|---|---|"
    for name, row in LIMITS.items():
        yield f"| `{name}` | {row.what.format('*n*')} | {code(filter(None, (row.vulkan, row.cap)))} |"


def outputs(grammar_path: Path) -> dict[str, str]:
    grammar, registry = Grammar(grammar_path), Registry()
    features = build_features(grammar, registry)
    groups = {group: tuple(n for n in features if re.fullmatch(pattern, n)) for group, pattern in GROUPS.items()}
    source = (
        f"Generated from the SPIR-V {grammar.version} grammar and the Vulkan {registry.vk.headerVersionComplete} "
        "registry by tools/generate_caps.py."
    )
    python = [f"# {source}", "# ruff: noqa: E501", "# fmt: off"]
    files = {
        "caps/generated/spirv.py": [*python, *spirv_table(grammar, registry, features, groups)],
        "caps/generated/vulkan.py": [*python, *vulkan_table(registry, features)],
        "docs/features.md": [f"<!-- {source} -->", *features_page(grammar, features, groups)],
    }
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    args = parser.parse_args()
    for name, text in outputs(args.grammar).items():
        if not args.check:
            (ROOT / name).write_text(text, encoding="utf-8")
        elif (ROOT / name).read_text(encoding="utf-8") != text:
            print(f"{name} is stale", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
