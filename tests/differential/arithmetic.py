"""Random expressions on edge values at every width, of the operations whose every bit Vulkan fixes.

Operands are guarded so that no result is undefined. Floats are strict; after each operation a NaN becomes the one NaN
and a denormal zero, as a device may do what it likes with both.
"""

from itertools import count
from random import Random

import numpy as np

INVOCATIONS = 16
INPUTS = 4
INTEGERS, FLOATS = (8, 16, 32, 64), (16, 32, 64)

HEADER = f"""
OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
OpCapability SignedZeroInfNanPreserve
OpCapability RoundingModeRTE
OpExtension "SPV_KHR_float_controls"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize {INVOCATIONS} 1 1
{"".join(f"OpExecutionMode %main SignedZeroInfNanPreserve {bits} " for bits in FLOATS)}
{"".join(f"OpExecutionMode %main RoundingModeRTE {bits} " for bits in FLOATS)}
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %row ArrayStride {8 * INVOCATIONS}
OpDecorate %column ArrayStride 8
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
"""
TYPES = f"""
%void = OpTypeVoid
%bool = OpTypeBool
{"".join(f"%u{bits} = OpTypeInt {bits} 0 " for bits in INTEGERS)}
{"".join(f"%f{bits} = OpTypeFloat {bits} " for bits in FLOATS)}
%length = OpConstant %u32 {INVOCATIONS}
%column = OpTypeArray %u64 %length
%row = OpTypeRuntimeArray %column
%block = OpTypeStruct %row
%block_pointer = OpTypePointer StorageBuffer %block
%word_pointer = OpTypePointer StorageBuffer %u64
%index_pointer = OpTypePointer Input %u32
%data = OpVariable %block_pointer StorageBuffer
%index = OpVariable %index_pointer Input
%entry = OpTypeFunction %void
"""
INTEGER_TESTS = ["IEqual", "INotEqual"]
FLOAT_TESTS = [order + test for order in ("FOrd", "FUnord") for test in ("Equal", "NotEqual")]
for _test in ("LessThan", "GreaterThan", "LessThanEqual", "GreaterThanEqual"):
    INTEGER_TESTS += ["U" + _test, "S" + _test]
    FLOAT_TESTS += ["FOrd" + _test, "FUnord" + _test]


def bits_of(value, width):
    return int(np.array(value, f"f{width // 8}").view(f"u{width // 8}"))


def edge_value(random, kind, width):
    """Its bits."""
    if kind == "u":
        power = 1 << random.randrange(width)
        top = 1 << width - 1
        edges = [0, 1, 2, 3, -1, -2, top, top - 1, top + 1, power, power - 1, -power, random.getrandbits(width)]
        return random.choice(edges) % (1 << width)
    limits = np.finfo(f"f{width // 8}")
    edges = [0, 0.5, 1, 1.5, 2, 2.5, 3, 127, 255.5, 1 + limits.eps, 1 / limits.eps, limits.max, limits.tiny]
    value = float(random.choice([*edges, np.inf, np.nan, random.uniform(0, 9), random.uniform(0, 40000)]))
    return bits_of(value * random.choice([1, -1]), width)


