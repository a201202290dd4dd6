"""NIR text: what is printed parses back whole, and any other text gives a shader or a ParseError."""

import contextlib
import pickle
import random
import re
import shlex
from pathlib import Path

import pytest

import nir
import vtn
from nir import types
from nir.builder import B32, BOOL, Builder, handle_of, shape
from nir.enums import VAR_FIELDS, Base, Info, Jump, MatrixUse, Mode, Scope, VarField
from nir.generated import op
from nir.tables import fields
from nir.tables.intrinsics import INTRINSICS
from nir.tables.opcodes import ALU_OPS
from nir.text import spelling

FILES = Path(__file__).with_name("text")
EVERYTHING = (FILES / "everything.nir").read_text()
BY_HAND = (FILES / "by_hand.nir").read_text()

NAMES = [
    *b"a a a#1 #0 # %1 0 .x a.b @x $ b0 impl decl_function decl_var block none null ssbo image mediump coopmat".split(),
    *b"vec4 float sampler mat4x16a0B uimage2D void true } { // ; ( a[2] a-b".split(),
    *b"in[*].x none[*] impl[*].x decl_function[*].x [*] [*].x a[* impl.x".split(),
    *[b"", b"", b" ", b"two words", b'"', b'"a"', b"\\", b"\\x41", b"a\nimpl b {", b"\r\t", b"\x1b[31m\x7f", b"&amp;"],
    *["größe 名前\u202e".encode(), b"\xff\xc3", b"x = @y shader_in z (VARYING_SLOT_POS", b"long" * 2000],
]

# What the comparison reads of each kind of view, beside what every instruction has.
PROPERTIES = {
    nir.Alu: ["fp"],
    nir.Const: ["values"],
    nir.Deref: ["mode", "type", "member", "ptr_stride", "align_mul", "align_offset", "variable", "in_bounds"],
    nir.Intrinsic: ["fp", "indices", "callee"],
    nir.Tex: ["named", "flags", "dim", "dest_type", "component", "gather_offsets"],
    nir.Phi: ["incoming"],
    nir.Call: ["callee"],
}


def facts(shader):
    """Everything that the Python API shows, with nodes and structs numbered as they are met. It uses no text."""
    numbers, found = {}, []

    def plain(value):
        match value:
            case nir.Instr() | nir.Variable() | nir.Function() | nir.Block():
                return type(value).__name__, numbers.setdefault(value, len(numbers))
            case nir.Struct():
                if value not in numbers:
                    numbers[value] = len(numbers)
                    found.append((value.name, value.block, value.packed, plain(value.members)))
                return "struct", numbers[value]
            case nir.Array():
                return plain(value.element), value.length, value.stride
            case nir.Src():
                return plain(value.value), value.swizzle
            case dict():
                return plain(list(value.items()))
            case list() | tuple():
                return [plain(item) for item in value]
        return value

    def declare(variables):
        found.extend(plain([part, part.fields]) for variable in variables for part in [variable, *variable.members])

    found.append(shader.info)
    declare(shader.variables)
    for function in shader.functions:
        found.append(plain([function, function.name, function.flags, function.params]))
        declare(function.locals)
        pending = function.body[::-1]
        while pending:
            match node := pending.pop():
                case nir.If():
                    found.append(plain(["if", node.src, node.control, len(node.then_body), len(node.else_body)]))
                    pending += (node.then_body + node.else_body)[::-1]
                case nir.Loop():
                    found.append(["loop", node.control, len(node.body)])
                    pending += node.body[::-1]
                case _:
                    found.append(plain(node))
                    for instr in node.instrs():
                        own = [getattr(instr, name) for name in PROPERTIES.get(type(instr), [])]
                        common = [instr.op, instr.bit_size, instr.num_components, instr.srcs, instr.location]
                        found.append(plain([instr, *common, *own]))
    return found


