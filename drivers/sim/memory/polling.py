"""Finds the reads with which a shader may be waiting for another invocation: those that decide whether their loop
goes round again."""

from collections.abc import Iterator

import nir


class Polling:
    def __init__(self, shader: nir.Shader) -> None:
        self._shader = shader
        self._entry = shader.entrypoint
        self._loops: dict[nir.Block, tuple[int, ...]] = {}  # the handles of the loops around each block
        self._exits: dict[nir.If, set[int]] = {}  # the loops that an if can leave
        self._after: dict[nir.If, nir.Block] = {}
        self._has_loops = False
        for function in shader.functions:
            self._survey(function)

    def _survey(self, function: nir.Function) -> None:
        pending: list[tuple[list[nir.Block | nir.If | nir.Loop], tuple[int, ...], tuple[nir.If, ...]]]
        pending = [(function.body, (), ())]
        while pending:
            body, loops, ifs = pending.pop()
            for index, node in enumerate(body):
                if isinstance(node, nir.Loop):
                    self._has_loops = True
                    pending.append((node.body, (*loops, node.handle), ifs))
                elif isinstance(node, nir.If):
                    after = body[index + 1]
                    assert isinstance(after, nir.Block)
                    self._after[node], self._exits[node] = after, set()
                    pending += [(arm, loops, (*ifs, node)) for arm in (node.then_body, node.else_body)]
                else:
                    self._loops[node] = loops
                    jump = node.jump.op if node.jump else None
                    for if_ in ifs if jump else ():
                        self._exits[if_].update(loops if jump in ("return", "halt") else loops[-1:])

    def polls(self, read: nir.Instr) -> bool:
        """A function that was not inlined may be called from any loop."""
        loops = set(self._loops[read.block])
        if not loops or not read.uses:
            return bool(read.uses) and self._has_loops and read.function != self._entry
        seen, pending = {read}, [read]
        while pending:
            for use in pending.pop().uses:
                user = use.user
                if isinstance(user, nir.Call) or (isinstance(user, nir.If) and self._exits[user] & loops):
                    return True
                news = set(self._affected_by(user)) - seen
                seen |= news
                pending += news
        return False

    def loops_on_own_writes(self) -> bool:
        """Whether a loop could depend on what the shader stores in buffers or images."""
        accesses = [instr for instr in self._shader.instrs() if _may_be_writable(instr)]
        writes = any("store" in instr.op or "atomic" in instr.op for instr in accesses)
        return writes and any(instr.bit_size and self.polls(instr) for instr in accesses)

    def _affected_by(self, user: object) -> Iterator[nir.Instr]:
        if isinstance(user, nir.If):
            yield from self._after[user].phis
            arms = [*user.then_body, *user.else_body]
            for instr in (instr for block in arms if isinstance(block, nir.Block) for instr in block.instrs()):
                yield from _loads_after(instr)
        elif isinstance(user, nir.Instr):
            yield user
            yield from _loads_after(user)


def _may_be_writable(instr: nir.Instr) -> bool:
    if not isinstance(instr, nir.Intrinsic) or "readonly" in instr.indices.get("access", ("readonly",)):
        return False
    pointer = instr.operands[0]
    return not isinstance(pointer, nir.Deref) or pointer.mode in ("ssbo", "global", "image")


def _loads_after(store: nir.Instr) -> Iterator[nir.Instr]:
    """A value can reach a branch through a register, a local or a shared variable."""
    if store.op == "store_reg":
        yield from (use.user for use in store.operands[1].uses if isinstance(use.user, nir.Instr))
    target = store.operands[0] if store.op == "store_deref" else None
    if isinstance(target, nir.Deref) and (variable := target.variable) and variable.mode != "shader_out":
        yield from (use.user for use in variable.uses if isinstance(use.user, nir.Instr))
