"""Turns a NIR shader into a program: blocks of steps, which are Python closures, and the edges between them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

import nir
from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.resources import Image
from drivers.sim.alu import alu_step
from drivers.sim.batch import Copies
from drivers.sim.checking.values.following import Follower, only_chooses, spoil_choices
from drivers.sim.fusing.meanings import Fork, Lanewise, Meaning, Phis
from drivers.sim.fusing.stretches import Fuser
from drivers.sim.lanes import uniform, zeros
from drivers.sim.machine import Block, Edge, Machine, Program, Settings, Step
from drivers.sim.memory.access import PLAIN, Access, Monitor
from drivers.sim.memory.paths import Path
from drivers.sim.memory.pointers import Pointers
from drivers.sim.memory.polling import Polling
from drivers.sim.slots import Loop, Slots
from nir.lowering.booleans import narrow_booleans

Body = list[nir.Block | nir.If | nir.Loop]

# These reach outside a batch only through `Access`, `Descriptors` and `Machine.report`, which wait for its turn.
_TOPICS_THAT_TAKE_TURNS = frozenset(
    f"drivers.sim.intrinsics.{topic}"
    for topic in ("atomics", "cooperative.matrices", "images", "kernels", "memory", "subgroups", "textures")
)


@dataclass(eq=False)
class _Function:
    source: nir.Function
    params: list[int]
    entry: Block = field(default_factory=Block)
    end: Block = field(default_factory=Block)
    blocks: list[Block] = field(default_factory=list)
    last_blocks: list[Block] = field(default_factory=list)  # run when no lane is left in `blocks`
    callees: "list[_Function]" = field(default_factory=list)


class Compiler(Slots):
    """What the makers of steps work with."""

    def __init__(self, shader: nir.Shader, settings: Settings) -> None:
        narrow_booleans(shader)
        super().__init__(shader, settings)
        self.pointers = Pointers(self)
        self.tables = self.pointers.tables
        self.program.follow = self.follower = self.new_follower()
        self.meanings: dict[Step | None, Meaning] = {}  # of the steps that only read and compute
        self.program.fuse = fuser = Fuser(self, self.meanings)
        self.program.narrow = fuser.narrower
        self._targets: dict[nir.Block, Block] = {}
        self._phis: dict[nir.Block, list[tuple[int, dict[nir.Block, nir.Instr]]]] = {}
        self._choices: dict[nir.Block, int] = {}  # for the block after an if, the slot of its condition
        self._only_chooses = cache(only_chooses)
        self._functions: dict[nir.Function, _Function] = {}
        self._pending: list[_Function] = []

    # For the makers of steps

    def access(self, path: Path, flags: frozenset[str] = frozenset(), writes: bool = False) -> Access:
        """A way to read or write through a path. `flags` are the instruction's access qualifiers."""
        self.tables.use(path)
        return Access(self, path, self.memory_monitor(path, flags, writes))

    def memory_monitor(self, path: Path, flags: frozenset[str], writes: bool) -> Monitor:
        if path.mode in ("ssbo", "global", "generic", "image") and self.polls(flags):
            self.program.may_wait = True
        return self.monitor(path, flags, writes)

    def polls(self, flags: frozenset[str]) -> bool:
        """Whether the instruction reads memory to wait for another invocation. Counters seldom are waited on."""
        instr = self.instr
        if not isinstance(instr, nir.Intrinsic) or not instr.bit_size:
            return False
        if "atomic_op" in instr.indices:
            data = instr.named["data"]
            only_reads = isinstance(data, nir.Const) and not any(data.values)
            may_poll = only_reads or instr.indices["atomic_op"] in ("xchg", "cmpxchg")
        else:
            may_poll = not flags.isdisjoint(("atomic", "volatile", "coherent"))
        return may_poll and self._polling.polls(instr)

    @cached_property
    def _polling(self) -> Polling:
        return Polling(self.shader)

    def wait_for_workgroup(self, check: Step | None = None) -> None:
        """A barrier. In lockstep, all that it would wait for has happened already."""
        if self.settings.seed is None:
            if check:
                self.emit(check)
            return
        after, barrier = Block(), check or (lambda m: None)
        edge = Edge(after, [])

        def leave(m: Machine) -> None:
            m.send(edge, m.mask)
            m.wait_for_teams(barrier)

        self._finish(leave)
        self._begin(after)

    # What the checking compiler does otherwise

    def monitor(self, path: Path, flags: frozenset[str], writes: bool) -> Monitor:
        return PLAIN

    def image_check(self, variable: nir.Variable | None) -> Callable[[Image], str | None] | None:
        return None

    def new_follower(self) -> Follower:
        return Follower(self)

    # Calls, and other ways to leave a block

    def parameter(self, index: int) -> int:
        return self._function.params[index]

    def call(self, function: nir.Function, arguments: list[int]) -> None:
        """Call a function with the values in some slots. Later steps run once it returns."""
        callee, after = self._declare(function), Block()
        self._function.callees.append(callee)
        copies = list(zip(callee.params, arguments, strict=True))
        into, back = Edge(callee.entry, [copies]), Edge(after, [])

        def leave(m: Machine) -> None:
            m.returns[callee.end] = back
            m.send(into, m.mask)

        self._finish(leave)
        self._begin(after)

    def call_repeatedly(
        self, function: nir.Function, arguments: list[int], callers: Callable[[Machine], Array | None]
    ) -> None:
        """Call a function again and again, in the lanes for which `callers` gives true, until it gives None."""
        head, body, latch, after = Block(), Block(), Block(), Block()
        again, skip, done = Edge(head, []), Edge(latch, []), Edge(after, [])
        chosen = self.constant(zeros(1, 1))
        split = _fork(lambda m: m.values[chosen], Edge(body, []), skip)

        def decide(m: Machine) -> None:
            if (lanes := callers(m)) is None:
                m.send(done, m.mask)
            else:
                m.values[chosen] = lanes
                split(m)

        self._go(again)
        self._begin(head)
        self._finish(decide)
        self._begin(body)
        self.call(function, arguments)
        self._go(skip)
        self._begin(latch)
        self._go(again)
        self._begin(after)

    def halt_unless(self, goes_on: Callable[[Machine], Array]) -> None:
        """End the invocations for which a function gives false."""
        after = Block()
        self._finish(_fork(goes_on, Edge(after, []), None))
        self._begin(after)

    def take_turns(self, goes_now: Callable[[Machine], Array]) -> None:
        """The lanes for which a function gives false try again once the others have reached the function's end."""
        if self.loop is not None:
            raise Unsupported(f"{self.instr.op} inside a loop is not simulated")
        gate, after, retry = Block(), Block(), Block()
        enter = Edge(gate, [])
        retry.leave = lambda m: m.send(enter, m.mask)
        self._function.last_blocks.append(retry)
        self._go(enter)
        self._begin(gate)
        self._finish(_fork(goes_now, Edge(after, []), Edge(retry, [])))
        self._begin(after)

    # Instructions

    def compile_instr(self, instr: nir.Instr) -> None:
        if isinstance(instr, nir.Alu):
            step, operation = alu_step(self, instr)
            self.emit(step)
            self.meanings[step] = operation or Lanewise([*self.reads.values()])
        elif isinstance(instr, nir.Deref):
            self.pointers.add(instr)
        elif isinstance(instr, nir.Const):
            self.define_constant(instr, uniform(instr.values, instr.bit_size))
        elif isinstance(instr, nir.Intrinsic | nir.Tex):
            maker = _maker_for(instr)
            self.program.takes_turns &= maker.__module__ in _TOPICS_THAT_TAKE_TURNS
            if made := maker(self, instr):
                self.emit(made)
        elif isinstance(instr, nir.Call):
            self.call(instr.callee, self.slots(instr))
        elif isinstance(instr, nir.Undef):
            self.define_constant(instr, zeros(instr.bit_size, instr.num_components))

    def _address_step(self, deref: nir.Instr, slot: int) -> Step:
        return self.pointers.address_step(self.pointers.path(deref), deref, slot)

    # Functions

    def compile(self) -> Program:
        entrypoint = self.shader.entrypoint
        if entrypoint is None or entrypoint.params:
            raise UsageError("the shader has no entry point, or one with parameters")
        self.program.entry = self._declare(entrypoint).entry
        while self._pending:
            self._compile_function(self._pending.pop())
        for variable in self.shader.variables if self.stage not in ("compute", "kernel") else ():
            # These outputs count even if nothing refers to them.
            is_checked_color = self.settings.check and variable.slot == "FRAG_RESULT_DATA" and not self.program.ports
            if variable.mode == "shader_out" and (variable.initializer is not None or is_checked_color):
                self.pointers.storage(variable)
        calls = {function: function.callees for function in self._functions.values()}
        try:
            for function in TopologicalSorter(calls).static_order() if len(calls) > 1 else calls:
                self.program.blocks += function.blocks
        except CycleError:
            raise Unsupported("recursive calls are not simulated") from None
        for number, block in enumerate(self.program.blocks):
            block.number = number
        self.program.value_bytes = self._lifetimes.finish()
        self.tables.share(self.program)
        return self.program

    def _declare(self, function: nir.Function) -> _Function:
        if function not in self._functions:
            if "external" in function.flags:
                raise Unsupported(f"the function {function.name!r} has no body")
            params = [self.new_slot(bits, components) for _, bits, components in function.params]
            self._functions[function] = _Function(function, params)
            self._pending.append(self._functions[function])
        return self._functions[function]

    def _compile_function(self, function: _Function) -> None:
        self._function, end = function, function.end
        body, storages = function.source.body, self.program.storages
        handles = [variable.handle for variable in function.source.locals]
        first = self._target(_first(body))

        def enter(m: Machine) -> None:
            for handle in handles:  # each call has new locals
                if handle in storages:
                    m.forget(storages[handle])
            m.send(start, m.mask)

        def leave(m: Machine) -> None:
            if back := m.returns.get(end):
                m.send(back, m.mask)

        start = Edge(first, [])
        self._begin(function.entry)
        self._finish(enter)
        walks = [self._walk(body, None)]
        while walks:
            inner = next(walks[-1], None)
            if inner is None:
                walks.pop()
            else:
                walks.append(self._walk(*inner))
        function.blocks += function.last_blocks
        self._begin(end)
        self._finish(leave)

    # Control flow

    def _walk(self, body: Body, then: nir.Block | None) -> Iterator[tuple[Body, nir.Block | None]]:
        """Compile a body that runs on into `then`. Yields each inner body, for the caller to walk first."""
        for index in range(0, len(body), 2):
            block = body[index]
            assert isinstance(block, nir.Block)
            if not self._target(block).reached:
                return
            jump = self._compile_block(block)
            if index + 1 == len(body):
                self._leave(block, jump, then)
                return
            construct, after = body[index + 1], body[index + 2]
            assert isinstance(after, nir.Block)
            if isinstance(construct, nir.If):
                arms = construct.then_body, construct.else_body
                self._branch(block, construct, after)
                yield arms[0], after
                yield arms[1], after
            else:
                assert isinstance(construct, nir.Loop)
                inner = construct.body
                header = _first(inner)
                self._jump(Edge(self._target(header), [self._phi_copies(block, header)]))
                loop = self.loop = Loop(self.loop, header, after)
                self.program.has_loops = True
                yield inner, header
                self._begin(loop.latch)
                self._jump(Edge(self._target(header), []))
                loop.is_open, self.loop = False, loop.parent

    def _compile_block(self, block: nir.Block) -> str | None:
        """Returns the kind of jump that ends it."""
        self._begin(self._target(block))
        arrivals = iter(self._phis.get(block, ()))
        copies: Copies = []
        for self.instr in block.instrs():
            if isinstance(self.instr, nir.Phi):
                if not copies:
                    phis = Phis(copies, self._choices.get(block))
                    self.emit(copier := _copier(*phis))
                    self.meanings[copier] = phis
                copies.append((self.define(self.instr), next(arrivals)[0]))
                self._lifetimes.end_instr(self._block, None)
            elif isinstance(self.instr, nir.Jump):
                return self.instr.op
            else:
                self.reads = {}
                self.compile_instr(self.instr)
                if (steps := self._block.steps) and steps[-1][1] is self.instr:
                    self.follower.add(steps[-1][0], self.instr, self.reads)
                self._lifetimes.end_instr(self._block, self.instr)
        return None

    def _leave(self, block: nir.Block, jump: str | None, then: nir.Block | None) -> None:
        loop = self.loop
        if jump == "halt":
            self._finish(None)
        elif jump == "break" and loop:
            copies = self._phi_copies(block, loop.after)
            self._jump(Edge(self._target(loop.after), [copies, loop.exits], loop.far_exits))
        elif loop and (jump == "continue" or (jump is None and then == loop.header)):
            self._jump(Edge(loop.latch, [self._phi_copies(block, loop.header)]))
        elif jump == "return" or then is None:
            self._jump(Edge(self._function.end, []))
        else:
            self._jump(Edge(self._target(then), [self._phi_copies(block, then)]))

    def _branch(self, block: nir.Block, if_: nir.If, after: nir.Block) -> None:
        self.reads, value = {}, if_.condition
        condition = self._choices[after] = self.carried(value)
        arms = _first(if_.then_body), _first(if_.else_body)
        yes, no = (Edge(self._target(arm), [self._phi_copies(block, arm)]) for arm in arms)
        fork, is_harmless = _fork(lambda m: m.values[condition][0], yes, no), partial(self._only_chooses, if_)

        def leave(m: Machine) -> None:
            if condition in m.shadows and not is_harmless():
                m.require(m.shadows[condition], "decides a branch")
            fork(m)

        self._finish(leave)
        self._block.last = if_
        self.meanings[leave] = Fork(condition, (yes, no))

    def _phi_copies(self, source: nir.Block, target: nir.Block) -> Copies:
        """Each phi has a slot for what arrives, which it takes over once all of its lanes are there."""
        if target not in self._phis:
            phis = target.phis
            self._phis[target] = [(self.new_slot(phi.bit_size, phi.num_components), phi.incoming) for phi in phis]
        return [(to, self.carried(values[source])) for to, values in self._phis[target]]

    def _target(self, block: nir.Block) -> Block:
        if block not in self._targets:
            self._targets[block] = Block()
        return self._targets[block]

    def _begin(self, block: Block) -> None:
        self._block = block
        self._function.blocks.append(block)

    def _go(self, edge: Edge) -> None:
        self._finish(lambda m: m.send(edge, m.mask))

    def _jump(self, edge: Edge) -> None:
        """`_go`, for the shader's own control flow. Within one instruction, slots are needed past their last reads."""
        self._go(edge)
        self.meanings[self._block.leave] = edge

    def _finish(self, leave: Step | None) -> None:
        self._lifetimes.end_instr(self._block, None)
        self._block.leave = leave
        self._block.last = getattr(self, "instr", None)