def assert_round_trip(shader):
    text = nir.to_text(shader, locations=True)
    assert re.fullmatch(r"[ -~\n]*", text)
    parsed = nir.parse(text)
    assert nir.to_text(parsed, locations=True) == text
    for theirs, ours in zip(facts(shader), facts(parsed), strict=True):
        assert theirs == ours


def enter_main(b):
    b.enter_function(b.start_function(b.string(b"main"), 1, 0))


def random_word(b, rng, format_):
    match format_.style:
        case "enum":
            return rng.choice(list(format_.names))
        case "flags":
            return rng.getrandbits(len(format_.names))
        case "bool" | "wrmask":
            return 1
        case "string":
            return b.string(rng.choice(NAMES))
        case "type":
            return random_type(b, rng)
        case "alu_op":
            return rng.randrange(len(ALU_OPS))
    return rng.choice([0, 1, 3, rng.getrandbits(32)])


def random_type(b, rng, depth=3):
    base, size = rng.randrange(Base.float16_t, Base.e5m2_t + 1), lambda: rng.randint(2, 4)
    match rng.randrange(7 if depth else 5):
        case 0:
            return types.vector(rng.randint(Base.bool, Base.e5m2_t), rng.choice([1, 2, 3, 4, 5, 8, 16]))
        case 1:
            stride = rng.choice([0, 2, 16, types.MAX_STRIDE])
            return types.with_layout(types.matrix(base, size(), size()), stride, rng.random() < 0.5)
        case 2:
            texel = rng.choice([Base.void, *range(Base.int8_t, Base.double + 1)])
            return types.image(rng.randint(Base.sampler, Base.image), rng.randrange(9), rng.random() < 0.5, texel)
        case 3:
            return rng.choice([types.VOID, types.SAMPLER, types.ATOMIC_UINT])
        case 4:
            return b.coopmat_type(types.vector(base, 1), rng.randrange(7), size(), size(), rng.randrange(3))
        case 5:
            return b.array_type(random_type(b, rng, depth - 1), rng.choice([0, 1, 2**32 - 1]), rng.choice([0, 16]))
    members = [
        (b.string(rng.choice(NAMES)), random_type(b, rng, depth - 1), rng.choice([0, 8, types.NO_OFFSET]))
        for _ in range(rng.randrange(4))
    ]
    made = b.start_struct_type(b.string(rng.choice(NAMES)), len(members), rng.randrange(4))
    for member in members:
        b.member(*member)
    return made


# Round trips


def test_stored_text_prints_as_it_is():
    """everything.nir stands for text that users have stored: add to it, and change nothing but notes."""
    assert str(nir.parse(EVERYTHING)) == EVERYTHING


def test_notes_as_the_first_release_placed_them():
    stored = re.sub(r"(%\d+) (\([^()]*\))(\.[a-z]+)", r"\1\3 \2", re.sub(r"  // &.*", "", EVERYTHING))
    assert "%1.xxx (0x7fc12345)" in stored and str(nir.parse(stored)) == EVERYTHING


def test_origins_last_until_the_position_changes():
    lines = ['// from: "one"', "%a = undefined", '// loc: "f":1', "%b = ineg %a", '// from: "two"', "%c = ineg %b"]
    shader = nir.parse("\n".join(["impl main {", *lines, "}"]))
    text = nir.to_text(shader, locations=True)
    assert re.findall("// (?:from|loc).*", text) == ['// from: "one"', '// loc: "f":1:0', '// from: "two"']
    assert [instr.origin for instr in shader.instrs()] == ["one", None, "two"]
    assert "from" not in str(shader) and nir.to_text(nir.parse(text), locations=True) == text


@pytest.mark.parametrize("text", [EVERYTHING, BY_HAND], ids=["everything", "by_hand"])
def test_files_survive_every_pass(text):
    shader = nir.parse(text)
    assert_round_trip(shader)
    for run in nir.PASSES.values():
        copy = shader.clone()
        with contextlib.suppress(nir.Error):
            run(copy)
            shader = copy
        assert_round_trip(shader)


