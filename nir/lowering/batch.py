"""What the larger lowering passes share. They read a shader as it was, and build all that is new in one batch."""

from collections.abc import Callable, Collection, Sequence

from nir.builder import Builder, handle_of, shape
from nir.edit.cursor import def_of
from nir.generated import intr, op
from nir.shader import Shader
from nir.tables.intrinsics import INTRINSICS
from nir.views.datatypes import Vector
from nir.views.nodes import Const, Deref, Instr, Intrinsic, Phi, Variable


class Lowering:
    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.b = Builder(shader)
        self.pointers: dict[int, int] = {}  # the value that takes a deref's place, where one is needed
        self._constants: dict[tuple[int, int], int] = {}
        self._replaced: dict[int, int] = {}

    def before(self, instr: Instr) -> None:
        self.b.set_cursor(instr.handle, before=True)
        self.b.copy_location(instr.handle)

    def imm(self, value: int, bits: int = 32) -> int:
        key = value % (1 << bits), bits
        if key not in self._constants:
            self._constants[key] = self.b.constant(shape(bits, 1), [key[0]])
        return self._constants[key]

    def add(self, value: int, constant: int, bits: int = 32) -> int:
        """The sum of a value and a constant. A `value` of 0 stands for no value."""
        if not value or not constant:
            return value or self.imm(constant, bits)
        return self.b.alu2(op.iadd, value, self.imm(constant, bits))

    def advance(self, value: int, constant: int, index: Instr, step: int, bits: int) -> tuple[int, int]:
        """Add `index * step` to an offset that is kept as a value (0 for none) and a constant."""
        if isinstance(index, Const):
            return value, constant + index.signed[0] * step
        scaled = self.resized(index, bits)
        scaled = scaled if step == 1 else self.b.alu2(op.imul, scaled, self.imm(step, bits))
        return self.b.alu2(op.iadd, value, scaled) if value else scaled, constant

    def resized(self, index: Instr, bits: int = 32) -> int:
        return def_of(index) if index.bit_size == bits else self.b.alu1(getattr(op, f"i2i{bits}"), def_of(index))

    def intrinsic(self, name: str, result: int, srcs: list[int], indices: dict[str, int]) -> int:
        """Each index of the intrinsic is taken from `indices`."""
        number = getattr(intr, name)
        return self.b.intrinsic(number, result, srcs, [indices[index] for index in INTRINSICS[number].indices])

    def stored(self, access: Instr) -> list[int]:
        """The data of a store or an atomic. In memory a boolean takes 32 bits, and true is 1."""
        data = [def_of(operand) for operand in access.operands[1:]]
        return [self.b.alu1(op.b2i32, value) for value in data] if points_at_boolean(access) else data

    def loaded(self, value: int, load: Instr) -> int:
        if not points_at_boolean(load):
            return value
        return self.b.alu2(op.ine if load.bit_size == 1 else op.ine32, value, self.imm(0))

    def replace(self, instr: Instr, value: int = 0) -> None:
        self._replaced[instr.handle] = value

    def split_phis(
        self,
        parts_of: Callable[[Phi], list[int]],
        split: Callable[[Instr, int], int],
        join: Callable[[list[int]], int],
    ) -> None:
        """Replace phis by one for each of their parts, whose shapes `parts_of` gives; a phi with none stays.

        `split` makes a part of a source, at the end of its predecessor. `join` makes the whole again.
        """
        for block in [block for function in self.shader.functions for block in function.blocks]:
            phis = block.phis
            for phi in phis:
                if not (shapes := parts_of(phi)):
                    continue
                self.before(phi)
                edges = phi.edges
                parts = [self.b.phi(part, len(edges)) for part in shapes]
                for position, (value, edge) in enumerate(edges):
                    self.b.set_cursor(edge, before=True)
                    for number, part in enumerate(parts):
                        self.b.set_phi_src(part, position, split(value, number), edge)
                self.b.set_cursor(phis[-1].handle)
                self.replace(phi, join(parts))

    def finish(self, derefs: Sequence[Deref] = ()) -> bool:
        """Remove what was replaced, and the derefs, of which each comes after its parent. Tell if there were any."""
        if not derefs and not self._replaced:
            return False
        for handle, value in self._replaced.items():
            if value:
                self.b.rewrite_uses(handle, value)
            self.b.remove(handle)
        for deref in reversed(derefs):
            if pointer := self.pointers.get(deref.handle):  # which may be the result of a load that is gone
                self.b.rewrite_uses(deref.handle, self._replaced.get(handle_of(pointer), pointer))
            self.b.remove(deref.handle)
        self.b.finish()
        return True


def points_at_boolean(access: Instr) -> bool:
    deref = access.operands[0]
    return isinstance(deref, Deref) and isinstance(deref.type, Vector) and deref.type.base == "bool"


def memory_shape(value: Instr) -> int:
    return shape(32 if value.bit_size == 1 else value.bit_size, value.num_components)


def index_words(instr: Intrinsic) -> dict[str, int]:
    return dict(zip(instr.row.indices, instr.words, strict=True))


def derefs_of(variable: Variable, accesses: Collection[str]) -> list[Deref]:
    """Each comes after its parent. There are none if a pointer goes anywhere but to one of those intrinsics."""
    derefs: list[Deref] = []
    pending = variable.uses
    for use in pending:
        user = use.user
        if isinstance(user, Deref) and user.op in ("deref_var", "deref_array", "deref_struct") and not use.position:
            derefs.append(user)
            pending += user.uses
        elif not isinstance(user, Intrinsic) or user.op not in accesses or use.position:
            return []
    return derefs