Maker = Callable[[Compiler, Any], Step | None]
MAKERS: dict[str, Maker] = {}  # by the intrinsic's name; texture instructions are under "tex"
_M = TypeVar("_M", bound=Maker)


def simulates(*names: str) -> Callable[[_M], _M]:
    """Register the function that makes the steps of these intrinsics. `drivers.sim.intrinsics` shows one."""

    def register(maker: _M) -> _M:
        for name in names:
            if MAKERS.setdefault(name, maker) is not maker:
                raise ValueError(f"{name} is simulated twice")
        return maker

    return register


def _maker_for(instr: nir.Intrinsic | nir.Tex) -> Maker:
    maker = MAKERS.get("tex" if isinstance(instr, nir.Tex) else instr.op)
    if maker is None:
        raise Unsupported(f"the intrinsic {instr.op} is not simulated")
    return maker


def _first(body: Body) -> nir.Block:
    assert isinstance(body[0], nir.Block)
    return body[0]


def _fork(condition: Callable[[Machine], Array], yes: Edge, no: Edge | None) -> Step:
    def leave(m: Machine) -> None:
        mask = m.mask
        taken = mask.where(condition(m))
        if taken:
            m.send(yes, taken)
        if no and (rest := mask.without(taken)):
            m.send(no, rest)

    return leave


def _copier(copies: Copies, condition: int | None) -> Step:
    def step(m: Machine) -> None:
        values = m.values
        for to, source in copies:
            values[to] = values[source]
        if m.shadows:
            m.copy_shadows(copies)
            if condition in m.shadows:
                spoil_choices(m, m.shadows[condition], [to for to, _ in copies])

    return step
