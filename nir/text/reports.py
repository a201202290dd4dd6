"""Other views of a shader as text: instruction counts, and the control-flow graph."""

from collections.abc import Iterator
from typing import Any

from nir.analysis.statistics import statistics
from nir.shader import Shader
from nir.views.control import Block, Function, If, Loop
from nir.views.nodes import view

# Graphviz reads backslashes and HTML entities even between quotes.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_DOT_WIDTH = 300  # and it refuses a line of more than 16,384 characters


def _opened_by(block: Block) -> If | Loop | None:
    """The construct of which it is the first block."""
    marker = view(block.shader, block.handle)
    return marker if isinstance(marker, If | Loop) else None


def stats(shader: Shader) -> str:
    """Lines of `name: count`: the totals, then each operation, indented, with the most frequent first."""
    return statistics_text(statistics(shader))


def statistics_text(counts: dict[str, Any]) -> str:
    totals = [f"{name}: {count}\n" for name, count in counts.items() if name != "operations"]
    return "".join([*totals, *(f"  {name}: {count}\n" for name, count in counts["operations"].items())])


def _for_dot(line: str) -> str:
    return (line if len(line) <= _DOT_WIDTH else line[:_DOT_WIDTH] + "...").translate(_DOT_ESCAPES)


def _contents(function: Function) -> list[list[int]]:
    """The handles that each block shows: its instructions, and any if or loop that it ends at."""
    contents: list[list[int]] = []
    for block in function.blocks:
        if _opened_by(block):
            contents[-1].append(block.handle)
        contents.append([instr.handle for instr in block.instrs()])
    return contents


def _cluster(function: Function, name: str, contents: list[list[int]], lines: dict[int, str]) -> Iterator[str]:
    yield f"    subgraph cluster_{name} {{"
    yield f'        label="{lines[function.handle].removeprefix("decl_function ")}";'
    for number, block in enumerate(function.blocks):
        text = "".join(f"{lines[handle]}\\l" for handle in contents[number])
        style = "" if block.reachable else ", style=dashed"
        yield f'        {name}_b{number} [label="block b{number}:\\l{text}"{style}];'
        successors = block.successors
        for successor, side in zip(successors, ("then", "else"), strict=False):
            # A back edge that ranked its blocks would turn the loop upside down.
            look = f" [label={side}]" if len(successors) == 2 else " [constraint=false]" * (successor.index <= number)
            yield f"        {name}_b{number} -> {name}_b{successor.index}{look};"
    yield "    }"


def dot(shader: Shader) -> str:
    """The control-flow graph for Graphviz: a cluster for each function, and in it a box for each block."""
    functions = [function for function in shader.functions if "external" not in function.flags]
    contents = [_contents(function) for function in functions]
    handles = [function.handle for function in functions]
    handles += [handle for blocks in contents for block in blocks for handle in block]
    lines = {handle: _for_dot(line) for handle, line in zip(handles, shader.lines(handles), strict=True)}
    out = ["digraph shader {", "    graph [fontname=monospace];", "    node [shape=box, fontname=monospace];"]
    for number, function in enumerate(functions):
        out += _cluster(function, f"f{number}", contents[number], lines)
    return "\n".join([*out, "}\n"])
