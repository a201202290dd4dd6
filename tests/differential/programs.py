"""Random programs on the graphs of graphs.py, as SPIR-V assembly, and a direct interpretation of them.

An instruction may use any value that dominates it, however deep in a construct that was made. Each invocation hashes
the path that it takes and the values that it sees into one word, and its ballots into a second.
"""

from dataclasses import dataclass
from itertools import count
from random import Random

from . import graphs

INVOCATIONS = 16
FUEL = 6
MASKS = {"%uint": (1 << 32) - 1, "%ulong": (1 << 64) - 1, "%short": (1 << 16) - 1}
CASE_STEPS = {"%uint": 1, "%ulong": 1 << 31, "%short": -1}  # some 64-bit literals differ in the high word alone
VALUE_TYPES = ["%uint", "%uint", "%uint", "%bool", "%uvec2", "%record"]
STATE = ("trace", "ballots", "fuel")

TYPES = """
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%short = OpTypeInt 16 {signed}
%uvec2 = OpTypeVector %uint 2
%uvec4 = OpTypeVector %uint 4
%length = OpConstant %uint 2
%array = OpTypeArray %uint %length
%record = OpTypeStruct %uint %array %uvec2
%word_pointer = OpTypePointer Function %uint
%array_pointer = OpTypePointer Function %array
%callee = OpTypeFunction %record %word_pointer %word_pointer %word_pointer %uint %record
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%no_array = OpConstantNull %array
%no_uvec2 = OpConstantNull %uvec2
%no_record = OpConstantNull %record
"""
SHADER = f"""
OpCapability Shader
OpCapability Int64
OpCapability Int16
OpCapability GroupNonUniformBallot
OpExtension "SPV_KHR_maximal_reconvergence"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize {INVOCATIONS} 1 1
OpExecutionMode %main MaximallyReconvergesKHR
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %pairs ArrayStride 8
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 0
{TYPES.format(signed=1)}
%pairs = OpTypeRuntimeArray %uvec2
%block = OpTypeStruct %pairs
%block_pointer = OpTypePointer StorageBuffer %block
%result_pointer = OpTypePointer StorageBuffer %uvec2
%index_pointer = OpTypePointer Input %uint
%results = OpVariable %block_pointer StorageBuffer
%index = OpVariable %index_pointer Input
%entry = OpTypeFunction %void
"""
KERNEL = f"""
OpCapability Kernel
OpCapability Addresses
OpCapability Int64
OpCapability Int16
OpMemoryModel Physical32 OpenCL
OpEntryPoint Kernel %main "main" %index
OpDecorate %index BuiltIn LocalInvocationIndex
{TYPES.format(signed=0)}
%result_pointer = OpTypePointer CrossWorkgroup %uvec2
%index_pointer = OpTypePointer Input %uint
%index = OpVariable %index_pointer Input
%entry = OpTypeFunction %void %result_pointer
"""


@dataclass
class Function:
    name: str
    control: str
    parameters: list  # name, type
    blocks: list


