"""Valid modules that grow along one axis each, for scaling.py and the tests of the limits.

Each function takes a count of the thing that it is named for. `%in` reads a value that no pass can know.
"""

import vtn

_START = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint {stage} %main "main" {interface}
{modes}
{annotations}
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%Data = OpTypeStruct %uint
%data_pointer = OpTypePointer StorageBuffer %Data
%word_pointer = OpTypePointer StorageBuffer %uint
%local = OpTypePointer Function %uint
%data = OpVariable %data_pointer StorageBuffer
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%seven = OpConstant %uint 7
"""
_MAIN = """
%main = OpFunction %void None %procedure
%entry = OpLabel
{variables}
%word = OpAccessChain %word_pointer %data %zero
%in = OpLoad %uint %word
%odd = OpIEqual %bool %in %one
%v0 = OpCopyObject %uint %in
OpBranch %b0
%b0 = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


def each(count, lines):
    """`lines` for each `i` below `count`. `j` is the next number."""
    return "".join(lines.format(i=i, j=i + 1) + "\n" for i in range(count))


def module(body="", *, annotations="", declarations="", variables="", functions="", interface=""):
    stage, modes = ("Vertex", "") if interface else ("GLCompute", "OpExecutionMode %main LocalSize 1 1 1")
    start = _START.format(stage=stage, interface=interface, modes=modes, annotations=annotations)
    return vtn.assemble(
        "; Version: 1.3" + start + declarations + _MAIN.format(variables=variables, body=body) + functions
    )


