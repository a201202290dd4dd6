"""One entry point of a module as a small module of its own, so that checking thousands takes linear time.

A slice is cut from the module's assembly text, where ids are plain to see, and the assembler numbers them afresh.
"""

from vtn.requirements.first_use import Line, lines_of
from vtn.spirv.generated import op
from vtn.spirv.text.assembler import assemble
from vtn.spirv.words import entry_points, instructions, unpack

_IN_EVERY_SLICE = (op.Capability, op.Extension, op.MemoryModel)
_SHARED_HEADER_BYTES = 12  # These hold the magic number, the version and the generator.
_COST = 32  # An instruction of a slice costs about as much as this many in a walk of the whole module.


class Slices:
    def __init__(self, module: bytes) -> None:
        self._header = module[:_SHARED_HEADER_BYTES]
        self._common: list[Line] = []
        self._entries: dict[tuple[str, str], list[Line]] = {}
        self._lines_of: dict[str, list[Line]] = {}  # These define and describe each id. A function has its body.
        names = iter(entry_points(module))
        debug_sets = set()  # Their instructions require nothing, and would tie each function to all the source.
        function = ""
        every_line = list(lines_of(module))
        self._most_lines = max(len(every_line) // _COST, _COST)
        for line in every_line:
            function = line.result if line.opcode == op.Function else function
            if line.opcode == op.ExtInstImport and "DebugInfo" in line.text:
                debug_sets.add(line.result)
            elif line.opcode in (op.ExtInst, op.ExtInstWithForwardRefsKHR) and line.ids[1] in debug_sets:
                continue
            elif line.opcode == op.EntryPoint:
                self._entries.setdefault(next(names), []).append(line)
            elif line.opcode in _IN_EVERY_SLICE or line.text.endswith("BuiltIn WorkgroupSize"):
                self._common.append(line)
            elif line.opcode in (op.GroupDecorate, op.GroupMemberDecorate):
                self._add_group(line)
            elif function or line.result or (line.ids and line.opcode != op.Line):
                self._lines_of.setdefault(function or line.result or line.ids[0], []).append(line)

    def _add_group(self, line: Line) -> None:
        """Each target gets an instruction of its own, which does not bring the others with it."""
        name, group, *targets = line.text.split(" %")
        for id_, target in zip(line.ids[1:], targets, strict=True):
            alone = line._replace(text=f"{name} %{group} %{target}", ids=[line.ids[0]])
            self._lines_of.setdefault(id_, []).append(alone)

    def cut(self, entry: tuple[str, str]) -> tuple[bytes, dict[int, int]] | None:
        """The slice, and the word offset that each of its instructions has in the whole. None if it would not pay."""
        lines = [*self._common, *self._entries[entry]]
        reached = set()
        for line in lines:  # The list doubles as the queue.
            for id_ in (line.result, *line.ids):
                if id_ not in reached:
                    reached.add(id_)
                    lines += self._lines_of.get(id_, ())
            if len(lines) > self._most_lines:
                return None
        lines.sort()
        text = "\n".join(f"{line.result} = {line.text}" if line.result else line.text for line in lines)
        module = self._header + assemble(text, "1.0")[_SHARED_HEADER_BYTES:]
        starts = (start for _, start, _ in instructions(unpack(module)))
        return module, dict(zip(starts, (line.word for line in lines), strict=True))
