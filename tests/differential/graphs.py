"""Random control-flow graphs: structured ones for shaders, and arbitrary ones for kernels. programs.py fills them."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(eq=False)
class Block:
    opcode: str = "Unreachable"
    targets: list = field(default_factory=list)  # a switch's default comes first
    merge: "Block | None" = None
    continue_target: "Block | None" = None
    way_out: "Block | None" = None  # the target once the fuel is spent; every cycle has a block with one

    label: str = ""
    phis: list = field(default_factory=list)  # result, type, {predecessor: value}
    code: list = field(default_factory=list)  # result, opcode, type, operands
    operand: str = ""  # the condition, selector or returned value
    literals: list = field(default_factory=list)
    hint: str = "None"

    def end(self, opcode, *targets):
        self.opcode, self.targets = opcode, list(targets)


class Exits(NamedTuple):
    """Where the rules of structured control flow let a branch go."""

    loop: tuple = ()  # the merge block and continue target of the innermost loop
    switch: tuple = ()
    own: tuple = ()  # the merge block of the innermost selection, or the next case
    may_return: bool = True

    def all(self):
        return [*self.loop, *self.switch, *self.own]


class Structured:
    """Maximal reconvergence forbids a conditional branch with one target, and a join that is no merge block."""

    def __init__(self, random, constructs, maximal):
        self.random, self.left, self.maximal, self.blocks = random, constructs, maximal, []
        last = self.start(Block())
        while last and self.left > 0:
            last = self.statements(last, Exits())
        if last:
            last.end("Return")

    def chance(self, probability):
        return self.random.random() < probability

    def start(self, block):
        self.blocks.append(block)
        return block

    def is_reached(self, block):
        return any(block in other.targets for other in self.blocks)

    def choose(self, block, first, second):
        if first is second and self.maximal:
            block.end("Branch", first)
        else:
            block.end("BranchConditional", *self.random.sample([first, second], 2))

    def statements(self, block, exits):
        """Gives the block that control falls out of, or None."""
        while block and self.left > 0 and self.chance(0.7):
            self.left -= 1
            makers = [self.selection, self.loop, self.switch, *[self.early_exit] * bool(exits.all())]
            block = self.random.choice(makers)(block, exits)
            if not self.is_reached(block) and self.chance(0.9):
                return None
        return block

    def region(self, block, exits, after):
        """Statements from a new block, which mostly go on to `after`."""
        last = self.statements(self.start(block), exits)
        if not last:
            return
        if exits.may_return and self.chance(0.1):
            last.end("Return")
        elif exits.all() and self.chance(0.15):
            self.choose(last, self.random.choice(exits.all()), self.random.choice(exits.all()))
        else:
            last.end("Branch", self.random.choice(exits.all()) if exits.all() and self.chance(0.3) else after)

    def early_exit(self, block, exits):
        rest = self.start(Block())
        self.choose(block, self.random.choice(exits.all()), rest)
        return rest

    def selection(self, header, exits):
        merge = header.merge = Block()
        inner, then = exits._replace(own=(merge,)), Block()
        form = self.random.choice(
            ["if", "if", "else", "else", "else", "exit", *["rejoin", "same"] * (not self.maximal)]
        )
        if form in ("else", "rejoin"):
            otherwise, join = Block(), Block() if form == "rejoin" else merge
            self.choose(header, then, otherwise)
            self.region(then, inner, join)
            self.region(otherwise, inner, join)
            if join is not merge and self.is_reached(join):
                self.region(join, inner, merge)
        else:
            self.choose(header, then, {"if": merge, "same": then, "exit": self.random.choice(inner.all())}[form])
            self.region(then, inner, merge)
        return self.start(merge)

    def switch(self, header, exits):
        merge = header.merge = Block()
        cases = [Block() for _ in range(self.random.randint(1, 4))]
        default = self.random.choice([merge, *cases])
        listed = []
        for case in cases:
            listed += [case] * self.random.choice([0, 0, 1] if case is default else [1, 1, 2])
        header.end("Switch", default, *listed[:7], *[merge] * self.chance(0.2))
        cases = [case for case in cases if case in header.targets]
        for case, following in zip(cases, [*cases[1:], merge], strict=True):
            after = following if self.chance(0.4) else merge
            self.region(case, exits._replace(switch=(merge,), own=(after,)), after)
        return self.start(merge)

    def loop(self, before, exits):
        header, merge, body, latch = self.start(Block()), Block(), Block(), Block()
        before.end("Branch", header)
        form = self.random.choice(["while", "while", "do", "do", "break", "fork", "one block"])
        header.merge, header.continue_target = merge, header if form == "one block" else latch
        inner = Exits(loop=(merge, latch), may_return=exits.may_return)
        if form == "one block":
            self.test(header, header, merge)
            return self.start(merge)
        if form == "while":
            self.test(header, body, merge)
        elif form == "break":
            header.end("Branch", self.start(Block()))
            self.test(header.targets[0], body, merge)
        elif form == "fork":
            self.choose(header, body, latch)
        else:
            header.end("Branch", body)
        self.region(body, inner, latch)
        last = self.start(latch)
        if self.is_reached(latch) and self.chance(0.3):
            last = self.statements(latch, Exits(may_return=False)) or self.blocks[-1]
        if form in ("do", "fork") or self.chance(0.1):
            self.test(last, header, merge)
        else:
            last.end("Branch", header)
        return self.start(merge)

    def test(self, block, again, merge):
        self.choose(block, again, merge)
        block.way_out = merge


def arbitrary(random, size):
    """Any block may go to any but the first, so many of these graphs are irreducible."""
    blocks = [Block("Return") for _ in range(2 * size + 2)]
    for index, block in enumerate(blocks[:-1]):
        count = random.choice([0, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 4] if index else [2, 3])
        if count:
            onward = random.choice(blocks[index + 1 : index + 3])
            others = random.choices(blocks[1:], k=count - 1)
            block.end(["Branch", "BranchConditional", "Switch", "Switch"][count - 1], onward, *others)
            if count == 2:
                random.shuffle(block.targets)
            if any(blocks.index(other) <= index for other in others):
                block.way_out = onward
    # SPIR-V wants a block after its dominators, which any order of search gives.
    order = blocks[:1]
    while found := [target for block in order for target in block.targets if target not in order]:
        order.append(random.choice(found))
    return order + [block for block in blocks if block not in order]


def dominators(blocks):
    """Of each block that the first reaches, itself included."""
    found = {blocks[0]: {blocks[0]}}
    pending = blocks[:1]
    while pending:
        block = pending.pop()
        for target in block.targets:
            common = found.get(target, found[block]) & found[block] | {target}
            if common != found.get(target):
                found[target] = common
                pending.append(target)
    return found