@pytest.mark.parametrize("seed", range(4))
def test_every_field_of_the_info_and_of_variables(seed):
    rng, b = random.Random(seed), Builder()
    for field, format_ in enumerate(fields.INFO_FIELDS.values()):
        b.set_info(field, random_word(b, rng, format_) if rng.random() < 0.7 else 0)
    b.set_info(Info.options, b.string(b"scalar=true"))  # the one field whose text the parser checks
    enter_main(b)
    for _ in range(150):
        words = [random_word(b, rng, format_) for format_ in fields.VARIABLE_FIELDS.values()]
        words[VarField.initializer] = words[VarField.members] = 0
        words[VarField.flags + 1 :] = [word * rng.randrange(2) for word in words[VarField.flags + 1 :]]
        b.start_variable(VAR_FIELDS)
        for word in words:
            b.word(word)
    assert_round_trip(b.finish())


def test_any_name_in_any_place():
    b = Builder()
    names = [b.string(name) for name in NAMES]
    functions = []
    for name in names:
        functions.append(b.start_function(name, 0, 1))
        b.word(B32)
        b.word(name)
    for name, function in zip(names, functions, strict=True):
        struct = b.start_struct_type(name, len(names))
        for member in names:
            b.member(member, types.UINT, types.NO_OFFSET)
        b.enter_function(function)
        b.set_location(name, 1, 2)
        for mode in Mode.shared, Mode.function_temp:
            pointer = b.deref_var(b.variable(name, struct, mode))
        for member in range(len(names)):
            b.deref_struct(pointer, member)
        b.start_call(functions[-1], 1)
        b.source(pointer)
    shader = b.finish()
    assert_round_trip(shader)
    parsed = nir.parse(str(shader))
    assert [variable.name.encode(errors="surrogateescape") for variable in parsed.variables] == NAMES


def test_every_alu_opcode_with_swizzles_and_flags():
    rng, b = random.Random(0), Builder()
    enter_main(b)
    for number, row in enumerate(ALU_OPS):
        for width in row.bits or [0]:
            count, b.fp = row.dest.components or rng.choice([1, 3, 16]), rng.getrandbits(7)
            srcs = []
            for src in row.srcs:
                bits, has = src.bits or width, rng.choice([1, 2, 4, 5, 16])
                values = [rng.choice([0, 1, (1 << bits) - 1, rng.getrandbits(bits)]) for _ in range(has)]
                swizzle = sum(rng.randrange(has) << 4 * i for i in range(16))
                srcs.append((b.constant(shape(bits, has), values), swizzle - (swizzle >> 63 << 64)))
            b.start_alu(number, shape(row.dest.bits or width, count), len(srcs))
            for src in srcs:
                b.swizzled(*src)
    assert_round_trip(b.finish())


@pytest.mark.parametrize("row", INTRINSICS, ids=lambda row: row.name)
def test_every_intrinsic(row):
    rng, b = random.Random(row.name), Builder()
    function = b.start_function(0, 0, 1)
    b.word(B32)
    b.word(0)
    b.enter_function(function)
    matrix = b.coopmat_type(types.UINT, Scope.subgroup, 8, 8, MatrixUse.accumulator)
    given = {
        "deref": b.deref_var(b.variable(0, types.UINT, Mode.shared)),
        "matrix": b.deref_var(b.variable(0, matrix, Mode.function_temp)),
        "function": function,
    }

    def size(operand):
        return 0 if operand.rule == "none" else shape(operand.bits or 32, operand.components or 1)

    srcs = [given.get(src.rule) or b.undef(size(src)) for src in row.srcs.values()]
    indices = [0 if name == "param_idx" else random_word(b, rng, fields.INDICES[name]) for name in row.indices]
    if row.name == "convert_alu_types":
        indices[:2] = Base.float, Base.int
    b.fp = rng.getrandbits(7)
    b.intrinsic(INTRINSICS.index(row), size(row.dest), srcs, indices)
    assert_round_trip(b.finish())


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["cross", "dxil", "naga", "opencl"])
def test_translated_modules(shared, folder):
    compared = 0
    for path in sorted((shared / "corpus" / "spvasm" / folder).rglob("*.spvasm"))[::8]:
        words = vtn.assemble(path.read_text())
        try:
            shader = vtn.spirv_to_nir(words, entry_point=vtn.entry_points(words)[0][0])
        except (vtn.Error, IndexError):
            continue
        assert_round_trip(shader)
        nir.to_ssa(shader)
        assert_round_trip(shader)
        compared += 1
    assert compared >= 5


