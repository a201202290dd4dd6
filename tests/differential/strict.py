"""Random float expressions of a strict shader, on the constants that tempt an optimiser. No pass may change a bit.

A device may round these operations as it likes, so the forms are compared only with each other.
"""

import numpy as np

from .arithmetic import FLOATS, HEADER, Arithmetic

UNARY = ["FNegate", ".FAbs", ".Sqrt", ".InverseSqrt", ".Fract", ".FSign", ".Floor", ".Exp2", ".Log2"]
BINARY = [*["FAdd", "FSub", "FMul", "FDiv"] * 4, "FMod", ".Pow", ".NMin", ".NMax", ".FMin", ".FMax", ".Step"]
TERNARY = [".Fma", ".FMix", ".NClamp", ".FClamp"]
NARROW_ONLY = (".Exp2", ".Log2", ".Pow")
TEMPTING = [0, -0.0, 1, 1, -1, 2, 0.5, 3, 4, np.inf]


class Strict(Arithmetic):
    version = (1, 4)

    def __init__(self, seed, size):
        super().__init__(seed, size)
        # One default makes the other types strict too.
        self.modes = [
            f"OpExecutionModeId %main FPFastMathDefault %f{self.random.choice(FLOATS)} {self.constant(0, 32)}"
        ]
        for bits in FLOATS:
            for modes in (["DenormPreserve", "DenormFlushToZero"], ["RoundingModeRTE", "RoundingModeRTZ"]):
                self.modes.append(f"OpExecutionMode %main {self.random.choice(modes)} {bits}")

    def header(self):
        lines = [line for line in HEADER.splitlines() if "SignedZero" not in line and "%main Rounding" not in line]
        needed = ["FloatControls2", "DenormPreserve", "DenormFlushToZero", "RoundingModeRTZ"]
        text = "\n".join([*(f"OpCapability {name}" for name in needed), *lines])
        text = text.replace('controls"', 'controls2"')
        return text.replace('"main" %index', "\n".join(['"main" %index %data', *self.modes]))

    def emit(self, opcode, type_, *operands):
        name = super().emit(opcode, type_, *operands)
        self.decorations.clear()  # NoContraction cannot stand beside a default
        return name

    def canonical(self, value, width):
        return self.emit("Bitcast", f"%u{width}", value)

    def operand(self, width, depth):
        chance = self.random.random()
        if chance < 0.3:
            return self.number(self.random.choice(TEMPTING), width)
        return self.floating(width, depth + 1) if chance < 0.65 and depth < 2 else self.pick("f", width)

    def floating(self, width, depth=0):
        count = self.random.choice([0, 1, 1, 2, 2, 2, 2, 3])
        if not count:
            return super().floating(width)
        opcodes = [name for name in (UNARY, BINARY, TERNARY)[count - 1] if width < 64 or name not in NARROW_ONLY]
        opcode, operands = self.random.choice(opcodes), [self.operand(width, depth) for _ in range(count)]
        if opcode == ".Pow":  # Folding follows C and the simulator a GPU, which disagree where y * log2(x) is NaN.
            operands[0] = self.emit(".NClamp", f"%f{width}", operands[0], self.number(2, width), self.number(99, width))
        return self.emit(opcode, f"%f{width}", *operands)
