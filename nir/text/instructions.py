"""Reads the instructions of one function. A size of 0 is one that the text left out."""

from typing import Final, final

from mypy_extensions import i64

from nir.builder import B32, BOOL, IDENTITY, Def, bits_of, components_of, handle_of, result_shape, shape, shape_of
from nir.enums import IN_BOUNDS, Deref, DerefField
from nir.tables import fields
from nir.tables.intrinsics import INTRINSIC_NUMBERS, INTRINSICS, Intrinsic
from nir.tables.opcodes import ALU_OPS
from nir.text import spelling
from nir.text.scanner import IDENTIFIER, advice, shown
from nir.text.symbols import Symbols, components_in, mode_in, pointee_of, type_in, vector_shape
from nir.text.textures import read_tex

_VALUES: Final = spelling.VALUES
_ALU_NUMBERS: Final = _VALUES["alu_op"]
_MODES: Final = _VALUES["mode"]
_DEREFS: Final = {f"deref_{name}": kind for name, kind in _VALUES["deref"].items()}
_SHAPES: Final = spelling.SHAPES
_SOURCE_SIZES: Final = [[src.components for src in op.srcs] for op in ALU_OPS]
_INDICES: Final[dict[int, dict[str, tuple[int, fields.Format]]]] = {}  # of each intrinsic that has been read
_SPREADS: Final = [int.from_bytes(bytes([0x11 * component] * 8), signed=True) for component in range(16)]
_CAST_FIELDS: Final = {name: (i, fields.UINT) for i, name in enumerate(["ptr_stride", "align_mul", "align_offset"])}


@final
class PhiSource:
    """Its block and value may come later in the text, so it is set when the function ends."""

    def __init__(self, block: str, block_at: i64, value: str, value_at: i64) -> None:
        self.block, self.block_at, self.value, self.value_at = block, block_at, value, value_at