def test_every_set_of_float_flags():
    b = Builder()
    enter_main(b)
    for b.fp in range(128):
        b.alu2(op.fdiv, b.imm(1), b.imm(2))
    shader = nir.parse(str(b.finish()))
    assert [instr.fp for instr in shader.instrs() if instr.op == "fdiv"] == list(range(128))


def test_words_before_a_variables_type_have_one_meaning():
    tables = [fields.VAR_FLAGS, fields.MODE, fields.INTERP, fields.ACCESS, fields.IMAGE_FORMAT]
    words = [name for table in tables for name in table.names.values()]
    assert len(set(words)) == len(words)
    assert not set(words) & spelling.BUILT_IN_TYPES.keys()


def test_text_does_not_depend_on_handles():
    def build(backwards):
        b = Builder()
        variable = b.variable(0, types.UINT, Mode.shared)
        function = b.start_function(0, 1, 0)
        for value in [3, 2, 1] if backwards else [1, 2, 3]:
            b.set_cursor(function + 1 if backwards else function + 2, before=not backwards)
            b.store_deref(b.deref_var(variable), b.constant(B32, [value], False))
        return str(b.finish())

    assert build(True) == build(False)


def test_locations_print_only_on_request():
    text = 'impl main {\n// loc: "a b.hlsl":3:4\n@demote\n@demote\n// loc: none\n@terminate\n}'
    shader = nir.parse(text)
    assert [instr.location for instr in shader.instrs()] == [("a b.hlsl", 3, 4)] * 2 + [None]
    assert str(shader) == str(nir.parse(re.sub("//.*", "", text)))
    assert nir.to_text(shader, locations=True).count("// loc:") == 2


# Text by hand


def test_what_is_left_out_gets_its_usual_value():
    shader = nir.parse(BY_HAND)
    assert (shader.stage, shader.workgroup_size, shader.entrypoint.name) == ("compute", (1, 1, 1), "main")
    assert shader.variables[1].initializer == ((0x3F800000, 0), (0xBF000000, 0x7F800000))
    found = {instr.op: instr for instr in shader.instrs()}
    assert found["fmul"].operands[0].floats == (0.5, -2000)
    assert (found["fmul"].num_components, found["fmul"].srcs[1].swizzle, found["fmul"].fp) == (2, (0, 0), 56)
    assert found["store_deref"].indices["wrmask"] == 3
    assert found["deref_array"].index.values == (3,)
    assert found["isub"].operands[1].values == (0xFFFFFFFF,)
    assert [(block.index, value.op) for block, value in found["phi"].incoming.items()] == [
        (0, "load_const"),
        (4, "isub"),
    ]
    assert shader.entrypoint.body[1].control == {"unroll"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("    ", "\t").replace("\n", "  \n\n").strip(),
        lambda text: text.replace("    ", "\xa0" * 4),
        lambda text: text.replace(r"\xc3\xb6\xc3\x9fe\x20", "öße "),
    ],
)
def test_text_as_people_save_it(save):
    assert str(nir.parse(save(EVERYTHING))) == EVERYTHING


