"""Expands the short form of SPIR-V assembly that cases are written in. Plain assembly passes through.

    Main Fragment       starts the entry point "main", which runs to the end of the file. The model is GLCompute unless
                        given. The Shader or Kernel capability, a memory model and the required modes come with it
    %x = Read %v2float  the next words of the input: the buffer at binding 0, or a kernel's first argument
    Write %x %y         to the next words of the output, at binding 1. A boolean is 0 or 1, and a small type widened

An id that is used and not defined is declared from its name, as spirv-dis spells it: %v4float, %mat2v3float, %uint_3,
%float_n0_5, %true, %_arr_float_uint_2, %_ptr_Function_int, and %_fn_void_int for a function type.
Capabilities, modes, names and decorations may stand anywhere.
"""

import re
from itertools import count

SCALARS = {"void": "Void", "bool": "Bool", "half": "Float 16", "float": "Float 32", "double": "Float 64"}
for _name, _bits in {"char": 8, "short": 16, "int": 32, "long": 64}.items():
    SCALARS |= {_name: f"Int {_bits} 1", "u" + _name: f"Int {_bits} 0"}
CAPABILITIES = {"Float 16": "Float16", "Float 64": "Float64", "Int 8": "Int8", "Int 16": "Int16", "Int 64": "Int64"}
SECTIONS = [
    *("Capability", "Extension", "ExtInstImport", "MemoryModel", "EntryPoint", "ExecutionMode.*", "String|Source.*"),
    *("(Member)?Name", "ModuleProcessed", ".*Decorat.*", ".*"),
]
REQUIRED_MODES = {"GLCompute": ("LocalSize", "LocalSize 1 1 1"), "Fragment": ("Origin", "OriginUpperLeft")}
BUFFERS = """OpDecorate %words ArrayStride 4
OpDecorate %Words Block
OpMemberDecorate %Words 0 Offset 0
%words = OpTypeRuntimeArray %uint
%Words = OpTypeStruct %words
%input = OpVariable %_ptr_StorageBuffer_Words StorageBuffer
%output = OpVariable %_ptr_StorageBuffer_Words StorageBuffer
OpDecorate %input DescriptorSet 0
OpDecorate %input Binding 0
OpDecorate %output DescriptorSet 0
OpDecorate %output Binding 1"""


def _declaration(name):
    if name in SCALARS:
        return f"OpType{SCALARS[name]}"
    if name in ("true", "false"):
        return f"OpConstant{name.title()} %bool"
    if name in ("glsl", "cl"):
        return f'OpExtInstImport "{"GLSL.std.450" if name == "glsl" else "OpenCL.std"}"'
    for pattern, text in {
        r"_ptr_([A-Za-z]+)_(.+)": r"OpTypePointer \1 %\2",
        r"_arr_(.+)_(uint_\d+)": r"OpTypeArray %\1 %\2",
        r"v(\d+)([a-z]+)": r"OpTypeVector %\2 \1",
        r"mat(\d)(v\d[a-z]+)": r"OpTypeMatrix %\2 \1",
    }.items():
        if found := re.fullmatch(pattern, name):
            return found.expand(text)
    if name.startswith("_fn_"):
        return "OpTypeFunction" + name[3:].replace("_", " %")
    type_, _, value = name.partition("_")
    assert type_ in SCALARS, f"%{name} is not defined"
    return f"OpConstant %{type_} {value.replace('n', '-').replace('_', '.')}"


