"""The ray tracing interface that the simulator and a real Vulkan device share."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.binding import Binder, PushConstants, Resources, block_bytes, three_counts
from drivers.inputs.signature import Compiled, Signature
from drivers.inputs.sources import Code, Module
from drivers.resources import Bindings

TABLES = ("raygen", "miss", "hit", "callable")
STAGES = ("raygen", "miss", "closest_hit", "any_hit", "intersection", "callable")
MAX_RECURSION = 31  # the most that devices offer

Group = dict[str, int]  # by stage, the number of a shader. An empty group runs nothing.
Records = dict[str, list[Array]]  # by table, the bytes of each entry's shader record


class HitGroup(NamedTuple):
    """An entry of the hit table. A group for boxes has an intersection shader, and one for triangles has none."""

    closest_hit: Module | Code | None = None
    any_hit: Module | Code | None = None
    intersection: Module | Code | None = None


@dataclass
class Layout:
    """The shaders of a ray pipeline, each once with its stage, and the binding tables that refer to them."""

    max_recursion: int = 1
    shaders: list[tuple[str, Code]] = field(default_factory=list)
    tables: dict[str, list[Group]] = field(default_factory=lambda: {table: [] for table in TABLES})
    _numbers: dict[tuple[str, object], int] = field(default_factory=dict)  # by stage and module

    def __post_init__(self) -> None:
        if not isinstance(self.max_recursion, int) or not 0 <= self.max_recursion <= MAX_RECURSION:
            raise UsageError(f"max_recursion is {self.max_recursion!r}, expected 0 to {MAX_RECURSION}")

    def add_table(self, table: str, entries: Sequence[HitGroup | Module | Code | None], shared: Code) -> None:
        """A module that stands in several entries is compiled once."""
        if type(entries) not in (list, tuple):
            raise UsageError(f"{table} is a {type(entries).__name__}, expected a list with the table's entries")
        for entry in entries:
            if isinstance(entry, HitGroup) and table != "hit":
                raise UsageError(f"the {table} table is given a HitGroup")
            by_stage = entry._asdict() if isinstance(entry, HitGroup) else {table.replace("hit", "closest_hit"): entry}
            group = {
                stage: self._number(stage, given, shared) for stage, given in by_stage.items() if given is not None
            }
            self.tables[table].append(group)

    def _number(self, stage: str, given: Module | Code, shared: Code) -> int:
        key = stage, given if isinstance(given, str | bytes | os.PathLike) else id(given)
        if key not in self._numbers:
            self._numbers[key] = len(self.shaders)
            self.shaders.append((stage, shared.applied_to(given)))
        return self._numbers[key]


class RayPipeline(Compiled, ABC):
    """Compiled ray tracing shaders, which `Driver.compile_rays` makes. Printing it shows all that it takes.

    `shaders` has the NIR of each of the layout's, or None for one that only a device can take.
    """

    def __init__(self, layout: Layout, signature: Signature, shaders: Sequence[nir.Shader | None]) -> None:
        if [list(group) for group in layout.tables["raygen"]] != [["raygen"]]:
            raise UsageError("a ray pipeline needs one ray generation shader")
        self.layout = layout
        self.signature = signature
        self._record_blocks = [_record_block(shader) if shader else None for shader in shaders]

    def trace(
        self,
        size: int | Sequence[int] = 1,
        resources: Resources | None = None,
        *,
        push_constants: PushConstants | None = None,
        records: Mapping[str, Any] | None = None,
    ) -> None:
        """Run the ray generation shader for each point of `size`: a width, and perhaps a height and a depth.

        Resources and push constants are as for `Kernel.dispatch`. `records` has the data of shader records: one under
        "raygen", and a list with one for each entry under "miss", "hit" or "callable". Each is like push constants.
        """
        counts = three_counts(size, "size")
        binder = Binder(self.signature, resources, push_constants)
        given = dict(records or {})
        data = {table: self._records(table, given.pop(table, None)) for table in TABLES}
        if given:
            raise UsageError(f"records has the key {next(iter(given))!r}, expected one of {', '.join(TABLES)}")
        if all(counts):
            self.run(counts, binder.bindings, data)
            binder.finish()

    @abstractmethod
    def run(self, size: tuple[int, int, int], bindings: Bindings, records: Records) -> None:
        """`trace`, once its arguments are checked and no count is zero."""

    def _records(self, table: str, given: Any) -> list[Array]:
        groups = self.layout.tables[table]
        entries = [given] * len(groups) if given is None or table == "raygen" else given
        if not isinstance(entries, Sequence | np.ndarray) or isinstance(entries, bytes) or len(entries) != len(groups):
            raise UsageError(f"the {table} table has {len(groups)} entries, so its records are a list of that many")
        found = []
        for index, (group, entry) in enumerate(zip(groups, entries, strict=True)):
            blocks = [block for number in group.values() if (block := self._record_blocks[number])]
            block, what = (
                max(blocks, key=lambda block: block.size, default=None),
                f"record {index} of the {table} table",
            )
            found.append(block_bytes(entry, block, what))
            if block and len(found[-1]) < block.size:
                raise UsageError(f"{what} has {len(found[-1])} bytes, and its shader reads a block of {block.size}")
        return found


def table_of(stage: str) -> str:
    return stage if stage in TABLES else "hit"


def table_bytes(records: list[Array], start: int, alignment: int) -> Array:
    """A table with a row for each record, whose data begins `start` bytes into the row."""
    size = start + max(map(len, records), default=0)
    rows = np.zeros((len(records), -(-size // alignment) * alignment), np.uint8)
    for row, record in zip(rows, records, strict=True):
        row[start : start + len(record)] = record
    return rows


def _record_block(shader: nir.Shader) -> nir.Struct | None:
    """The type that the shader gives its record, if it reads one."""
    for instr in shader.instrs():
        if isinstance(instr, nir.Deref) and instr.parent and instr.parent.op == "load_shader_record_ptr":
            return instr.type if isinstance(instr.type, nir.Struct) else None
    return None