@pytest.mark.parametrize("case", (FILES / "errors.txt").read_text().split("---\n")[1:], ids=lambda c: c.split("=> ")[1])
def test_error(case):
    text, line, column, message = re.fullmatch(r"(?s)(.*)=> (\d+):(\d+) (.*)\n", case).groups()
    with pytest.raises(nir.ParseError, match=re.escape(message)) as caught:
        nir.parse(text)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column) == (int(line), int(column))
    assert str(error) == f"line {line}, column {column}: {error.message}"


def test_errors_name_other_encodings_and_hold_no_escapes():
    with pytest.raises(nir.ParseError, match="UTF-16"):
        nir.parse(BY_HAND.encode("utf-16"))
    for text in "\x1b[31m", 'decl_var "\x1b[31m" a', 'decl_var int "\ud800"', b"\xff":
        with pytest.raises(nir.ParseError) as caught:
            nir.parse(text)
        assert str(caught.value).isprintable()


def mutated(rng, text):
    pieces = re.findall(r"\w+|\s+|.", text)
    odd = ["-1", "4294967296", "9" * 5000, "1e999", "0x", '"', "\\", "é", "²", "\n", "}", "{", "#", "p" * 17, "."]
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at, other = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        match rng.randrange(5):
            case 0:
                pieces[at] = rng.choice(odd)
            case 1:
                pieces[at : at + rng.choice([1, 2, 20, 2000])] = [""]
            case 2:
                pieces[at:at] = pieces[other : other + rng.choice([1, 3, 30])]
            case _:
                alike = [piece for piece in pieces[other:] if piece[:1].isdigit() == pieces[at][:1].isdigit()]
                pieces[at] = next(filter(str.isalnum, alike), "")
    return "".join(pieces)


def fuzz(seed, count):
    """How many of the mutated texts were shaders."""
    rng, parsed = random.Random(seed), 0
    for _ in range(count):
        text = mutated(rng, rng.choice([EVERYTHING, BY_HAND, BY_HAND]))
        try:
            shader = nir.parse(text)
        except nir.ParseError as error:
            assert 1 <= error.column <= len(text.split("\n")[error.line - 1]) + 1, text
            continue
        parsed += 1
        assert str(nir.parse(str(shader))) == str(shader), text
    return parsed


def test_mutated_text_gives_a_shader_or_a_parse_error():
    assert 20 < fuzz(0, 600) < 580


# Limits


def nested(depth):
    return "impl main {\n1 %c = undefined\n" + "loop {\nif %c {\n" * depth + "}\nbreak\n}\n" * depth + "}\n"


def test_deep_control_flow_makes_text_of_linear_size():
    shallow, deep = (str(nir.parse(nested(depth))) for depth in (512, 2048))
    assert str(nir.parse(deep)) == deep
    assert len(deep) < 4.2 * len(shallow)
    assert "ifs: 2048\nloops: 2048\n" in nir.stats(nir.parse(deep))


def test_deep_types():
    def structs(depth):
        inner = "".join(f"decl_struct S{i + 1} {{\nS{i} a\n}}\n" for i in range(1, depth))
        return f"decl_struct S1 {{\nint a\n}}\n{inner}decl_var S{depth} v = {{ 7 }}\n"

    text = str(nir.parse(structs(512)))
    assert str(nir.parse(text)) == text
    assert nir.parse(text).variables[0].initializer == ((7,),)
    for too_deep in structs(513), f"decl_var int{'[1]' * 5000} v = {{ 7 }}":
        with pytest.raises(nir.ParseError, match="nested more than 512 deep"):
            nir.parse(too_deep)


def test_many_variables_of_one_name():
    b = Builder()
    for name in [b"x"] * 1500 + [b"v%d" % i for i in range(1500)] + [b"x"]:
        b.variable(b.string(name), types.UINT, Mode.shared)
    lines = str(b.finish()).splitlines()
    assert len(set(lines)) == len(lines)
    assert lines[-1].endswith(" x#1500")


# The printer alone