class _Words:
    """Expands Read and Write."""

    def __init__(self, source, kernel):
        self.types = dict(re.findall(r"(%\w+) = (?:Op\w+|Read) %(\w+)", source))
        self.kernel, self.lines, self.numbers = kernel, [], count()
        self.places = {"%input": count(), "%output": count()}

    def emit(self, text):
        name = f"%_{next(self.numbers)}"
        self.lines.append(f"{name} = {text}")
        return name

    def pointer(self, buffer):
        place = f"%uint_{next(self.places[buffer])}"
        if self.kernel:
            return self.emit(f"OpPtrAccessChain %_ptr_CrossWorkgroup_uint {buffer} {place}")
        return self.emit(f"OpAccessChain %_ptr_StorageBuffer_uint {buffer} %uint_0 {place}")

    def read(self, type_):
        if vector := re.fullmatch(r"v(\d+)(\w+)", type_):
            parts = [self.read(vector[2]) for _ in range(int(vector[1]))]
            return self.emit(f"OpCompositeConstruct %{type_} {' '.join(parts)}")
        if type_ == "uint":
            return self.emit(f"OpLoad %uint {self.pointer('%input')}")
        if type_ == "bool":
            return self.emit(f"OpINotEqual %bool {self.read('uint')} %uint_0")
        if type_ == "half":
            return self.emit(f"OpFConvert %half {self.read('float')}")
        if type_.endswith(("char", "short")):
            return self.emit(f"OpSConvert %{type_} {self.read('uint')}")
        return self.emit(f"OpBitcast %{type_} {self.read('uint' if type_ in ('int', 'float') else 'v2uint')}")

    def write(self, value, type_):
        if vector := re.fullmatch(r"v(\d+)(\w+)", type_):
            for index in range(int(vector[1])):
                self.write(self.emit(f"OpCompositeExtract %{vector[2]} {value} {index}"), vector[2])
        elif type_ == "uint":
            self.lines.append(f"OpStore {self.pointer('%output')} {value}")
        elif type_ == "bool":
            self.write(self.emit(f"OpSelect %uint {value} %uint_1 %uint_0"), "uint")
        elif type_ == "half":
            self.write(self.emit(f"OpFConvert %float {value}"), "float")
        elif type_.endswith(("char", "short")):
            self.write(self.emit(f"Op{'U' if type_[0] == 'u' else 'S'}Convert %uint {value}"), "uint")
        else:
            words = "uint" if type_ in ("int", "float") else "v2uint"
            self.write(self.emit(f"OpBitcast %{words} {value}"), words)

    def add(self, line):
        if found := re.fullmatch(r"(%\w+) = Read %(\w+)", line):
            name = self.read(found[2])
            self.lines[-1] = self.lines[-1].replace(name, found[1], 1)
        elif line.startswith("Write "):
            for value in line.split()[1:]:
                self.write(value, self.types.get(value) or value[1:].split("_")[0])
        else:
            self.lines.append(line)


def _main(model, source):
    start, parameters = ["%main = OpFunction %void None %_fn_void"], ["%input", "%output"]
    if model == "Kernel" and re.search("Read |Write ", source):
        start = ["%main = OpFunction %void None %Main"]
        start += [f"{name} = OpFunctionParameter %_ptr_CrossWorkgroup_uint" for name in parameters]
    return [*start, "%entry = OpLabel"]


def _preamble(model, source, version):
    kernel = model == "Kernel"
    yield from ["OpCapability Kernel", "OpCapability Addresses"] if kernel else ["OpCapability Shader"]
    if "OpMemoryModel" not in source:
        yield f"OpMemoryModel {'Physical32 OpenCL' if kernel else 'Logical GLSL450'}"
    if re.search("Read |Write ", source):
        words = "%_ptr_CrossWorkgroup_uint"
        yield from [f"%Main = OpTypeFunction %void {words} {words}"] if kernel else BUFFERS.splitlines()
        source += "" if kernel else BUFFERS
    if model:
        listed = "Input|Output" if version < "1.4" else r"(?!Function)\w"
        variables = re.findall(rf"(%\w+) = OpVariable \S+ (?:{listed})", source)
        yield f'OpEntryPoint {model} %main "main" {" ".join(variables)}'
    if model in REQUIRED_MODES and REQUIRED_MODES[model][0] not in source:
        yield f"OpExecutionMode %main {REQUIRED_MODES[model][1]}"


def _with_declarations(lines):
    defined = {found[1] for line in lines if (found := re.match(r"%(\w+) =", line))}
    declarations, functions = [], []

    def declare_those_of(line):
        for name in re.findall(r"%(\w+)", re.sub(r'".*"', "", line)):
            if name not in defined:
                defined.add(name)
                text = _declaration(name)
                declare_those_of(text)
                declarations.append(f"%{name} = {text}")
                declarations.extend(f"OpCapability {c}" for type_, c in CAPABILITIES.items() if "Type" + type_ in text)

    for line in lines:
        declare_those_of(line)
        (functions if functions or "= OpFunction " in line else declarations).append(line)
    return declarations + functions


def _section(line):
    opcode = re.match(r"(?:%\w+ = )?(?:Op)?(\S*)", line)[1]
    return next(index for index, pattern in enumerate(SECTIONS) if re.fullmatch(pattern, opcode))


def expand(source, version):
    lines = [line.strip() for line in source.splitlines() if line.strip() and not line.lstrip().startswith(";")]
    source = "\n".join(lines)
    main = re.search(r"^Main\b ?(\w*)", source, re.MULTILINE)
    model = main and (main[1] or "GLCompute")
    words = _Words(source, model == "Kernel")
    for line in [*_preamble(model, source, version), *lines, *["OpReturn", "OpFunctionEnd"] * bool(main)]:
        for each in _main(model, source) if main and line == main[0] else [line]:
            words.add(each)
    return "\n".join(sorted(_with_declarations(words.lines), key=_section))
