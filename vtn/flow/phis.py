"""Phis, as local variables: loaded where the phi stands, and stored at the end of each predecessor.

A block's loads all come before any store, so phis that swap values stay right. `to_ssa` makes NIR's phis of them.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from vtn.core import memory
from vtn.core.access import pass_access, receive_access
from vtn.core.dispatch import CORE
from vtn.core.function import Block, Function
from vtn.core.translator import Translator
from vtn.core.uses import compute_with, vary_pointer
from vtn.core.values import define_value, next_of_type
from vtn.flow.graph import next_block
from vtn.spirv.generated import op


@final
@mypyc_attr(free_list_len=1)
class Phis:
    def __init__(self, t: Translator, function: Function) -> None:
        """Make the variables. Until a phi is reached, its id holds the deref of its variable."""
        self.t: Final = t
        # A list for each predecessor. An entry is the phi's offset, its value's offset, its deref and the next entry.
        self.stores = vec[i64]([0], capacity=4 * len(function.phis))
        for index in range(0, len(function.phis), 2):
            block = function.blocks[function.phis[index]]
            if not block.is_live:
                continue
            t.seek(function.phis[index + 1])
            type_, id_ = t.next_type(), t.new_id()
            if type_.shape == 0 and not type_.is_composite():
                raise t.invalid(f"a phi cannot be of type {type_.describe()}")
            deref = memory.temporary(t, type_, t.ids.name_of(id_))
            t.ids.set_deref(id_, deref)
            vary_pointer(t, type_)
            compute_with(t, type_)
            if t.remaining() != 2 * block.predecessors:
                raise t.invalid(
                    f"the phi has {t.remaining() // 2} values, and its block {block.predecessors} predecessors"
                )
            while t.more():
                value_at = t.at
                t.word()
                pred = function.blocks[next_block(t, function)]
                _check_parent(t, function, pred, block)
                entry = len(self.stores)
                self.stores = append(append(append(append(self.stores, t.start), value_at), deref), pred.phi_stores)
                pred.phi_stores = entry

    def store_for(self, pred: Block) -> None:
        t, stores = self.t, self.stores
        entry = pred.phi_stores
        while entry != 0:
            t.seek(stores[entry])
            t.note_origin(t.start)
            type_, id_ = t.next_type(), t.next_id()
            t.at = stores[entry + 1]
            memory.store(t, stores[entry + 2], type_, next_of_type(t, type_), 0)
            pass_access(t, t.operand, id_)
            entry = stores[entry + 3]


def _check_parent(t: Translator, function: Function, pred: Block, block: Block) -> None:
    """A negative visitor is the offset of a phi. A kernel's edges may lead through blocks that we have added."""
    if pred.visitor == -t.start:
        raise t.invalid(f"the phi names the block %{pred.label} twice")
    pred.visitor = -t.start
    if block.switch == pred.number:
        return
    for at in range(pred.first_target, pred.end_target):
        target = function.blocks[function.targets[at]]
        if target is block or (target.label == 0 and t.kernel):
            return
    raise t.invalid(f"the phi names the block %{pred.label}, which does not branch to its own")


def phi(t: Translator) -> None:
    deref = t.ids.deref_of(t.id)
    t.ids.set_deref(t.id, 0)
    define_value(t, memory.load(t, deref, t.type, 0, True))
    receive_access(t)


CORE.add(phi, op.Phi)
