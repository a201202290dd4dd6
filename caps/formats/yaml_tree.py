"""YAML as dicts, lists and strings that know their line. Nothing is constructed from a tag."""

from typing import Any

import yaml

from caps.errors import ProfileError

MAX_DEPTH = 8
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Text(str):
    """A scalar as typed. Its key decides its type, so 1.10 is not 1.1 and a quoted "yes" is still true."""

    line: int


def parse(data: bytes) -> Any:
    try:
        return _build(data)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if mark and b"\t" in b"".join(data.splitlines()[mark.line : mark.line + 1]):
            raise ProfileError("YAML is indented with spaces, and this line has a tab", line=mark.line + 1) from None
        opened = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        raise ProfileError(f"not YAML: {error.problem}{opened}", line=mark.line + 1 if mark else None) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise ProfileError(f"not UTF-8 text: {error.reason}", line=line) from None


def _build(data: bytes) -> Any:
    documents: list[Any] = []
    open_nodes: list[list[Any]] = [documents]  # a mapping is a flat list of keys and values until it ends
    starts: list[Any] = []
    anchors: dict[str, Any] = {}
    event: Any
    for event in yaml.parse(data, _LOADER):
        line = event.start_mark.line + 1
        if getattr(event, "tag", None):
            raise ProfileError(f"a profile has no use for the YAML tag {event.tag!r}", line=line)
        if documents and isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
            raise ProfileError("a second YAML document: give each profile its own file", line=line)
        node: Any
        if isinstance(event, yaml.CollectionStartEvent):
            if len(starts) == MAX_DEPTH:
                raise ProfileError(f"nested more than {MAX_DEPTH} deep", line=line)
            starts.append(event)
            open_nodes.append([])
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            event, node = starts.pop(), open_nodes.pop()
            if isinstance(event, yaml.MappingStartEvent):
                node = _mapping(node, event.start_mark.line + 1)  # type: ignore[union-attr]
        elif isinstance(event, yaml.ScalarEvent):
            node = Text(event.value)
            node.line = line
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise ProfileError(f"no anchor {event.anchor!r} ends before this alias", line=line)
            node = anchors[event.anchor]
        else:
            continue
        if event.anchor:
            anchors[event.anchor] = node
        if not starts and node == "":  # as after a last "---"
            continue
        open_nodes[-1].append(node)
    return documents[0] if documents else None


def _mapping(items: list[Any], line: int) -> dict[Text, Any]:
    mapping: dict[Text, Any] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, Text):
            raise ProfileError("a key is a list or a mapping, expected a name", line=line)
        if key in mapping:
            first = next(other for other in mapping if other == key)
            raise ProfileError(f"{key!r} is given twice, first on line {first.line}", line=key.line)
        mapping[key] = value
    return mapping