class Program:
    version = (1, 3)

    def __init__(self, seed, size, kernel=False):
        self.random, self.kernel = Random(seed), kernel
        self.numbers = count()
        self.constants = {}  # by name: type, value
        self.functions = {}
        self.has_ballots = not kernel and self.random.random() < 0.5
        for number in range(self.random.choice([0, 0, 1, 1, 2])):
            self.add_function(f"%f{number}", self.random.randint(1, max(1, size // 2)))
        self.add_function("%main", self.random.randint(1, size))

    # Instructions

    def name(self):
        return f"%v{next(self.numbers)}"

    def constant(self, value, type_="%uint"):
        name = f"{type_}_{value & MASKS[type_]}"
        self.constants[name] = type_, value
        return name

    def emit(self, opcode, type_, *operands, reused=False):
        name = self.name() if type_ else None
        self.block.code.append((name, opcode, type_, operands))
        if reused:
            self.values.append((name, type_))
        return name

    def pick(self, type_, values=None):
        """Mostly a recent value."""
        known = [name for name, other in (self.values if values is None else values) if other == type_]
        if known and self.random.random() < 0.95:
            return self.random.choice(known[-self.random.choice([2, 4, 99]) :])
        if type_ == "%uint":
            return self.constant(self.random.randrange(4))
        return self.random.choice(["%true", "%false"]) if type_ == "%bool" else f"%no_{type_[1:]}"

    def scrambled(self):
        return self.emit("IMul", "%uint", self.pick("%uint"), self.constant(self.random.getrandbits(32) | 1))

    def condition(self, share=0.5):
        if self.random.random() < 0.15:
            return self.pick("%bool")
        return self.emit("ULessThan", "%bool", self.scrambled(), self.constant(int(share * 2**32)), reused=True)

    def record(self, pointer, value):
        scaled = self.emit("IMul", "%uint", self.emit("Load", "%uint", pointer), self.constant(31))
        marked = self.emit("BitwiseXor", "%uint", scaled, self.constant(next(self.numbers)))
        self.emit("Store", None, pointer, self.emit("IAdd", "%uint", marked, value))

    def add_instruction(self):
        random, pick = self.random, self.pick
        kind = random.randrange(8)
        if kind <= 1:
            opcode = random.choice(["IAdd", "ISub", "BitwiseXor"])
            self.emit(opcode, "%uint", self.scrambled(), pick("%uint"), reused=True)
        elif kind == 2:
            self.emit("Select", "%uint", pick("%bool"), pick("%uint"), pick("%uint"), reused=True)
        elif kind == 3:
            self.emit("CompositeConstruct", "%uvec2", pick("%uint"), pick("%uint"), reused=True)
            self.emit("CompositeInsert", "%record", pick("%uvec2"), pick("%record"), 2, reused=True)
        elif kind == 4:
            self.emit("CompositeInsert", "%record", pick("%uint"), pick("%record"), *self.path(), reused=True)
        elif kind == 5:
            self.emit("CompositeExtract", "%uint", pick("%record"), *self.path(), reused=True)
        else:
            pointers = [name for name, type_ in self.values if type_ == "%word_pointer"]
            if not pointers or random.random() < 0.4:
                index = self.emit("BitwiseAnd", "%uint", pick("%uint"), self.constant(1))
                index = index if random.random() < 0.5 else self.constant(random.randrange(2))
                pointers = [self.emit("AccessChain", "%word_pointer", self.scratch, index, reused=True)]
            if kind == 6:
                self.emit("Store", None, random.choice(pointers), pick("%uint"))
            self.emit("Load", "%uint", random.choice(pointers), reused=True)

    def path(self):
        return self.random.choice([(0,), (1, 0), (1, 1), (2, 0), (2, 1)])

    # Blocks

    def add_function(self, name, size):
        random = self.random
        blocks = (
            graphs.arbitrary(random, size) if self.kernel else graphs.Structured(random, size, self.has_ballots).blocks
        )
        self.block, self.is_main = blocks[0], name == "%main"
        self.scratch = self.emit("Variable", "%array_pointer", "Function", "%no_array")
        if self.is_main:
            parameters = [("%results", "%result_pointer")] * self.kernel
            starts = zip(STATE, (1, 1, FUEL), strict=True)
            self.state = {
                key: self.emit("Variable", "%word_pointer", "Function", self.constant(n)) for key, n in starts
            }
            self.invocation = self.emit("Load", "%uint", "%index")
            arguments = [(self.invocation, "%uint")]
        else:
            self.state = {key: self.name() for key in STATE}
            arguments = [(self.name(), "%uint"), (self.name(), "%record")]
            parameters = [(pointer, "%word_pointer") for pointer in self.state.values()] + arguments

        dominators, made = graphs.dominators(blocks), {}

        def visible_after(block):
            above = dominators.get(block, {block})
            return arguments + [value for other in blocks if other in above for value in made.get(other, [])]

        for block in blocks:
            self.block, self.values, block.label = block, visible_after(block), self.name()
            inherited = len(self.values)
            self.fill(block, sum(block in other.targets for other in blocks), block in dominators)
            made[block] = self.values[inherited:]
        for block in blocks:
            for _, type_, incoming in block.phis:
                siblings = [(phi, other) for phi, other, _ in block.phis]
                for pred in (pred for pred in blocks if block in pred.targets):
                    swaps = block in dominators.get(pred, ()) and random.random() < 0.5
                    incoming[pred] = self.pick(type_, siblings if swaps else visible_after(pred))
        control = "None" if self.is_main else random.choice(["None", "Inline", "DontInline"])
        self.functions[name] = Function(name, control, parameters, blocks)

    def fill(self, block, predecessors, is_live):
        random = self.random
        for _ in range(random.choice([0, 1, 2, 3] if predecessors > 1 else [0, 0, 0, predecessors])):
            block.phis.append((self.name(), random.choice(VALUE_TYPES), {}))
            self.values.append(block.phis[-1][:2])
        if is_live and random.random() < 0.85:
            for _ in range(random.choice([0, 1, 1, 2])):
                self.add_instruction()
            if self.functions and random.random() < 0.2:
                arguments = *self.state.values(), self.pick("%uint"), self.pick("%record")
                result = self.emit(
                    "FunctionCall", "%record", random.choice(list(self.functions)), *arguments, reused=True
                )
                self.emit("CompositeExtract", "%uint", result, *self.path(), reused=True)
            self.record(self.state["trace"], self.pick("%uint"))
            if self.has_ballots and random.random() < 0.4:
                ballot = self.emit("GroupNonUniformBallot", "%uvec4", self.constant(3), "%true")
                self.record(self.state["ballots"], self.emit("CompositeExtract", "%uint", ballot, 0))
        hints = ["Unroll", "DontUnroll"] if block.continue_target else ["Flatten", "DontFlatten"]
        block.hint = random.choice(["None"] * 6 + hints)
        if block.opcode == "BranchConditional":
            self.end_conditional(block)
        elif block.opcode == "Switch":
            self.end_switch(block)
        elif block.opcode == "Return":
            self.end_function(block)

    def has_fuel(self):
        fuel = self.emit("Load", "%uint", self.state["fuel"])
        self.emit("Store", None, self.state["fuel"], self.emit("ISub", "%uint", fuel, self.constant(1)))
        return self.emit("ULessThan", "%bool", fuel, self.constant(FUEL + 1))

    def end_conditional(self, block):
        if not block.way_out:
            block.operand = self.condition()
            return
        block.operand = self.emit("LogicalAnd", "%bool", self.has_fuel(), self.condition(0.8))
        if block.targets[0] is block.way_out:
            block.operand = self.emit("LogicalNot", "%bool", block.operand)

    def end_switch(self, block):
        type_ = self.random.choice(["%uint", *CASE_STEPS])
        step = abs(CASE_STEPS[type_]) if self.kernel else CASE_STEPS[type_]
        selector = self.emit("ShiftRightLogical", "%uint", self.scrambled(), self.constant(29))
        if block.way_out:
            selector = self.emit("Select", "%uint", self.has_fuel(), selector, self.constant(8))
        if type_ != "%uint":
            selector = self.emit("UConvert" if type_ == "%ulong" else "SConvert", type_, selector)
            selector = self.emit("IMul", type_, selector, self.constant(step, type_))
        block.operand = selector
        block.literals = [(case * step, type_) for case in self.random.sample(range(8), len(block.targets) - 1)]

    def end_function(self, block):
        if not self.is_main:
            block.opcode, block.operand = "ReturnValue", self.pick("%record")
            return
        words = [self.emit("Load", "%uint", self.state[key]) for key in ("trace", "ballots")]
        chain = ("PtrAccessChain", "%result_pointer", "%results")
        chain = chain if self.kernel else ("AccessChain", *chain[1:], self.constant(0))
        self.emit("Store", None, self.emit(*chain, self.invocation), self.emit("CompositeConstruct", "%uvec2", *words))

    # Text

    def __str__(self):
        lines = [KERNEL if self.kernel else SHADER]
        lines += [f"{name} = OpConstant {type_} {value}" for name, (type_, value) in self.constants.items()]
        for function in self.functions.values():
            result, type_ = ("%void", "%entry") if function.name == "%main" else ("%record", "%callee")
            lines.append(f"{function.name} = OpFunction {result} {function.control} {type_}")
            lines += [f"{name} = OpFunctionParameter {type_}" for name, type_ in function.parameters]
            for block in function.blocks:
                lines += _lines_of(block)
            lines.append("OpFunctionEnd")
        text = "\n".join(lines) + "\n"
        if self.has_ballots:
            return text
        return "".join(line for line in text.splitlines(True) if "aximal" not in line)


def _lines_of(block):
    yield f"{block.label} = OpLabel"
    for name, type_, incoming in block.phis:
        yield f"{name} = OpPhi {type_} " + " ".join(f"{value} {pred.label}" for pred, value in incoming.items())
    for name, opcode, type_, operands in block.code:
        yield (f"{name} = Op{opcode} {type_} " if name else f"Op{opcode} ") + " ".join(map(str, operands))
    if block.continue_target:
        yield f"OpLoopMerge {block.merge.label} {block.continue_target.label} {block.hint}"
    elif block.merge:
        yield f"OpSelectionMerge {block.merge.label} {block.hint}"
    labels = [target.label for target in block.targets]
    for index, (literal, _) in enumerate(block.literals, 1):
        labels[index] = f"{literal} {labels[index]}"
    yield f"Op{block.opcode} {block.operand} " + " ".join(labels)