def instructions(count):
    step = """%a{i} = OpIMul %uint %v{i} %in
        %c{i} = OpConvertUToF %float %a{i}
        %d{i} = OpCompositeConstruct %vec4 %c{i} %c{i} %c{i} %c{i}
        %e{i} = OpFMul %vec4 %d{i} %d{i}
        %f{i} = OpFAdd %vec4 %e{i} %d{i}
        %g{i} = OpCompositeExtract %float %f{i} 2
        %h{i} = OpBitcast %uint %g{i}
        %k{i} = OpIAdd %uint %h{i} %zero
        %v{j} = OpBitwiseXor %uint %k{i} %v{i}
        OpStore %word %v{j}"""
    return module(each(count // 10, step))


def blocks(count):
    diamond = """%c{i} = OpULessThan %bool %v{i} %seven
        OpSelectionMerge %b{j} None
        OpBranchConditional %c{i} %t{i} %e{i}
        %t{i} = OpLabel
        %x{i} = OpIMul %uint %v{i} %in
        OpBranch %b{j}
        %e{i} = OpLabel
        %y{i} = OpIAdd %uint %v{i} %one
        OpBranch %b{j}
        %b{j} = OpLabel
        %v{j} = OpPhi %uint %x{i} %t{i} %y{i} %e{i}"""
    return module(each(count // 3, diamond) + f"OpStore %word %v{count // 3}")


def decided_branches(count):
    """A rule decides each condition, but only once the branch before it is gone."""
    link = """%d{i} = OpISub %uint %v{i} %in
        %c{i} = OpIEqual %bool %d{i} %zero
        OpSelectionMerge %b{j} None
        OpBranchConditional %c{i} %b{j} %e{i}
        %e{i} = OpLabel
        %y{i} = OpLoad %uint %word
        OpBranch %b{j}
        %b{j} = OpLabel
        %v{j} = OpPhi %uint %v{i} %b{i} %y{i} %e{i}"""
    return module(each(count, link) + f"%last = OpIAdd %uint %v{count} %one\nOpStore %word %last")


def loops(count):
    loop = """OpBranch %h{i}
        %h{i} = OpLabel
        %p{i} = OpPhi %uint %v{i} %b{i} %v{j} %h{i}
        %v{j} = OpIAdd %uint %p{i} %one
        %c{i} = OpULessThan %bool %v{j} %in
        OpLoopMerge %b{j} %h{i} None
        OpBranchConditional %c{i} %h{i} %b{j}
        %b{j} = OpLabel"""
    return module(each(count, loop) + f"OpStore %word %v{count}")


def _in_loop(header, body, after):
    return f"""OpBranch %head
        %head = OpLabel
        {header}
        OpLoopMerge %done %again None
        OpBranch %l0
        %l0 = OpLabel
        {body}
        OpBranch %again
        %again = OpLabel
        %flag = OpLoad %uint %word
        %more = OpINotEqual %bool %flag %zero
        OpBranchConditional %more %head %done
        %done = OpLabel
        {after}"""


def phis(count):
    """Each takes the next one's value as the loop repeats."""
    header = each(count, "%p{i} = OpPhi %uint %in %b0 %p{j} %again")
    return module(_in_loop(header, f"%p{count} = OpIAdd %uint %p0 %one", "OpStore %word %p0"))


def exits(count):
    """Breaks, continues and returns from one loop."""
    steps = """%r{i} = OpLoad %uint %word
        %c{i} = OpIEqual %bool %r{i} %seven
        %x{i} = OpIMul %uint %r{i} %in
        OpStore %x %x{i}
        OpSelectionMerge %l{j} None
        OpBranchConditional %c{i} %t{i} %l{j}
        %t{i} = OpLabel
        {leave}
        %l{j} = OpLabel
    """
    ways = "OpBranch %done", "OpBranch %again", "OpReturn"
    body = "".join(steps.format(i=i, j=i + 1, leave=ways[i % 3]) for i in range(count))
    after = "%last = OpLoad %uint %x\nOpStore %word %last"
    return module(_in_loop("", body, after), variables="%x = OpVariable %local Function")


def local_variables(count):
    body = each(count, "%r{i} = OpLoad %uint %x{i}\n%s{i} = OpIAdd %uint %r{i} %in\nOpStore %x{j} %s{i}")
    after = f"%last = OpLoad %uint %x{count}\nOpStore %word %last"
    variables = each(count + 1, "%x{i} = OpVariable %local Function %one")
    return module(_in_loop("", body, after + each(count, "\n%k{i} = OpLoad %uint %x{i}")), variables=variables)


_FUNCTION = """%f{i} = OpFunction %uint None %unary
    %p{i} = OpFunctionParameter %uint
    %l{i} = OpLabel
    %r{i} = {work}
    %s{i} = OpIMul %uint %r{i} %p{i}
    OpReturnValue %s{i}
    OpFunctionEnd
"""


def _calling(body, works):
    functions = "".join(_FUNCTION.format(i=i, work=work.format(i=i, j=i + 1)) for i, work in enumerate(works))
    return module(body, declarations="%unary = OpTypeFunction %uint %uint", functions=functions)


def functions(count):
    body = each(count, "%v{j} = OpFunctionCall %uint %f{i} %v{i}") + f"OpStore %word %v{count}"
    return _calling(body, ["OpIAdd %uint %p{i} %one"] * count)


def call_depth(count, calls=1):
    """Each function calls the next, `calls` times."""
    work = each(calls - 1, "OpFunctionCall %uint %f{{j}} %p{{i}}\n%q{i}_{{i}} = ").replace("= \n", "= ")
    works = [work + "OpFunctionCall %uint %f{j} %p{i}"] * (count - 1) + ["OpIAdd %uint %p{i} %one"]
    return _calling("%last = OpFunctionCall %uint %f0 %in\nOpStore %word %last", works)


def types(count):
    """Each has a variable in shared memory."""
    declarations = """%n{i} = OpConstant %uint {j}
        %A{i} = OpTypeArray %uint %n{i}
        %S{i} = OpTypeStruct %vec4 %uint
        %P{i} = OpTypePointer Workgroup %S{i}
        %g{i} = OpVariable %P{i} Workgroup"""
    return module(
        each(count, "%a{i} = OpAccessChain %shared %g{i} %one\nOpStore %a{i} %in"),
        annotations=each(count, 'OpName %S{i} "Same"') + each(count, 'OpName %g{i} "same"'),
        declarations="%shared = OpTypePointer Workgroup %uint\n" + each(count, declarations),
    )


def decorations(count):
    """On the members of one block, on buffers and on outputs."""
    annotations = """OpMemberDecorate %Wide {i} Offset {j}00
        OpMemberDecorate %Wide {i} NonWritable
        OpDecorate %g{i} DescriptorSet 1
        OpDecorate %g{i} Binding {i}
        OpDecorate %o{i} Location {i}
        OpDecorate %o{i} Invariant
        OpDecorate %y{i} NoContraction"""
    declarations = f"""%Wide = OpTypeStruct {"%uint " * (count // 7)}
        %wide_pointer = OpTypePointer StorageBuffer %Wide
        %output = OpTypePointer Output %float
    """
    step = """%a{i} = OpAccessChain %word_pointer %g{i} %zero
        %r{i} = OpLoad %uint %a{i}
        %x{i} = OpConvertUToF %float %r{i}
        %y{i} = OpFMul %float %x{i} %x{i}
        OpStore %o{i} %y{i}"""
    variables = "%g{i} = OpVariable %wide_pointer StorageBuffer\n%o{i} = OpVariable %output Output"
    return module(
        each(count // 7, step),
        annotations="OpDecorate %Wide Block\n" + each(count // 7, annotations),
        declarations=declarations + each(count // 7, variables),
        interface=each(count // 7, "%o{i}").replace("\n", " "),
    )


def constants(count):
    """One table."""
    declarations = f"""%length = OpConstant %uint {count}
        %Table = OpTypeArray %uint %length
        %table_pointer = OpTypePointer Function %Table
        {each(count, "%k{i} = OpConstant %uint {j}9")}
        %values = OpConstantComposite %Table {" ".join(f"%k{i}" for i in range(count))}"""
    body = "%at = OpAccessChain %local %table %in\n%r = OpLoad %uint %at\nOpStore %word %r"
    return module(body, declarations=declarations, variables="%table = OpVariable %table_pointer Function %values")


def cases(count):
    """Every third falls through."""
    case = "%c{i} = OpLabel\n%x{i} = OpIAdd %uint %in %k{i}\nOpStore %word %x{i}\nOpBranch {to}\n"
    falls = [i % 3 == 0 and i + 1 < count for i in range(count)]
    body = f"""OpSelectionMerge %done None
        OpSwitch %in %other {" ".join(f"{i} %c{i}" for i in range(count))}
        {"".join(case.format(i=i, to=f"%c{i + 1}" if falls[i] else "%done") for i in range(count))}
        %other = OpLabel
        OpBranch %done
        %done = OpLabel
        %r = OpPhi %uint %in %other {" ".join(f"%x{i} %c{i}" for i in range(count) if not falls[i])}
        %s = OpIMul %uint %r %seven
        OpStore %word %s"""
    return module(body, declarations=each(count, "%k{i} = OpConstant %uint {j}9"))


def depth(count):
    """Ifs, loops and switches in turn, one inside the other. The innermost returns."""
    starts = [
        "OpSelectionMerge %m{i} None\nOpBranchConditional %c{i} %b{j} %m{i}",
        "OpBranch %h{i}\n%h{i} = OpLabel\nOpLoopMerge %m{i} %k{i} None\nOpBranch %b{j}",
        "OpSelectionMerge %m{i} None\nOpSwitch %r{i} %m{i} 1 %b{j}",
    ]
    again = "OpBranch %k{i}\n%k{i} = OpLabel\nOpBranchConditional %c{i} %h{i} %m{i}"
    read = "%r{i} = OpLoad %uint %word\n%c{i} = OpULessThan %bool %r{i} %seven\nOpStore %x %r{i}\n"
    inwards = [f"{read}{starts[i % 3]}\n%b{{j}} = OpLabel\n".format(i=i, j=i + 1) for i in range(count - 1)]
    middle = """OpSelectionMerge %stay None
        OpBranchConditional %odd %out %stay
        %out = OpLabel
        OpStore %word %seven
        OpReturn
        %stay = OpLabel
    """
    outwards = [
        f"{again if i % 3 == 1 else 'OpBranch %m{i}'}\n%m{{i}} = OpLabel\n".format(i=i) for i in range(count - 1)
    ]
    body = "".join([*inwards, middle, *reversed(outwards), "%last = OpLoad %uint %x\nOpStore %word %last"])
    return module(body, variables="%x = OpVariable %local Function")


def type_depth(count):
    """Structs, one inside the other, that are copied whole and reached into."""
    declarations = "%S0 = OpTypeStruct %uint\n" + each(count - 1, "%S{j} = OpTypeStruct %S{i} %uint")
    declarations += f"%P = OpTypePointer Workgroup %S{count - 1}\n%Q = OpTypePointer Function %S{count - 1}\n"
    body = f"""%whole = OpLoad %S{count - 1} %g
        OpStore %x %whole
        %at = OpAccessChain %local %x {"%zero " * count}
        OpStore %at %in
        OpCopyMemory %g %x"""
    declarations += "%g = OpVariable %P Workgroup"
    return module(body, declarations=declarations, variables="%x = OpVariable %Q Function")


def kernel_loops(count, nested=False, side_entry=False):
    """A kernel declares no loops, so the translator has to find them."""
    start = "OpBranch %h{i}\n%h{i} = OpLabel\n%r{i} = OpLoad %uint %word\n%c{i} = OpULessThan %bool %r{i} %in\n"
    end = "OpStore %word %in\nOpBranchConditional %c{i} %h{i} %m{i}\n%m{i} = OpLabel\n"
    body = each(count, start if nested else start + end)
    body += "".join(end.format(i=i) for i in reversed(range(count))) if nested else ""
    if side_entry:
        body = f"%odd = OpIEqual %bool %in %in\nOpBranchConditional %odd %m1 %front\n%front = OpLabel\n{body}"
    return vtn.assemble(f"""
        OpCapability Kernel
        OpCapability Addresses
        OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %main "loops"
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %pointer = OpTypePointer CrossWorkgroup %uint
        %kernel = OpTypeFunction %void %pointer %uint
        %main = OpFunction %void None %kernel
        %word = OpFunctionParameter %pointer
        %in = OpFunctionParameter %uint
        %entry = OpLabel
        {body}
        OpReturn
        OpFunctionEnd""")


def kernel_depth(count):
    return kernel_loops(count, nested=True)
