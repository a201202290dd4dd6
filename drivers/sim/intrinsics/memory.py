"""Loads, stores and copies, through derefs or by offset, and buffer descriptors."""

from collections.abc import Iterator

import numpy as np

import nir
from drivers.errors import ExecutionError
from drivers.formats import Array
from drivers.resources import HEAPS
from drivers.sim.checking.values.origins import Grade
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.fusing.meanings import Fetch, Lanewise, Transfer
from drivers.sim.intrinsics.heaps import heap_index_step
from drivers.sim.lanes import partition, signed, uniform, widen
from drivers.sim.machine import MEMORY_LIMIT, Machine, Step, system_value_name
from drivers.sim.memory import layout
from drivers.sim.memory.access import PLAIN
from drivers.sim.memory.layout import Pattern, vector_pattern
from drivers.sim.memory.paths import LOCAL_MODES, Index, Path
from drivers.sim.memory.regions import Storage
from drivers.sim.resources import LAST_ELEMENT
from nir.evaluate import DTYPES
from nir.views import datatypes as t

_PIECES_AT_ONCE = 1 << 18  # bounds the index arrays of a copy
_MOST_PAYLOAD_BYTES = 1 << 15


def path_of(c: Compiler, instr: nir.Intrinsic) -> Path:
    """What a load, store or atomic points at, in any of its forms."""
    named, op = instr.named, instr.op
    if "deref" in named:
        return c.pointers.path(named["deref"])
    if "address" in named:
        return Path(named["address"], "global")
    indices = (Index(named["offset"], 1),)
    if "block" in named:
        return Path(named["block"], "ubo" if op == "load_ubo" else "ssbo", indices=indices)
    if "task_payload" in op:  # Lowering does not record the payload's size.
        return Path(c.pointers.whole("task_payload", _MOST_PAYLOAD_BYTES), "task_payload", indices=indices)
    mode = "push_const" if op == "load_push_constant" else "shared"
    return Path(c.pointers.whole(mode, c.info["shared_size"]), mode, indices=indices)


def _step_of(path: Path) -> int:
    return path.type.stride if isinstance(path.type, t.Vector) else 0


@simulates(
    "load_deref", "load_ubo", "load_ssbo", "load_push_constant", "load_shared", "load_global", "load_global_constant"
)
@simulates("load_task_payload")
def load(c: Compiler, instr: nir.Intrinsic) -> Step:
    path = path_of(c, instr)
    return heap_index_step(c, instr, path) if path.mode in HEAPS else load_step(c, instr, path)