class Arithmetic:
    """`data` has a row for each input, and then one for each operation's result."""

    version = (1, 3)

    def __init__(self, seed, size):
        random = self.random = Random(seed)
        self.numbers = count()
        self.decorations, self.constants, self.code = [], {}, []
        self.widths = {"u": random.sample(INTEGERS, 2), "f": random.sample(FLOATS, 2)}
        self.values = {}  # by kind and width
        self.invocation = self.emit("Load", "%u32", "%index")
        self.data = np.zeros((INPUTS + size, INVOCATIONS), np.uint64)
        for row, kind in enumerate("uuff"):
            width = self.widths[kind][row % 2]
            self.data[row] = [edge_value(random, kind, width) for _ in range(INVOCATIONS)]
            loaded = self.resized(self.emit("Load", "%u64", self.cell(row)), 64, width)
            self.values[kind, width] = [self.emit("Bitcast", f"%f{width}", loaded) if kind == "f" else loaded]
        for row in range(INPUTS, INPUTS + size):
            kind = random.choice("uuf")
            width = random.choice(self.widths[kind])
            value = word = self.integer(width) if kind == "u" else self.floating(width)
            if kind == "f":
                word = self.canonical(value, width)
                value = self.emit("Bitcast", f"%f{width}", word)
            self.values[kind, width].append(value)
            self.code.append(f"OpStore {self.cell(row)} {self.resized(word, width, 64)}")

    def emit(self, opcode, type_, *operands):
        name = f"%v{next(self.numbers)}"
        head = f"OpExtInst {type_} %glsl {opcode[1:]}" if opcode[0] == "." else f"Op{opcode} {type_}"
        self.code.append(f"{name} = {head} {' '.join(operands)}")
        if opcode in ("FAdd", "FSub", "FMul"):
            self.decorations.append(f"OpDecorate {name} NoContraction")
        return name

    def constant(self, bits, width, kind="u"):
        bits %= 1 << width
        name = f"%{kind}{width}_{bits}"
        self.constants[name] = f"OpConstant %{kind}{width} !{bits & 0xFFFFFFFF}" + f" !{bits >> 32}" * (width == 64)
        return name

    def number(self, value, width):
        return self.constant(bits_of(value, width), width, "f")

    def cell(self, row):
        zero, index = self.constant(0, 32), self.constant(row, 32)
        return self.emit("AccessChain", "%word_pointer", "%data", zero, index, self.invocation)

    def resized(self, value, width, to, opcode="UConvert"):
        return value if width == to else self.emit(opcode, f"%u{to}", value)

    def pick(self, kind, width):
        if self.random.random() < 0.3:
            return self.constant(edge_value(self.random, kind, width), width, kind)
        return self.random.choice(self.values[kind, width][-3:])

    def test(self):
        kind = self.random.choice("uf")
        width = self.random.choice(self.widths[kind])
        opcode = self.random.choice(INTEGER_TESTS if kind == "u" else [*FLOAT_TESTS, "IsNan", "IsInf"])
        made = self.emit(opcode, "%bool", *(self.pick(kind, width) for _ in range(1 if "Is" in opcode else 2)))
        if self.random.random() < 0.3:
            opcode = self.random.choice(["LogicalAnd", "LogicalOr", "LogicalEqual", "LogicalNotEqual"])
            return self.emit(opcode, "%bool", made, self.test())
        return self.emit("LogicalNot", "%bool", made) if self.random.random() < 0.2 else made

    def canonical(self, value, width):
        type_, word = f"%u{width}", self.emit("Bitcast", f"%u{width}", value)
        size = self.emit("BitwiseAnd", type_, word, self.constant((1 << width - 1) - 1, width))
        is_nan = self.emit("UGreaterThan", "%bool", size, self.constant(bits_of(np.inf, width), width))
        is_tiny = self.emit("ULessThan", "%bool", size, self.number_bits(np.finfo(f"f{width // 8}").tiny, width))
        word = self.emit("Select", type_, is_tiny, self.emit("BitwiseXor", type_, word, size), word)
        return self.emit("Select", type_, is_nan, self.number_bits(np.nan, width), word)

    def number_bits(self, value, width):
        return self.constant(bits_of(value, width), width)

    def integer(self, width):
        random, emit, type_ = self.random, self.emit, f"%u{width}"
        a, b = self.pick("u", width), self.pick("u", width)
        other, real = random.choice(self.widths["u"]), random.choice(self.widths["f"])
        kind = random.randrange(10)
        if kind <= 1:
            plain = ["IAdd", "ISub", "IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor"]
            return emit(random.choice([*plain, ".UMin", ".SMin", ".UMax", ".SMax"]), type_, a, b)
        if kind == 2:
            only32 = ["BitReverse", "BitCount", ".FindILsb", ".FindUMsb", ".FindSMsb"] * (width == 32)
            return emit(random.choice(["SNegate", "Not", ".SAbs", ".SSign", *only32]), type_, a)
        if kind == 3:
            places = emit("BitwiseAnd", f"%u{other}", self.pick("u", other), self.constant(width - 1, other))
            return emit("Shift" + random.choice(["LeftLogical", "RightLogical", "RightArithmetic"]), type_, a, places)
        if kind <= 5:
            one = self.constant(1, width)
            is_bad = emit("ULessThanEqual", "%bool", emit("IAdd", type_, b, one), one)  # 0, or -1, which may overflow
            divisor = emit("Select", type_, is_bad, self.constant(7, width), b)
            return emit(random.choice(["UDiv", "SDiv", "UMod", "SMod", "SRem"]), type_, a, divisor)
        if kind == 6 and other != width:
            return self.resized(self.pick("u", other), other, width, random.choice(["UConvert", "SConvert"]))
        if kind == 7:
            signed, x = random.random() < 0.5, self.pick("f", real)
            limit = self.number(min(2.0 ** (width - signed), 2.0**15 if real == 16 else np.inf), real)
            x = x if signed else emit(".FAbs", f"%f{real}", x)
            fits = emit("FOrdLessThan", "%bool", emit(".FAbs", f"%f{real}", x), limit)
            x = emit("Select", f"%f{real}", fits, x, self.number(1.5, real))
            return emit("ConvertFToS" if signed else "ConvertFToU", type_, x)
        if kind == 8 and width == 32:
            offset = random.randint(0, 32)
            field = (
                self.constant(offset, 32),
                self.constant(random.choice([32, random.randint(offset, 32)]) - offset, 32),
            )
            opcode = random.choice(["BitFieldUExtract", "BitFieldSExtract", "BitFieldInsert"])
            return emit(opcode, type_, a, *[b] * (opcode == "BitFieldInsert"), *field)
        return emit("Select", type_, self.test(), a, b)

    def floating(self, width):
        random, emit, type_ = self.random, self.emit, f"%f{width}"
        a, b = self.pick("f", width), self.pick("f", width)
        other, whole = random.choice(self.widths["f"]), random.choice(self.widths["u"])
        kind = random.randrange(8)
        if kind <= 2:
            return emit(random.choice(["FAdd", "FSub", "FMul"]), type_, a, b)
        if kind == 3:
            return emit(random.choice(["FNegate", ".FAbs", ".Floor", ".Ceil", ".Trunc", ".RoundEven"]), type_, a)
        if kind == 4:  # either zero may be the lesser, so the sign is dropped
            return emit(".FAbs", type_, emit(random.choice([".NMin", ".NMax"]), type_, a, b))
        if kind == 5 and other != width and (other, width) != (64, 16):  # lavapipe makes NaN of the largest double
            return emit("FConvert", type_, self.pick("f", other))
        if kind == 6:  # lavapipe takes float(int(-0.0)) for -0.0, which the addition hides
            converted = emit(random.choice(["ConvertSToF", "ConvertUToF"]), type_, self.pick("u", whole))
            return emit("FAdd", type_, converted, self.number(0, width))
        return emit("Select", type_, self.test(), a, b)

    def header(self):
        return HEADER

    def __str__(self):
        constants = [f"{name} = {text}" for name, text in self.constants.items()]
        start = "%main = OpFunction %void None %entry\n%start = OpLabel"
        code = [start, *self.code, "OpReturn\nOpFunctionEnd\n"]
        return "\n".join([self.header(), *self.decorations, TYPES, *constants, *code])
