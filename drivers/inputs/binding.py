"""Resources and push constants as a caller gives them, checked against a signature and made into `Bindings`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.dtypes import member_names, mismatch
from drivers.inputs.packing import Packed
from drivers.inputs.signature import Place, Signature
from drivers.rays.structures import TopLevel
from drivers.resources import TABLES, Bindings, Descriptor, Image, SampledImage, Sampler, as_bytes
from vtn.errors import printable
from vtn.spirv.generated.enums import StorageClass

Members = Mapping[str, Any]
_Resource = Descriptor | bytes | bytearray | Members
# A key is a name, a binding of set 0, or (set, binding). A list is a descriptor array.
Resources = Mapping[Any, _Resource | Sequence[_Resource]]
PushConstants = Array | np.generic | bytes | bytearray | Members

_ADVICE = "Use the shader's types (see `dtype`), a mapping, or `.view(np.uint8)` if the bytes are right as they are"


class Binder:
    """The inputs of one dispatch or draw. Call `finish` once it has run. A draw names its vertex `locations`."""

    def __init__(
        self,
        signature: Signature,
        resources: Resources | None,
        push_constants: PushConstants | None,
        locations: Collection[int] | None = None,
    ) -> None:
        if not isinstance(resources, Mapping | None):
            raise UsageError(f"resources are a {type(resources).__name__}, expected a dict from names or bindings")
        self._signature = signature
        self._afterwards: list[Callable[[], None]] = []
        descriptors: dict[Place, list[Descriptor]] = {}
        tables: dict[str, dict[int, Descriptor]] = {}
        for key, value in (resources or {}).items():
            if key in TABLES and key in signature.tables:
                tables[key] = {at: self._descriptor(_paired(item), key) for at, item in signature.entries(key, value)}
                continue
            place = signature.place(key)
            if place in descriptors:
                raise UsageError(f"{signature.describe(place)} is given twice")
            if place is not None:
                descriptors[place] = [self._descriptor(item, place) for item in _elements(value)]
        unbound = _Unbound(signature, descriptors, push_constants is not None, locations)
        self.bindings = Bindings(descriptors, self._push_constants(push_constants), unbound.error, tables)
        unbound.check_inputs()

    def finish(self) -> None:
        for task in self._afterwards:
            task()

    def _descriptor(self, value: object, place: Place | str) -> Descriptor:
        if isinstance(value, Image | Sampler | SampledImage | TopLevel):
            return value
        if isinstance(value, bytes | bytearray):
            return np.frombuffer(value, np.uint8)
        blocks = self._signature.blocks.get(place, [])
        if isinstance(value, np.ndarray) and value.flags.c_contiguous and not _problem(value, blocks):
            return as_bytes(value)
        what = f"an entry of {place}" if isinstance(place, str) else self._signature.describe(place)
        if isinstance(value, Mapping):
            if not blocks:
                raise UsageError(f"{what} is given a mapping, but the shader has no buffer there")
            block = max(blocks, key=lambda block: set(member_names(block)) == set(value))
            packed = Packed(block, value, what)
            self._afterwards.append(packed.write_back)
            return packed.data
        if not isinstance(value, np.ndarray | np.generic):
            expected = "a NumPy array, a mapping, Image, Sampler, SampledImage or TopLevel"
            raise UsageError(f"{what} holds a {type(value).__name__}, expected {expected}")
        data = _checked(np.array(value, order="C"), blocks, what)
        before = data.copy()

        def refuse_writes() -> None:
            if not np.array_equal(data, before):
                raise UsageError(f"the shader writes to {what}, which is not contiguous in memory or not an array")

        self._afterwards.append(refuse_writes)
        return data

    def _push_constants(self, given: PushConstants | None) -> Array:
        block = self._signature.push_constants
        if (
            isinstance(given, Mapping)
            and given
            and not (block or self._signature.declared([StorageClass.PushConstant]))
        ):
            raise UsageError(f"the shader has no push constants, but is given {', '.join(map(repr, given))}")
        return block_bytes(given, block, "the push constant block")


def block_bytes(given: PushConstants | None, block: nir.Struct | None, what: str) -> Array:
    """A read-only copy of the data of a block that is not a descriptor."""
    if given is None or isinstance(given, bytes | bytearray):
        data = np.frombuffer(given or b"", np.uint8)
    elif isinstance(given, Mapping):
        data = Packed(block, given, what).data if block else np.zeros(0, np.uint8)
    elif isinstance(given, np.ndarray | np.generic):
        data = _checked(np.array(given, order="C"), [block] if block else [], what)
    else:
        raise UsageError(f"{what} takes a mapping of members, bytes, a NumPy array or a NumPy scalar")
    data.flags.writeable = False
    return data


def three_counts(given: int | Sequence[int], what: str) -> tuple[int, int, int]:
    """The size of a grid, of which a caller may leave out the last counts."""
    counts = list(given) if isinstance(given, Sequence | np.ndarray) else [given]
    if not 1 <= len(counts) <= 3 or not all(isinstance(n, int | np.integer) and 0 <= n < (1 << 32) for n in counts):
        raise UsageError(f"{what} is {given!r}, expected one to three unsigned 32-bit counts")
    x, y, z = (int(count) for count in [*counts, 1, 1][:3])
    return x, y, z


class _Unbound:
    """What the shaders use and a call leaves out."""

    def __init__(
        self, signature: Signature, places: Mapping[Place, Any], has_constants: bool, locations: Collection[int] | None
    ) -> None:
        self.signature = signature
        self.places = places
        self.has_constants = has_constants
        self.locations = locations

    def check_inputs(self) -> None:
        """A descriptor may stay unbound while no invocation reaches it, so it is for the driver to miss one."""
        if self._inputs():
            raise self.error(None)

    def _inputs(self) -> list[str]:
        signature, found = self.signature, []
        if not self.has_constants and signature.push_constants and "push_const" in signature.used.modes:
            found.append(f"the push constants ({', '.join(member_names(signature.push_constants))})")
        for varying in signature.vertex_inputs if self.locations is not None else ():
            if varying.location not in (self.locations or ()) and varying.location in signature.used.locations:
                found.append(f"the vertex input {varying.name} (location {varying.location})")
        return found

    def error(self, missed: Place | None) -> UsageError:
        signature, found = self.signature, []
        for place in sorted(signature.bindings_used() | ({missed} if missed else set())):
            if not self.places.get(place):
                aliases = signature.descriptors.get(place)
                kind = aliases[0].kind.replace("_", " ") if aliases else "resource"
                found.append(f"the {kind} {signature.describe(place)}")
        return UsageError(printable(f"nothing is bound to {'; '.join(found + self._inputs())}"))


def _problem(array: Array, blocks: Sequence[nir.Struct]) -> str | None:
    """Why an array fits none of the blocks that share a binding, if it does not."""
    if array.dtype.hasobject or not array.dtype.isnative:
        return f"it is {array.dtype}, expected plain data in this machine's byte order"
    reasons = [mismatch(block, array) for block in blocks]
    return reasons[0] if reasons and all(reasons) else None


def _checked(array: Array, blocks: Sequence[nir.Struct], what: str) -> Array:
    if problem := _problem(array, blocks):
        raise UsageError(printable(f"the data for {what} has the wrong type: {problem}. {_ADVICE}"))
    return as_bytes(array)


def _elements(value: object) -> list[object]:
    value = _paired(value)
    if isinstance(value, SampledImage) or not isinstance(value, list | tuple):
        return [value]
    return [_paired(item) for item in value]


def _paired(value: object) -> object:
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], Image) and isinstance(value[1], Sampler):
        return SampledImage(*value)
    return value