@final
class Instructions:
    def __init__(self, symbols: Symbols, function: i64) -> None:
        self.symbols = symbols
        self.s = symbols.s
        self.b = symbols.b
        self.function = function
        self.locals: dict[str, int] = {}
        self.values: dict[str, int] = {}
        self.phis: list[tuple[int, list[PhiSource]]] = []
        self._float_flags: dict[str, int] = {}
        self._swizzles: dict[str, int] = {}

    def value_name(self) -> str:
        s = self.s
        if not s.accept("%"):
            s.expected("a value, such as %1")
        start = s.start
        name = s.word(IDENTIFIER)
        s.start = start
        if not name:
            s.expected("a value, such as %1")
        return name

    def value_named(self, name: str) -> Def:
        value = self.values.get(name)
        if value is None:
            self.s.fail(f"{shown('%' + name)} is not defined")
        return value

    def source(self) -> Def:
        value = self.value_named(self.value_name())
        self.s.skip_note()
        return value

    def definition(self) -> None:
        """Read a line such as `32x4 %1 = ...`."""
        s = self.s
        size = 0 if s.peek() == ord("%") else s.choice(_SHAPES, "a size, such as 32 or 32x4")
        name, start = self.value_name(), s.start
        if name in self.values:
            s.fail(f"{shown('%' + name)} is already defined")
        s.expect("=")
        made = read_tex(s, self.b, self.source, size) if s.peek() == ord("(") else self._operation(s.word(), size)
        if size != 0 and shape_of(made) != size:
            raise s.error(f"a deref has the size of its parent, {bits_of(made)}x{components_of(made)}", start)
        self.values[name] = made

    def _operation(self, word: str, size: i64) -> Def:
        opcode = _ALU_NUMBERS.get(word)
        if opcode is not None:
            return self._alu(opcode, size)
        if word == "load_const":
            return self._constant(size)
        if word in _DEREFS:
            return self._deref(_DEREFS[word], size)
        if word == "phi":
            return self._phi(size)
        if word == "undefined":
            return self.b.undef(size or B32, False)
        if not word.startswith("@"):
            if word in INTRINSIC_NUMBERS:
                self.s.expected(f"@{word}")
            self.s.expected("an operation", advice(word, [*_ALU_NUMBERS, *_DEREFS, "load_const"]))
        return self.intrinsic(word, size, True)

    def _read_float_flags(self) -> None:
        comment = self.s.comment()
        flags = self._float_flags.get(comment) if comment else 0
        if flags is None:
            flags = self._float_flags[comment] = spelling.float_flags(self.s, comment)
        self.b.fp = flags

    def _alu(self, opcode: i64, size: i64) -> Def:
        s, wanted = self.s, _SOURCE_SIZES[opcode]
        srcs: list[tuple[Def, i64, i64]] = []  # the value as it is read, its swizzle, and where it stands
        while len(srcs) < len(wanted) and (not srcs or s.accept(",")):
            value, start = self.value_named(self.value_name()), s.start
            swizzle: i64 = IDENTITY
            s.skip_note()  # Mesa has it ahead of the swizzle, and stored text after it.
            if s.touching("."):
                letters = s.word(IDENTIFIER)
                if letters not in self._swizzles:
                    self._swizzles[letters] = components_in(s, letters)
                swizzle, value = self._swizzles[letters], handle_of(value) | (shape(bits_of(value), len(letters)) << 32)
            s.skip_note()
            srcs.append((value, swizzle, start))
        if len(srcs) < len(wanted) or s.peek() == ord(","):
            s.fail(f"{ALU_OPS[opcode].name} takes {len(wanted)} source{'s' * (len(wanted) > 1)}")
        if size == 0:
            size = result_shape(opcode, srcs[0][0], srcs[min(1, len(srcs) - 1)][0], srcs[min(2, len(srcs) - 1)][0])
        for i in range(len(srcs)):
            count, needed = components_of(srcs[i][0]), wanted[i] or size >> 8
            if count != needed and (count != 1 or wanted[i] != 0):
                raise s.error(f"this source has {count} component{'s' * (count > 1)}, expected {needed}", srcs[i][2])
        self._read_float_flags()
        made = self.b.start_alu(opcode, size, len(srcs))
        for value, swizzle, _ in srcs:
            self.b.swizzled(value, _SPREADS[swizzle & 15] if components_of(value) == 1 else swizzle)
        return made

    def _constant(self, size: i64) -> Def:
        s = self.s
        values: list[int] = []
        s.expect("(")
        bits = size & 255
        while not values or s.more(")"):
            word = s.word()
            bits = bits or (1 if word == "true" or word == "false" else 32)
            values.append(spelling.literal(s, word, bits))
            while s.accept("="):
                s.word()
        if size == 0:
            size = _SHAPES.get(f"{bits}x{len(values)}", 0)
        if (size >> 8) != len(values):
            s.fail(f"expected {size >> 8 or '1 to 5, 8 or 16'} components, found {len(values)}")
        while s.accept("="):
            s.skip_note()
        return self.b.constant(size, values, False)

    def _phi(self, size: i64) -> Def:
        s = self.s
        srcs: list[PhiSource] = []
        while s.accept(",") if srcs else not s.at_line_end():
            block, block_at = s.word(IDENTIFIER), s.start
            s.expect(":")
            srcs.append(PhiSource(block, block_at, self.value_name(), s.start))
            s.skip_note()
            size = size or shape_of(self.values.get(srcs[-1].value, 0))
        if size == 0:
            s.fail("this phi needs a size before its name")
        s.check_count(len(srcs))
        made = self.b.phi(size, len(srcs))
        self.phis.append((made, srcs))
        return made

    # Derefs

    def _parent(self) -> tuple[Def, i64]:
        parent = self.value_named(self.value_name())
        pointee = self.symbols.pointees.get(handle_of(parent))
        if pointee is None:
            self.s.fail("the parent of a deref must be a deref")
        return parent, pointee

    def _deref_var(self, size: i64) -> tuple[Def, i64]:
        label = self.s.required_label("a variable")
        variable = self.locals.get(label) or self.symbols.globals.get(label)
        if variable is None:
            self.s.fail(f"there is no variable {shown(label)}")
        return self.b.deref_var(variable, size or B32), self.symbols.pointees[variable]

    def _deref_struct(self) -> tuple[Def, i64]:
        s = self.s
        parent, pointee = self._parent()
        struct = type_in(pointee)
        if struct not in self.symbols.member_numbers:
            s.fail("deref_struct needs a struct")
        s.expect("->")
        label = s.required_label("a member")
        member = self.symbols.member_numbers[struct].get(label)
        if member is None:
            s.fail(f"the struct has no member {shown(label)}")
        type_ = self.symbols.member_types[struct][member]
        return self.b.deref_struct(parent, member), pointee_of(mode_in(pointee), type_)

    def _deref_array(self, kind: i64) -> tuple[Def, i64]:
        s = self.s
        bracketed = s.accept("(")
        if bracketed:
            s.expect("*")
        parent, pointee = self._parent()
        if kind == Deref.array:
            element = self.symbols.element_of(type_in(pointee))
            if element == 0:
                s.fail("deref_array needs an array, matrix or vector")
            pointee = pointee_of(mode_in(pointee), element)
        s.expect(")[" if bracketed else "[")
        index = self.source() if s.peek() == ord("%") else self.b.imm(s.integer(-(1 << 31)), bits_of(parent))
        s.expect("]")
        return self.b.deref_array(parent, index, kind), pointee

    def _pointee(self) -> i64:
        """Read `mode type)`, whose opening bracket has been passed."""
        mode = self.s.choice(_MODES, "a mode")
        type_ = self.symbols.type()
        self.s.expect(")")
        return pointee_of(mode, type_)

    def _cast(self) -> tuple[Def, i64]:
        s, words = self.s, [0, 0, 0]
        s.expect("(")
        type_ = self.symbols.type()
        s.expect("*)")
        parent = self.value_named(self.value_name())
        s.expect("(")
        start, pointee = s.start, self._pointee()
        if type_in(pointee) != type_:
            raise s.error("the two types of a cast differ", start)
        self._named_fields(_CAST_FIELDS, words)
        return self.b.deref_cast(parent, mode_in(pointee), type_, words[0], words[1], words[2]), pointee

    def _deref(self, kind: i64, size: i64) -> Def:
        s = self.s
        if kind == Deref.cast:
            made, pointee = self._cast()
        else:
            s.expect("&")
            if kind == Deref.var:
                made, pointee = self._deref_var(size)
            else:
                made, pointee = self._deref_struct() if kind == Deref.struct else self._deref_array(kind)
            pointee = self._deref_remarks(made, kind, pointee)
        self.symbols.pointees[handle_of(made)] = pointee
        return made

    def _deref_remarks(self, made: Def, kind: i64, pointee: i64) -> i64:
        s = self.s
        while s.accept("("):
            start = s.start
            if (kind == Deref.array or kind == Deref.ptr_as_array) and s.accept_word("in"):
                s.expect("bounds)")
                self.b.set_flags(made, IN_BOUNDS)
                continue
            stated = self._pointee()
            if mode_in(stated) != mode_in(pointee):
                raise s.error(f"the mode of this deref is {fields.MODE.names[mode_in(pointee)]}", start)
            if stated != pointee:  # the validator allows other strides, and nothing else
                self.b.set_data(made, DerefField.type, type_in(stated))
                pointee = stated
        return pointee

    # Intrinsics and calls

    def _named_fields(self, known: dict[str, tuple[int, fields.Format]], words: list[int]) -> i64:
        given: i64 = 0
        if self.s.accept("(") and not self.s.accept(")"):
            while given == 0 or self.s.more(")"):
                given = self.symbols.named_field(known, words, given)
        return given

    def _callee(self) -> i64:
        label = self.s.required_label("a function")
        function = self.symbols.functions.get(label)
        if function is None:
            self.s.fail(f"there is no function {shown(label)}")
        return function

    def _usual_size(self, row: Intrinsic, srcs: list[int], words: list[int]) -> i64:
        """The size of an intrinsic's result where the table settles it, and otherwise 0."""
        if row.dest.rule == "pointee" and srcs:
            return vector_shape(type_in(self.symbols.pointees.get(handle_of(srcs[0]), 0)))
        if row.name == "load_param":
            params = self.symbols.params[self.function]
            return params[words[0]] if words[0] < len(params) else 0
        for operand, src in zip(row.srcs.values(), srcs, strict=False):
            if operand.rule == row.dest.rule == "same":
                return shape_of(src)
        return shape(row.dest.bits, row.dest.components) if row.dest.bits and row.dest.components else 0

    def intrinsic(self, word: str, size: i64, defines: bool) -> Def:
        s, start = self.s, self.s.start
        number = INTRINSIC_NUMBERS.get(word[1:])
        if number is None:
            near = advice(word, [f"@{name}" for name in INTRINSIC_NUMBERS])
            s.fail(f"there is no intrinsic {shown(word)}{near}")
        if number not in _INDICES:
            _INDICES[number] = {name: (i, fields.INDICES[name]) for i, name in enumerate(INTRINSICS[number].indices)}
        known = _INDICES[number]
        srcs: list[int] = []
        words = [0] * len(known)
        if s.accept("("):
            bracket = s.start
            if s.peek() == ord("%") or s.peek() == ord("&"):
                while not srcs or s.more(")"):
                    srcs.append(self._callee() if s.accept("&") else self.source())
            else:
                s.at = bracket
        s.check_count(len(srcs))
        given = self._named_fields(known, words)
        if "wrmask" in known and not (given >> known["wrmask"][0]) & 1:
            stored = dict(zip(INTRINSICS[number].srcs, srcs, strict=False)).get("value", BOOL << 32)
            words[known["wrmask"][0]] = (1 << components_of(stored)) - 1
        if defines and size == 0:
            size = self._usual_size(INTRINSICS[number], srcs, words)
            if size == 0:
                raise s.error(f"the size of what {word} gives here must stand before the value's name", start)
        self._read_float_flags()
        return self.b.intrinsic(number, size, srcs, words)

    def call(self) -> None:
        s, callee = self.s, self._callee()
        srcs: list[int] = []
        while s.accept(",") if srcs else not s.at_line_end():
            if s.peek() != ord("%"):
                s.label()  # the parameter's name
            srcs.append(self.source())
        s.check_count(len(srcs))
        self.b.start_call(callee, len(srcs))
        for value in srcs:
            self.b.source(value)
