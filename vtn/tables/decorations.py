"""The table of decorations. vtn.core.decorations holds those of each id until it is defined."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from nir.enums import Access, Interp, VarField, VarFlag
from vtn.spirv.generated.enums import Decoration
from vtn.tables.lookup import by_number


class Place:
    """What a decoration belongs on. A parameter takes those of values and of variables."""

    value: Final = 1
    constant: Final = 2
    variable: Final = 4
    type: Final = 8
    function: Final = 16
    member: Final = 32


_OBJECTS: Final[i64] = Place.value | Place.constant | Place.variable
_MEMORY: Final[i64] = _OBJECTS | Place.member
_INTERFACE: Final[i64] = Place.variable | Place.member
ANY_ID: Final[i64] = _OBJECTS | Place.type | Place.function
_ANYTHING: Final[i64] = ANY_ID | Place.member


class Does:
    nothing: Final = 1  # It is a hint or a promise that NIR has no use for.
    read: Final = 2  # The handler of its target looks for it.
    floats: Final = 3  # The handlers of float arithmetic and conversions look for it.
    access: Final = 4  # It adds the row's `Access` flag to whatever is read or written through its target.
    field: Final = 5  # Its operand goes to the row's `VarField`.
    flag: Final = 6  # It adds the row's `VarFlag`.
    interpolation: Final = 7  # It chooses the row's `Interp`.
    vendor: Final = 8  # A user has added it, and it goes to `VarField.vendor_decorations` with its operands.


@final
class DecorationRow:
    def __init__(self, places: i64, does: i64, argument: i64 = 0, operands: i64 = 0, feature: str = "") -> None:
        self.places: Final = places
        self.does: Final = does
        self.argument: Final = argument
        self.operands: Final[i64] = i64(1) if does == Does.field else operands  # It has at least this many.
        self.feature: Final = feature  # A profile must have this, if it is a vendor's.


DECORATIONS: Final = {
    # Types and layout
    Decoration.Block: DecorationRow(Place.type, Does.read),
    Decoration.BufferBlock: DecorationRow(Place.type, Does.read),
    Decoration.CPacked: DecorationRow(Place.type, Does.read),
    Decoration.GLSLShared: DecorationRow(Place.type, Does.nothing),
    Decoration.GLSLPacked: DecorationRow(Place.type, Does.nothing),
    Decoration.UTFEncodedKHR: DecorationRow(Place.type, Does.nothing),
    Decoration.ArrayStride: DecorationRow(Place.type, Does.read, operands=1),
    Decoration.ArrayStrideIdEXT: DecorationRow(Place.type, Does.read, operands=1),
    Decoration.Offset: DecorationRow(_INTERFACE, Does.field, VarField.offset),
    Decoration.OffsetIdEXT: DecorationRow(Place.member, Does.read, operands=1),
    Decoration.MatrixStride: DecorationRow(Place.member, Does.read, operands=1),
    Decoration.RowMajor: DecorationRow(Place.member, Does.read),
    Decoration.ColMajor: DecorationRow(Place.member, Does.nothing),
    # Inputs and outputs
    Decoration.BuiltIn: DecorationRow(_INTERFACE | Place.constant, Does.read, operands=1),
    Decoration.Location: DecorationRow(_INTERFACE, Does.field, VarField.location),
    Decoration.Component: DecorationRow(_INTERFACE, Does.field, VarField.component),
    Decoration.Index: DecorationRow(Place.variable, Does.field, VarField.index),
    Decoration.Stream: DecorationRow(_INTERFACE | Place.type, Does.field, VarField.stream),
    Decoration.XfbBuffer: DecorationRow(_INTERFACE, Does.field, VarField.xfb_buffer),
    Decoration.XfbStride: DecorationRow(_INTERFACE, Does.field, VarField.xfb_stride),
    Decoration.Flat: DecorationRow(_INTERFACE, Does.interpolation, Interp.flat),
    Decoration.NoPerspective: DecorationRow(_INTERFACE, Does.interpolation, Interp.noperspective),
    Decoration.ExplicitInterpAMD: DecorationRow(_INTERFACE, Does.interpolation, Interp.explicit),
    Decoration.Centroid: DecorationRow(_INTERFACE, Does.flag, VarFlag.centroid),
    Decoration.Sample: DecorationRow(_INTERFACE, Does.flag, VarFlag.sample),
    Decoration.Patch: DecorationRow(_INTERFACE, Does.flag, VarFlag.patch),
    Decoration.Invariant: DecorationRow(_INTERFACE, Does.flag, VarFlag.invariant),
    Decoration.PerPrimitiveEXT: DecorationRow(_INTERFACE, Does.flag, VarFlag.per_primitive),
    Decoration.PerViewNV: DecorationRow(_INTERFACE, Does.flag, VarFlag.per_view),
    Decoration.PerVertexKHR: DecorationRow(_INTERFACE, Does.flag, VarFlag.per_vertex),
    Decoration.PerTaskNV: DecorationRow(_INTERFACE, Does.read),
    Decoration.PassthroughNV: DecorationRow(_INTERFACE, Does.flag, VarFlag.passthrough),
    Decoration.OverrideCoverageNV: DecorationRow(_INTERFACE, Does.flag, VarFlag.override_coverage),
    Decoration.ViewportRelativeNV: DecorationRow(_INTERFACE, Does.flag, VarFlag.viewport_relative),
    Decoration.SecondaryViewportRelativeNV: DecorationRow(_INTERFACE, Does.field, VarField.index),
    Decoration.RelaxedPrecision: DecorationRow(_ANYTHING, Does.flag, VarFlag.mediump),
    # Resources and memory
    Decoration.DescriptorSet: DecorationRow(Place.variable, Does.field, VarField.descriptor_set),
    Decoration.Binding: DecorationRow(Place.variable, Does.field, VarField.binding),
    Decoration.InputAttachmentIndex: DecorationRow(Place.variable, Does.field, VarField.index),
    Decoration.Alignment: DecorationRow(_OBJECTS, Does.field, VarField.alignment),
    Decoration.Restrict: DecorationRow(_MEMORY, Does.access, Access.restrict),
    Decoration.Volatile: DecorationRow(_MEMORY, Does.access, Access.volatile),
    Decoration.Coherent: DecorationRow(_MEMORY, Does.access, Access.coherent),
    Decoration.NonWritable: DecorationRow(_MEMORY, Does.access, Access.readonly),
    Decoration.Constant: DecorationRow(Place.variable, Does.access, Access.readonly),
    Decoration.NonReadable: DecorationRow(_MEMORY, Does.access, Access.writeonly),
    Decoration.NonUniform: DecorationRow(_MEMORY, Does.access, Access.non_uniform),
    Decoration.Aliased: DecorationRow(_MEMORY, Does.flag, VarFlag.may_alias),
    Decoration.AliasedPointer: DecorationRow(_MEMORY, Does.nothing),
    Decoration.RestrictPointer: DecorationRow(_MEMORY, Does.nothing),
    Decoration.AlignmentId: DecorationRow(_MEMORY, Does.nothing),
    Decoration.MaxByteOffset: DecorationRow(_MEMORY, Does.nothing),
    Decoration.MaxByteOffsetId: DecorationRow(_MEMORY, Does.nothing),
    Decoration.Uniform: DecorationRow(_MEMORY, Does.nothing),
    Decoration.UniformId: DecorationRow(_MEMORY, Does.nothing),
    Decoration.CacheControlLoadINTEL: DecorationRow(_MEMORY, Does.nothing),
    Decoration.CacheControlStoreINTEL: DecorationRow(_MEMORY, Does.nothing),
    # The instructions that use the object say these again.
    Decoration.WeightTextureQCOM: DecorationRow(_OBJECTS, Does.nothing),
    Decoration.BlockMatchTextureQCOM: DecorationRow(_OBJECTS, Does.nothing),
    Decoration.BlockMatchSamplerQCOM: DecorationRow(_OBJECTS, Does.nothing),
    Decoration.HitObjectShaderRecordBufferNV: DecorationRow(ANY_ID, Does.nothing),
    Decoration.HitObjectShaderRecordBufferEXT: DecorationRow(ANY_ID, Does.nothing),
    # Work graphs
    Decoration.NodeMaxPayloadsAMDX: DecorationRow(Place.type, Does.read, operands=1),
    Decoration.PayloadNodeNameAMDX: DecorationRow(Place.type, Does.read, operands=1),
    Decoration.PayloadNodeBaseIndexAMDX: DecorationRow(Place.type, Does.read, operands=1),
    Decoration.PayloadNodeArraySizeAMDX: DecorationRow(Place.type, Does.read, operands=1),
    Decoration.PayloadNodeSparseArrayAMDX: DecorationRow(Place.type, Does.read),
    Decoration.TrackFinishWritingAMDX: DecorationRow(Place.type, Does.read),
    Decoration.PayloadDispatchIndirectAMDX: DecorationRow(Place.member, Does.read),
    Decoration.NodeSharesPayloadLimitsWithAMDX: DecorationRow(Place.type, Does.nothing),
    # Arithmetic
    Decoration.NoContraction: DecorationRow(_OBJECTS | Place.function, Does.floats),
    Decoration.FPFastMathMode: DecorationRow(_OBJECTS, Does.floats, operands=1),
    Decoration.FPRoundingMode: DecorationRow(_OBJECTS, Does.floats, operands=1),
    Decoration.SaturatedConversion: DecorationRow(_OBJECTS, Does.floats),
    Decoration.SaturatedToLargestFloat8NormalConversionEXT: DecorationRow(_OBJECTS, Does.floats),
    Decoration.NoSignedWrap: DecorationRow(_OBJECTS, Does.nothing),
    Decoration.NoUnsignedWrap: DecorationRow(_OBJECTS, Does.nothing),
    # Constants and functions
    Decoration.SpecId: DecorationRow(Place.constant, Does.read, operands=1),
    Decoration.FuncParamAttr: DecorationRow(Place.value | Place.function, Does.read, operands=1),
    Decoration.LinkageAttributes: DecorationRow(Place.variable | Place.function, Does.read, operands=2),
    # HLSL reflection says nothing about what the shader does.
    Decoration.HlslSemanticGOOGLE: DecorationRow(_ANYTHING, Does.nothing),  # It is also called UserSemantic.
    Decoration.HlslCounterBufferGOOGLE: DecorationRow(_ANYTHING, Does.nothing),  # It is also called CounterBuffer.
    Decoration.UserTypeGOOGLE: DecorationRow(_ANYTHING, Does.nothing),
}


_ROWS: Final = vec[DecorationRow | None](by_number(DECORATIONS))
_OF_VENDORS: Final[dict[int, DecorationRow]] = {}


def decoration_row(decoration: i64) -> DecorationRow | None:
    row = _ROWS[decoration] if decoration < len(_ROWS) else None
    return row if row is not None else _OF_VENDORS.get(decoration)


def add_decoration(decoration: int, row: DecorationRow) -> None:
    _OF_VENDORS[decoration] = row