def test_a_shader_that_does_not_validate_still_prints():
    b = Builder()
    variable = b.variable(0, types.UINT, Mode.shared)
    b.set_data(variable, VarField.initializer, 1 << 30)
    b.set_data(variable, VarField.members, 1 << 30)
    enter_main(b)
    b.pop_if(b.push_if(b.undef(BOOL)))
    b.jump(Jump.break_)
    b.set_phi_src(b.phi(B32, 2), 0, b.imm(5), 1 << 30)
    b.flush()
    text = str(b.shader)
    assert "if %0 {" in text
    assert "phi b?: %? (0x5), b?: %?" in text
    with pytest.raises(nir.ValidationError):
        nir.validate(b.shader)


def test_single_lines_and_numbers_are_those_of_the_whole():
    shader = nir.parse(EVERYTHING)
    whole = {" ".join(line.split()) for line in EVERYTHING.splitlines()}
    instrs, numbers = list(shader.instrs()), shader.numbers()
    for instr, line in zip(instrs, shader.lines([instr.handle for instr in instrs]), strict=True):
        assert " ".join(line.split()) in whole
        assert (f" %{numbers[instr.handle]} = " in line) == bool(instr.bit_size)
    assert [numbers[block.handle] for block in shader.entrypoint.blocks] == list(range(6))
    assert shader.lines([types.matrix(Base.double, 3, 2)]) == ["dmat2x3"]
    with pytest.raises(nir.ValidationError, match="no node"):
        shader.lines([1 << 30])


def test_a_line_can_be_had_for_any_handle():
    b = Builder(nir.parse(EVERYTHING))
    b.enter_function(b.shader.entrypoint.handle)
    removed = b.alu1(op.ineg, b.imm(1))
    b.remove(removed)
    lines = b.finish().lines(list(range(b.next)))
    assert len(lines) == b.next
    assert lines[handle_of(removed)] == "(removed)"


# Reports


def test_stats():
    lines = nir.stats(nir.parse(BY_HAND)).splitlines()
    assert lines[:6] == ["functions: 2", "variables: 3", "blocks: 7", "ifs: 1", "loops: 1", "instructions: 17"]
    operations = [line for line in lines if line.startswith(" ")]
    assert operations[:3] == ["  load_const: 4", "  deref_var: 2", "  @load_deref: 1"]


def test_dot_has_each_edge():
    edges = re.findall(r"^ *f0_b(\d) -> f0_b(\d)", nir.dot(nir.parse(BY_HAND)), re.M)
    assert ["".join(edge) for edge in edges] == ["01", "12", "13", "25", "34", "41"]


def test_dot_cuts_lines_that_graphviz_would_refuse():
    assert len(nir.dot(nir.parse(f"impl {'x' * 20000} {{\n}}"))) < 1000


def test_names_stay_text_in_dot():
    name = r'"\"];evil[label=\"\\N&lt;\n"'
    graph = nir.dot(nir.parse(f"decl_var int {name}\nimpl {name} {{\n%a = deref_var &{name}\n}}"))
    labels = [word for word in shlex.split(graph) if "label=" in word]
    assert len(labels) == 2
    assert all(name.replace("&", "&amp;") in label for label in labels)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("impl main {\n %a = fmull %a, %a\n}", "found 'fmull'; did you mean fmul?"),
        ("impl main {\n %a = @ellect\n}", "did you mean @elect?"),
        ("shader: fragmnt", "did you mean fragment?"),
        ("workgroupsize: 1", "did you mean workgroup_size?"),
        ("shader: vertex\nimpl main {\n}\n" * 2, "line 4, column 1: a second shader"),
    ],
)
def test_a_slip_gets_advice(text, message):
    with pytest.raises(nir.ParseError, match=re.escape(message)):
        nir.parse(text)


def test_a_path_is_not_text():
    with pytest.raises(TypeError, match="str or bytes"):
        nir.parse(Path("a.nir"))
