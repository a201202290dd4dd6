"""Saves a difference as AmberScript. Each shader gets a pipeline and its own copy of the input."""

import textwrap
from collections.abc import Iterator

import numpy as np

import vtn
from caps.features import FEATURES
from drivers.amber import Options, run_script
from drivers.amber.generated.vulkan_names import BOOLEANS
from drivers.comparing.drawing import Drawing, Probe, drawing_of, numbers
from drivers.comparing.inputs.data import Datum, ImageDatum, SamplerDatum
from drivers.comparing.inputs.plan import Element
from drivers.comparing.judging import Judge, Verdict, aligned
from drivers.comparing.running.outcome import InMemory
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.inputs.sources import Source
from vtn.errors import printable

_STAGES = ("compute", "vertex", "fragment")
_KINDS = {"uniform_buffer": "uniform", "storage_buffer": "storage"}
_MOST_ULPS = 4096  # by which a device may round a float otherwise, where a buffer holds it as bits


def write_script(judge: Judge, verdict: Verdict) -> str:
    """The script is run here first, so that one that would not show the difference is never saved."""
    if judge.plan.stage not in _STAGES:
        raise Unsupported(
            f"a script can be saved for {', '.join(_STAGES)} shaders, and this is a {judge.plan.stage} shader"
        )
    writer = _Writer(judge, verdict)
    sides = {"a": writer.side("a", judge.a.source), "b": writer.side("b", judge.b.source)}
    head = ["#!amber", "# Shaders a and b differ on this input. Each is expected to give the result of a.", ""]
    head += [f"DEVICE_FEATURE {name}" for name in sorted(writer.features)]
    head += writer.drawing.shaders if writer.drawing else []
    options = Options(**judge.a.options)
    for names, expected in (("a", "PASS"), ("ab", "FAIL")):
        script = "\n".join([*head, *(line for name in names for line in sides[name]), ""])
        result = run_script("<difference>", options, script.encode())
        if result.status != expected:
            raise Unsupported(f"a script cannot recreate this input{''.join(f': {why}' for why in result.reasons[:1])}")
    return script


