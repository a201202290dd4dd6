"""The scalars of input and output variables in memory, and what is undefined of them."""

from collections.abc import Callable

import numpy as np

from drivers.formats import Array
from drivers.sim.checking.values import contents
from drivers.sim.lanes import SIGNED, Fault, Spot
from drivers.sim.machine import Machine
from drivers.sim.memory.regions import Region, Storage
from drivers.sim.raster.stage import Slot, Values, origin_slot
from drivers.sim.stages.interface import Port, Scalar
from vtn.errors import printable


def read_outputs(m: Machine, stage: str, storage: Storage, port: Port, own: Callable[[Array], Array]) -> Values:
    """A copy of each slot of a variable, with its origins if it is undefined anywhere. `own` picks among the cells."""
    region, values = m.region(storage), Values()
    for scalar in port.scalars.values():
        values[scalar.slot] = own(cells(region, port, scalar)).copy()
        if m.settings.check and not region.is_defined and (bits := own(bit_cells(region, port, scalar))).any():
            origins, missing = own(origin_cells(region, port, scalar)), unwritten(m, stage, storage, scalar.slot)
            values[origin_slot(scalar.slot)] = np.where(origins, origins, missing) * (bits != 0)
    return values


def unwritten(m: Machine, stage: str, storage: Storage | None, slot: Slot) -> Array:
    return never_written(m, storage, slot, f"the {stage} shader leaves its output {{}} unwritten")


def never_written(m: Machine, storage: Storage | None, slot: Slot, what: str) -> Array:
    """An origin for a slot that has no value. Its name takes the place of the braces in `what`."""
    variable = printable(storage.variable.name) if storage and storage.variable else ""
    place = f"location {slot[0]}, component {slot[1]}" if isinstance(slot[0], int) else f"{slot[0]}[{slot[1]}]"
    spot = Spot(f"{variable} ({place})" if variable else place, variable or None, (slot[1],))

    def explain(lane: int) -> Fault:
        return Fault(what.format(spot.text), lane, kind="uninitialised", spot=spot)

    return m.origins("uninitialised", np.ones((1, 1), bool), explain).ravel()


def cells(region: Region, port: Port, scalar: Scalar) -> Array:
    """A scalar in each vertex of each copy of a variable, shaped (vertices, copies)."""
    return _each_vertex(region.view(scalar.dtype), scalar.dtype.itemsize, region, port, scalar)


def bit_cells(region: Region, port: Port, scalar: Scalar) -> Array:
    return cells(contents.bits_of(region), port, scalar._replace(dtype=SIGNED[scalar.dtype.itemsize]))


def origin_cells(region: Region, port: Port, scalar: Scalar) -> Array:
    return _each_vertex(contents.origins_of(region), contents.GRANULE, region, port, scalar)


def _each_vertex(flat: Array, size: int, region: Region, port: Port, scalar: Scalar) -> Array:
    rows = flat.reshape(region.copies, -1).T
    return rows[scalar.offset // size :: port.vertex_step // size or 1][: port.vertices or 1]
