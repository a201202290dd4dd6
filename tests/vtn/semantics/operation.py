"""Runs one SPIR-V instruction on NumPy arrays, an invocation a row.

An array's type is the operand's: shape (n,) is a scalar, (n, k) a vector and (n, columns, rows) a matrix.
"""

import numpy as np

import drivers
import nir
import vtn

HEADER = """
OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %group
OpExecutionMode %main LocalSize 1 1 1
"""
STRICT = [f"OpExecutionMode %main SignedZeroInfNanPreserve {bits}" for bits in (16, 32, 64)]


class Module:
    def __init__(self):
        self.decorations = ["OpDecorate %group BuiltIn WorkgroupId"]
        self.declared, self.code, self.buffers = {}, [], {}
        self.word = self.type(np.dtype("u4"))
        self.declare(f"OpTypePointer Input {self.type(np.dtype('u4'), (3,))}", "%group_pointer")
        self.declare("OpVariable %group_pointer Input", "%group")
        self.row = self.emit(f"OpCompositeExtract {self.word} {self.emit('OpLoad %u4_3 %group')} 0")

    def declare(self, text, name=None):
        return self.declared.setdefault((text, name), name or f"%d{len(self.declared)}")

    def emit(self, text):
        self.code.append(f"%v{len(self.code)} = {text}")
        return f"%v{len(self.code) - 1}"

    def type(self, dtype, shape=()):
        name = "%" + "_".join([dtype.str[1:], *map(str, shape)])
        if shape:
            return self.declare(
                f"OpType{['Vector', 'Matrix'][len(shape) - 1]} {self.type(dtype, shape[1:])} {shape[0]}", name
            )
        bits = 8 * dtype.itemsize
        return self.declare(
            {"b": "OpTypeBool", "f": f"OpTypeFloat {bits}"}.get(
                dtype.kind, f"OpTypeInt {bits} {int(dtype.kind == 'i')}"
            ),
            name,
        )

    def constant(self, value):
        type_ = self.type(value.dtype, value.shape)
        if value.shape:
            return self.declare(f"OpConstantComposite {type_} {' '.join(map(self.constant, value))}")
        if value.dtype == bool:
            return self.declare(f"OpConstant{bool(value)} {type_}")
        words = np.frombuffer(
            (value.astype("i4") if value.dtype.kind == "i" and value.itemsize < 4 else value).tobytes().ljust(4, b"\0"),
            "u4",
        )
        return self.declare(f"OpConstant {type_} " + " ".join(f"!{word}" for word in words))

    def bind(self, array, row):
        """A pointer to a row of the array."""
        number, type_ = len(self.buffers), self.type(array.dtype, array.shape[1:])
        self.buffers[number] = array
        rows = self.declare(f"OpTypeRuntimeArray {type_}", f"%rows{number}")
        block = self.declare(f"OpTypeStruct {rows}", f"%block{number}")
        variable = self.declare(f"OpVariable {self.declare(f'OpTypePointer StorageBuffer {block}')} StorageBuffer")
        self.decorations += [
            f"OpDecorate {rows} ArrayStride {array.strides[0]}",
            f"OpDecorate {block} Block OpMemberDecorate {block} 0 Offset 0",
            f"OpDecorate {variable} DescriptorSet 0 OpDecorate {variable} Binding {number}",
            f"OpMemberDecorate {block} 0 MatrixStride {array.strides[1]}" if array.ndim == 3 else "",
        ]
        pointer = self.declare(f"OpTypePointer StorageBuffer {type_}")
        return self.emit(f"OpAccessChain {pointer} {variable} {self.constant(np.uint32(0))} {row}")

    def load(self, array):
        stored = np.array(array, "u4" if array.dtype == bool else array.dtype, order="C")
        value = self.emit(f"OpLoad {self.type(stored.dtype, stored.shape[1:])} {self.bind(stored, self.row)}")
        if array.dtype != bool:
            return value
        zero = self.constant(np.zeros_like(stored[0]))
        return self.emit(f"OpINotEqual {self.type(array.dtype, array.shape[1:])} {value} {zero}")

    def store(self, array, value, is_boolean, row):
        if is_boolean:
            one, zero = self.constant(np.ones_like(array[0])), self.constant(np.zeros_like(array[0]))
            value = self.emit(f"OpSelect {self.type(array.dtype, array.shape[1:])} {value} {one} {zero}")
        self.code.append(f"OpStore {self.bind(array, row)} {value}")

    def words(self):
        declarations = [f"{name} = {text}" for (text, _), name in self.declared.items()]
        main = "%void = OpTypeVoid %entry = OpTypeFunction %void %main = OpFunction %void None %entry %start = OpLabel"
        lines = [HEADER, *STRICT, *self.decorations, *declarations, main, *self.code, "OpReturn OpFunctionEnd"]
        return vtn.assemble("\n".join(lines), "1.3")


def outcomes(opcode, operands, like, specialised_rows=()):
    """For each way to run the instruction: its name, the rows that it ran, and arrays like those of `like`.

    An opcode that starts with a dot is of GLSL.std.450. Several results are the members of a struct.
    `specialised_rows` are also computed by OpSpecConstantOp.
    """
    module = Module()
    types = [module.type(array.dtype, array.shape[1:]) for array in like]
    type_ = types[0] if len(like) == 1 else module.declare(f"OpTypeStruct {' '.join(types)}")
    head = f"OpExtInst {type_} %glsl {opcode[1:]}" if opcode[0] == "." else f"Op{opcode} {type_}"
    value = module.emit(f"{head} {' '.join(map(module.load, operands))}")
    module.decorations.append(f"OpDecorate {value} NoContraction")
    results = [np.zeros(array.shape, "u4" if array.dtype == bool else array.dtype) for array in like]
    for index, result in enumerate(results):
        part = value if len(like) == 1 else module.emit(f"OpCompositeExtract {types[index]} {value} {index}")
        module.store(result, part, like[index].dtype == bool, module.row)
    folded = np.zeros_like(results[0])
    for row in specialised_rows:
        constants = " ".join(module.constant(operand[row]) for operand in operands)
        value = module.declare(f"OpSpecConstantOp {type_} {opcode} {constants}")
        module.store(folded, value, like[0].dtype == bool, module.constant(np.uint32(row)))

    shader = vtn.spirv_to_nir(module.words())
    for name in ("as translated", "optimised"):
        drivers.Simulator().load(shader).dispatch(len(like[0]), module.buffers)
        yield name, slice(None), results
        for result in results:
            result[...] = 1
        nir.optimize(shader)
    if len(specialised_rows):
        yield "as a specialisation constant", specialised_rows, [folded]