class _Writer:
    def __init__(self, judge: Judge, verdict: Verdict) -> None:
        self.plan, self.verdict, self.case = judge.plan, verdict, verdict.case
        self.drawing: Drawing | None = drawing_of(judge, verdict)
        self.features = set(self.drawing.features if self.drawing else ())
        self._numbers = {datum: number for number, datum in enumerate(self.plan.data)}

    def side(self, side: str, source: Source) -> list[str]:
        module, entry_point = _module_of(source)
        stage, plan, drawing = self.plan.stage, self.plan, self.drawing
        self.features |= _features_of(module, entry_point, stage)
        lines = ["", f"SHADER {stage} shader_{side} SPIRV-ASM TARGET_ENV spv1.{module[5]}"]
        lines += [vtn.disassemble(module).rstrip(), "END", ""]
        binds = [f"ATTACH shader_{side}" + f" TYPE {stage} ENTRY_POINT {entry_point}" * (entry_point != "main")]
        for (set_, binding), (declared, elements) in plan.descriptors.items():
            lines += (line for element in elements for datum in element for line in self._declaration(side, datum))
            binds.append(f"{self._bind(side, declared.kind, elements)} DESCRIPTOR_SET {set_} BINDING {binding}")
        if plan.push_constants:
            lines += self._declaration(side, plan.push_constants)
            binds.append(f"BIND BUFFER {self._name(side, plan.push_constants)} AS push_constant")
        run = [f"RUN pipeline_{side} {' '.join(map(str, self.case.shape.groups))}"]
        if drawing:
            buffers, more, run = ([line.format(side=side) for line in part] for part in drawing[2:5])
            lines, binds = lines + buffers, binds + more
        lines += ["", f"PIPELINE {'graphics' if drawing else 'compute'} pipeline_{side}"]
        return [*lines, *(f"  {line}" for line in binds), "END", "", *run, *self._expectation(side)]

    def _name(self, side: str, datum: Datum) -> str:
        return f"input{self._numbers[datum]}_{side}"

    def _bind(self, side: str, kind: str, elements: list[Element]) -> str:
        if kind in ("acceleration_structure", "input_attachment"):
            raise Unsupported(f"a script cannot recreate an {kind.replace('_', ' ')}")
        names, array = " ".join(self._name(side, element[0]) for element in elements), "_ARRAY" * (len(elements) > 1)
        if kind == "sampler":
            return f"BIND SAMPLER{array} {names}"
        sampler = f" SAMPLER {self._name(side, elements[0][1])}" if kind == "combined_image_sampler" else ""
        return f"BIND BUFFER{array} {names} AS {_KINDS.get(kind, kind)}{sampler}"

    def _declaration(self, side: str, datum: Datum) -> Iterator[str]:
        name, data, shape = self._name(side, datum), self.case.data[datum], self.case.shape
        yield f"# {printable(datum.names[0])}"
        if isinstance(datum, SamplerDatum):
            sampler = datum.resource(data, shape)
            members = ("mag_filter", "min_filter", "address_mode_u", "address_mode_v", "address_mode_w")
            settings = " ".join(f"{member.upper()} {getattr(sampler, member)}" for member in members)
            yield (
                f"SAMPLER {name} {settings}" + f" COMPARE on COMPARE_OP {sampler.compare_op}" * self.plan.compares_depth
            )
        elif isinstance(datum, ImageDatum) and datum.type.dim != "Buf":
            image, dim = datum.blank(shape), datum.type.dim
            if dim not in ("1D", "2D", "3D") or datum.type.arrayed or image.levels > 1:
                raise Unsupported(f"a script cannot fill the layers, levels or samples of {printable(datum.names[0])}")
            sides = [f"WIDTH {image.width}", f"HEIGHT {image.height}", f"DEPTH {image.depth}"][: int(dim[0])]
            texels = datum.leaves[0].view(data)
            yield f"IMAGE {name} FORMAT {image.format.name} DIM_{dim} {' '.join(sides)} {_data(texels)}"
        elif isinstance(datum, ImageDatum):
            texels = datum.leaves[0].view(data)
            if datum.is_raw:
                raise Unsupported(f"a script cannot fill a texel buffer of {datum.format.name}")
            scalar = "float" if texels.dtype == np.float32 else texels.dtype.name
            type_ = f"vec{texels.shape[1]}<{scalar}>" if texels.ndim > 1 else scalar
            yield f"BUFFER {name} DATA_TYPE {type_} {_data(texels, f'SIZE {len(texels)} ')}"
        else:
            words = data.view(self._word(datum))
            yield f"BUFFER {name} DATA_TYPE {words.dtype} {_data(words, f'SIZE {len(words)} ')}"

    def _word(self, datum: Datum) -> str:
        """A buffer is given as bits, in words as wide as the number that differs."""
        key = self.verdict.key
        size = key.leaf.dtype.itemsize if isinstance(key, InMemory) and key.datum is datum else 4
        return f"u{np.gcd(size, len(self.case.data[datum]))}"

    def _expectation(self, side: str) -> Iterator[str]:
        key, index, first = self.verdict.key, self.verdict.at, self.verdict.a.result(self.verdict.key)
        if first is None:
            yield "# Shader b does something undefined here, which nir-sim reports." * (side == "b")
            return
        a, b = first.values[index], aligned(self.verdict.b.result(key), first)[0][index]
        yield f"# {printable(first.name(index))} should be {a!s}"
        if isinstance(key, InMemory):
            offset = key.leaf.offset + int(np.dot(index, key.leaf.strides))
            probe = Probe(self._name(side, key.datum), offset, a, b)
        else:
            assert self.drawing and self.drawing.probe
            probe = self.drawing.probe
        buffer, offset, a, b = probe
        tolerance = np.nan_to_num(min(abs(float(a) - float(b)) / 2, abs(float(a)) / 1000 + 1e-4), nan=1e-4) * (
            a.dtype.kind == "f"
        )
        if isinstance(key, InMemory) and not isinstance(key.datum, ImageDatum):
            is_float, (a, b) = a.dtype.kind == "f", (each.view(f"u{a.itemsize}") for each in (a, b))
            tolerance = min(abs(int(a) - int(b)) // 2, _MOST_ULPS) * is_float
        within = f" TOLERANCE {tolerance:.6g}" if tolerance else ""
        yield f"EXPECT {buffer.format(side=side)} IDX {offset}{within} EQ {numbers(a)}"


def _data(values: Array, size: str = "") -> str:
    if not values.any():
        return f"{size}FILL 0"
    return "\n".join(
        [
            "DATA",
            *textwrap.wrap(numbers(values), 110, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False),
            "END",
        ]
    )


def _module_of(source: Source) -> tuple[bytes, str]:
    """With its entry point. A module is kept as it is, unless some of its constants were specialised."""
    name = source.shader.info["name"]
    if source.module and not any(constant.given for constant in source.shader.interface.spec_constants):
        return source.module, name
    try:
        module = vtn.nir_to_spirv(source.shader, freeze_spec_constants=True)
    except vtn.Error as error:
        raise Unsupported(f"the NIR cannot be written as SPIR-V: {error}") from error
    return module, vtn.entry_points(module)[0][0]


def _features_of(module: bytes, entry_point: str, stage: str) -> set[str]:
    """Vulkan's names for what the module needs beyond the core. Any one of a feature's names enables it."""
    features = vtn.find_needs(module, entry_point=entry_point, stage=stage).features
    names = (next((name for name in FEATURES[each].vulkan if name in BOOLEANS), None) for each in features)
    return set(filter(None, names))