def load_step(c: Compiler, instr: nir.Intrinsic, path: Path) -> Step:
    root, bits, components = path.root, instr.bit_size, instr.num_components
    if isinstance(root, Storage) and root.mode == "system" and not path.indices and isinstance(root.type, t.Vector):
        assert root.variable is not None
        return system_value_step(c, instr, system_value_name(root.variable), path.offset // root.type.step)
    access = c.access(path, instr.indices.get("access", frozenset()))
    pattern, dest = vector_pattern(bits, tuple(range(components)), _step_of(path)), c.define(instr)
    c.tables.load(path, instr)

    def step(m: Machine) -> None:
        value = access.load(m, pattern)
        m.values[dest] = value != 0 if bits == 1 else value

    is_uniform = path.mode in ("push_const", "ubo") and (access.root < 0 or access.root in c.constants)
    if (is_uniform and bits > 1) or _is_local_word(path, bits):
        c.meanings[step] = Transfer(access, pattern, dest, tuple(range(components)), stores=False)
    elif access.monitor is PLAIN:
        c.meanings[step] = Lanewise(access.reads)
    return step


def _is_local_word(path: Path, bits: int) -> bool:
    return bits == 32 and isinstance(path.root, Storage) and path.mode == path.root.mode in LOCAL_MODES


def system_value_step(c: Compiler, instr: nir.Intrinsic, name: str, first: int) -> Step:
    dest, dtype, rows = c.define(instr), DTYPES[instr.bit_size], slice(first, first + instr.num_components)

    def read(m: Machine) -> Array:
        if dtype.itemsize == 8 and name.endswith("_mask"):  # two words of a ballot to a component
            words = m.system_components(name, slice(2 * rows.start, 2 * rows.stop))
            pairs: Array = words[0::2] | (words[1::2].astype(dtype) << 32)
            return pairs
        return m.system_components(name, rows).astype(dtype, copy=False)

    def step(m: Machine) -> None:
        m.values[dest] = read(m)

    c.meanings[step] = Fetch(read, dest)
    return step


@simulates("store_deref", "store_ssbo", "store_shared", "store_global", "store_task_payload")
def store(c: Compiler, instr: nir.Intrinsic) -> Step:
    return store_step(c, instr, path_of(c, instr))


def store_step(c: Compiler, instr: nir.Intrinsic, path: Path) -> Step:
    value, indices = instr.named["value"], instr.indices
    written = tuple(index for index in range(value.num_components) if (indices["wrmask"] >> index) & 1)
    rows = None if len(written) == value.num_components else list(written)
    access, source = c.access(path, indices.get("access", frozenset()), writes=True), c.carried(value)
    is_padded = c.stage == "kernel" and len(written) == 4 and path.mode != "function_temp"
    pattern = vector_pattern(value.bit_size, written, _step_of(path))

    def step(m: Machine) -> None:
        if shadow := m.shadows.get(source):
            shadow = shadow if rows is None else shadow.rows(rows)
            if is_padded and shadow and not shadow.rows(slice(3)):  # OpenCL C stores three components as four.
                shadow = None
        access.store(m, pattern, m.values[source] if rows is None else m.values[source][rows], shadow)

    if _is_local_word(path, value.bit_size):
        c.meanings[step] = Transfer(access, pattern, source, written, stores=True)
    if isinstance(value, nir.Const):
        c.tables.store(path, instr, step, pattern, c.program.values[source][rows or slice(None)])
    return step


def _in_parts(unit: int, lanes: int, *offsets: Array) -> Iterator[list[Pattern]]:
    count = max(_PIECES_AT_ONCE // lanes, 1)
    for start in range(0, len(offsets[0]), count):
        yield [Pattern(DTYPES[8 * unit], side[start : start + count]) for side in offsets]


@simulates("copy_deref")
def copy_deref(c: Compiler, instr: nir.Intrinsic) -> Step:
    paths, indices = [c.pointers.path(deref) for deref in instr.operands], instr.indices
    if (size := max(path.type.size for path in paths)) > MEMORY_LIMIT // 16:
        raise ExecutionError(f"a copy moves {size:,} bytes, and the simulator's limit is {MEMORY_LIMIT // 16:,}")
    target, source = c.access(paths[0], indices["dst_access"], writes=True), c.access(paths[1], indices["src_access"])
    unit = layout.smallest_scalar(paths[0].type)
    offsets = [layout.piece_offsets(path.type, unit) for path in paths]
    parts: dict[int, list[list[Pattern]]] = {}

    def step(m: Machine) -> None:
        if m.lanes not in parts:
            parts[m.lanes] = list(_in_parts(unit, m.lanes, *offsets))
        for to, from_ in parts[m.lanes]:
            value = source.load(m, from_)
            target.store(m, to, value, m.take_result(value))

    return step


@simulates("memcpy_deref")
def memcpy_deref(c: Compiler, instr: nir.Intrinsic) -> Step:
    dst, src, size = instr.operands
    target = c.access(c.pointers.path(dst), instr.indices["dst_access"], writes=True)
    source, sizes = c.access(c.pointers.path(src), instr.indices["src_access"]), c.slot(size)
    drops_padding = target.path.mode in ("global", "ssbo", "generic")

    def step(m: Machine) -> None:
        everyone = m.mask
        for count, mask in partition(m.values[sizes][0], everyone):
            m.mask, part = mask, max(_PIECES_AT_ONCE // m.lanes, 1)
            for start in range(0, min(count, 1 << 31), part):
                pattern = Pattern(DTYPES[8], np.arange(min(part, count - start)))
                value = source.load(m, pattern, start)
                if (shadow := m.take_result(value)) and drops_padding:  # It cannot be told from unwritten data.
                    shadow = shadow.graded(Grade.FLOAT, Grade.ACCESS)
                target.store(m, pattern, value, shadow, start)
        m.mask = everyone

    return step


@simulates("deref_buffer_array_length", "get_ssbo_size", "get_ubo_size")
def array_length(c: Compiler, instr: nir.Intrinsic) -> Step:
    (operand,) = instr.operands
    path = c.pointers.path(operand) if isinstance(operand, nir.Deref) else Path(operand, "ssbo")
    access, dest, dtype = c.access(path, instr.indices["access"]), c.define(instr), DTYPES[instr.bit_size]
    size = path.type.step if isinstance(path.type, t.Array) else 1

    def step(m: Machine) -> None:
        lengths = m.values[dest]
        for region, offset, mask in access.roots(m, access.displacement(m, m.mask, "read")[0], m.mask):
            length = (np.maximum(region.size - offset, 0) // max(size, 1)).astype(dtype).reshape(1, -1)
            lengths = length if mask is m.mask else mask.merge(length, lengths)
        m.values[dest] = lengths

    return step


def _advanced(resource: Array, count: Array) -> Array:
    """A resource, `count` elements further on. An element that no index can hold becomes one that is never bound."""
    element = (resource[:1] & LAST_ELEMENT) + signed(count).astype(np.int64)
    element = np.where(element < 0, LAST_ELEMENT, np.minimum(element, LAST_ELEMENT)).astype(resource.dtype)
    return np.concatenate([(resource[:1] | LAST_ELEMENT) - LAST_ELEMENT + element, widen(resource[1:], element.size)])


@simulates("vulkan_resource_index")
def resource_index(c: Compiler, instr: nir.Intrinsic) -> Step | None:
    indices, (element,) = instr.indices, instr.operands
    first, rest = c.buffer_index(indices["desc_set"], indices["binding"]), [0] * (instr.num_components - 1)
    if isinstance(element, nir.Const):
        c.define_constant(instr, uniform([first + min(element.values[0], LAST_ELEMENT), *rest], instr.bit_size))
        return None
    return _reindex(c.constant(uniform([first, *rest], instr.bit_size)), c.slot(element), c.define(instr))


@simulates("vulkan_resource_reindex")
def resource_reindex(c: Compiler, instr: nir.Intrinsic) -> Step:
    resource, delta = c.slots(instr)
    return _reindex(resource, delta, c.define(instr))


def _reindex(resource: int, delta: int, dest: int) -> Step:
    def step(m: Machine) -> None:
        m.values[dest] = _advanced(m.values[resource], m.values[delta])

    return step


@simulates("load_vulkan_descriptor")
def load_descriptor(c: Compiler, instr: nir.Intrinsic) -> Step | None:
    (index,) = instr.operands
    if index.op == "vulkan_resource_index" and isinstance(index.operands[0], nir.Const):
        c.define_as(instr, c.slot(index))
        return None
    return unchanged(c, instr)


@simulates("arithmetic_fence", "freeze", "undefined_if")
def unchanged(c: Compiler, instr: nir.Intrinsic) -> Step:
    source, dest = c.slots(instr)[0], c.define(instr)

    def step(m: Machine) -> None:
        m.values[dest] = m.values[source]

    return step


@simulates("load_param")
def load_param(c: Compiler, instr: nir.Intrinsic) -> None:
    c.define_as(instr, c.parameter(instr.indices["param_idx"]))


@simulates("barrier")
def barrier(c: Compiler, instr: nir.Intrinsic) -> None:
    if instr.indices["execution_scope"] == "WORKGROUP" and "ARRIVE" not in instr.indices["mem_semantics"]:
        c.wait_for_workgroup()
