# Generated from the handler tables by tools/generate_calls.py.
"""Compiled code calls a function by name much faster than through a table."""

from typing import Final

from vtn.core.dispatch import Call, Handler
from vtn.core.translator import Translator
from vtn.flow.blocks import outlined as handle_SelectionMerge
from vtn.flow.phis import phi as handle_Phi
from vtn.handlers.arithmetic.alu import binary as handle_IAdd
from vtn.handlers.arithmetic.alu import compare as handle_FOrdEqual
from vtn.handlers.arithmetic.alu import dot as handle_Dot
from vtn.handlers.arithmetic.alu import float_binary as handle_FAdd
from vtn.handlers.arithmetic.alu import float_unary as handle_FNegate
from vtn.handlers.arithmetic.alu import shift as handle_ShiftLeftLogical
from vtn.handlers.arithmetic.alu import unary as handle_SNegate
from vtn.handlers.arithmetic.composites import construct_from as handle_CompositeConstruct
from vtn.handlers.arithmetic.composites import copy as handle_CopyObject
from vtn.handlers.arithmetic.composites import extract as handle_CompositeExtract
from vtn.handlers.arithmetic.composites import insert as handle_CompositeInsert
from vtn.handlers.arithmetic.composites import select as handle_Select
from vtn.handlers.arithmetic.composites import shuffle as handle_VectorShuffle
from vtn.handlers.arithmetic.conversions import cast_bits as handle_Bitcast
from vtn.handlers.arithmetic.conversions import float_to_integer as handle_ConvertFToU
from vtn.handlers.arithmetic.conversions import integer_to_integer as handle_UConvert
from vtn.handlers.arithmetic.conversions import to_float as handle_FConvert
from vtn.handlers.images.textures import sample as handle_ImageSampleImplicitLod
from vtn.handlers.images.textures import sampled_image as handle_SampledImage
from vtn.handlers.memory.loads import load as handle_Load
from vtn.handlers.memory.loads import store as handle_Store
from vtn.handlers.memory.pointers import access_chain as handle_AccessChain
from vtn.handlers.memory.variables import variable as handle_Variable
from vtn.handlers.module.annotations import decorate_id as handle_Decorate
from vtn.handlers.module.annotations import decorate_member as handle_MemberDecorate
from vtn.handlers.module.constants import composite as handle_ConstantComposite
from vtn.handlers.module.constants import null as handle_ConstantNull
from vtn.handlers.module.constants import number as handle_Constant
from vtn.handlers.module.constants import operation as handle_SpecConstantOp
from vtn.handlers.module.constants import undefined as handle_Undef
from vtn.handlers.module.debug import line as handle_Line
from vtn.handlers.module.debug import member_name as handle_MemberName
from vtn.handlers.module.debug import name as handle_Name
from vtn.handlers.module.debug import source as handle_Source
from vtn.handlers.module.functions import call as handle_FunctionCall
from vtn.handlers.module.functions import return_nothing as handle_Return
from vtn.handlers.module.functions import return_value as handle_ReturnValue
from vtn.handlers.module.modes import execution_mode as handle_ExecutionMode
from vtn.handlers.module.preamble import capability as handle_Capability
from vtn.handlers.module.preamble import entry_point as handle_EntryPoint
from vtn.handlers.module.preamble import extended as handle_ExtInst
from vtn.handlers.module.preamble import extension as handle_Extension
from vtn.handlers.module.preamble import import_set as handle_ExtInstImport
from vtn.handlers.module.preamble import memory_model as handle_MemoryModel
from vtn.handlers.types.basic import array as handle_TypeArray
from vtn.handlers.types.basic import boolean as handle_TypeBool
from vtn.handlers.types.basic import floating as handle_TypeFloat
from vtn.handlers.types.basic import function as handle_TypeFunction
from vtn.handlers.types.basic import integer as handle_TypeInt
from vtn.handlers.types.basic import matrix as handle_TypeMatrix
from vtn.handlers.types.basic import vector as handle_TypeVector
from vtn.handlers.types.basic import void as handle_TypeVoid
from vtn.handlers.types.opaque import image as handle_TypeImage
from vtn.handlers.types.opaque import sampled_image as handle_TypeSampledImage
from vtn.handlers.types.pointers import pointer as handle_TypePointer
from vtn.handlers.types.structs import struct as handle_TypeStruct


class CallSelectionMerge(Call):
    def run(self, t: Translator) -> None:
        handle_SelectionMerge(t)


class CallPhi(Call):
    def run(self, t: Translator) -> None:
        handle_Phi(t)


class CallIAdd(Call):
    def run(self, t: Translator) -> None:
        handle_IAdd(t)


class CallFOrdEqual(Call):
    def run(self, t: Translator) -> None:
        handle_FOrdEqual(t)


class CallDot(Call):
    def run(self, t: Translator) -> None:
        handle_Dot(t)


class CallFAdd(Call):
    def run(self, t: Translator) -> None:
        handle_FAdd(t)


class CallFNegate(Call):
    def run(self, t: Translator) -> None:
        handle_FNegate(t)


class CallShiftLeftLogical(Call):
    def run(self, t: Translator) -> None:
        handle_ShiftLeftLogical(t)


class CallSNegate(Call):
    def run(self, t: Translator) -> None:
        handle_SNegate(t)


class CallCompositeConstruct(Call):
    def run(self, t: Translator) -> None:
        handle_CompositeConstruct(t)


class CallCopyObject(Call):
    def run(self, t: Translator) -> None:
        handle_CopyObject(t)


class CallCompositeExtract(Call):
    def run(self, t: Translator) -> None:
        handle_CompositeExtract(t)


class CallCompositeInsert(Call):
    def run(self, t: Translator) -> None:
        handle_CompositeInsert(t)


class CallSelect(Call):
    def run(self, t: Translator) -> None:
        handle_Select(t)


class CallVectorShuffle(Call):
    def run(self, t: Translator) -> None:
        handle_VectorShuffle(t)


class CallBitcast(Call):
    def run(self, t: Translator) -> None:
        handle_Bitcast(t)


class CallConvertFToU(Call):
    def run(self, t: Translator) -> None:
        handle_ConvertFToU(t)


class CallUConvert(Call):
    def run(self, t: Translator) -> None:
        handle_UConvert(t)


class CallFConvert(Call):
    def run(self, t: Translator) -> None:
        handle_FConvert(t)


class CallImageSampleImplicitLod(Call):
    def run(self, t: Translator) -> None:
        handle_ImageSampleImplicitLod(t)


class CallSampledImage(Call):
    def run(self, t: Translator) -> None:
        handle_SampledImage(t)


class CallLoad(Call):
    def run(self, t: Translator) -> None:
        handle_Load(t)


class CallStore(Call):
    def run(self, t: Translator) -> None:
        handle_Store(t)


class CallAccessChain(Call):
    def run(self, t: Translator) -> None:
        handle_AccessChain(t)


class CallVariable(Call):
    def run(self, t: Translator) -> None:
        handle_Variable(t)


class CallDecorate(Call):
    def run(self, t: Translator) -> None:
        handle_Decorate(t)


class CallMemberDecorate(Call):
    def run(self, t: Translator) -> None:
        handle_MemberDecorate(t)


class CallConstantComposite(Call):
    def run(self, t: Translator) -> None:
        handle_ConstantComposite(t)


class CallConstantNull(Call):
    def run(self, t: Translator) -> None:
        handle_ConstantNull(t)


class CallConstant(Call):
    def run(self, t: Translator) -> None:
        handle_Constant(t)


class CallSpecConstantOp(Call):
    def run(self, t: Translator) -> None:
        handle_SpecConstantOp(t)


class CallUndef(Call):
    def run(self, t: Translator) -> None:
        handle_Undef(t)


class CallLine(Call):
    def run(self, t: Translator) -> None:
        handle_Line(t)


class CallMemberName(Call):
    def run(self, t: Translator) -> None:
        handle_MemberName(t)


class CallName(Call):
    def run(self, t: Translator) -> None:
        handle_Name(t)


class CallSource(Call):
    def run(self, t: Translator) -> None:
        handle_Source(t)


class CallFunctionCall(Call):
    def run(self, t: Translator) -> None:
        handle_FunctionCall(t)


class CallReturn(Call):
    def run(self, t: Translator) -> None:
        handle_Return(t)


class CallReturnValue(Call):
    def run(self, t: Translator) -> None:
        handle_ReturnValue(t)


class CallExecutionMode(Call):
    def run(self, t: Translator) -> None:
        handle_ExecutionMode(t)


class CallCapability(Call):
    def run(self, t: Translator) -> None:
        handle_Capability(t)


class CallEntryPoint(Call):
    def run(self, t: Translator) -> None:
        handle_EntryPoint(t)


class CallExtInst(Call):
    def run(self, t: Translator) -> None:
        handle_ExtInst(t)


class CallExtension(Call):
    def run(self, t: Translator) -> None:
        handle_Extension(t)


class CallExtInstImport(Call):
    def run(self, t: Translator) -> None:
        handle_ExtInstImport(t)


class CallMemoryModel(Call):
    def run(self, t: Translator) -> None:
        handle_MemoryModel(t)


class CallTypeArray(Call):
    def run(self, t: Translator) -> None:
        handle_TypeArray(t)


class CallTypeBool(Call):
    def run(self, t: Translator) -> None:
        handle_TypeBool(t)


class CallTypeFloat(Call):
    def run(self, t: Translator) -> None:
        handle_TypeFloat(t)


class CallTypeFunction(Call):
    def run(self, t: Translator) -> None:
        handle_TypeFunction(t)


class CallTypeInt(Call):
    def run(self, t: Translator) -> None:
        handle_TypeInt(t)


class CallTypeMatrix(Call):
    def run(self, t: Translator) -> None:
        handle_TypeMatrix(t)


class CallTypeVector(Call):
    def run(self, t: Translator) -> None:
        handle_TypeVector(t)


class CallTypeVoid(Call):
    def run(self, t: Translator) -> None:
        handle_TypeVoid(t)


class CallTypeImage(Call):
    def run(self, t: Translator) -> None:
        handle_TypeImage(t)


class CallTypeSampledImage(Call):
    def run(self, t: Translator) -> None:
        handle_TypeSampledImage(t)


class CallTypePointer(Call):
    def run(self, t: Translator) -> None:
        handle_TypePointer(t)


class CallTypeStruct(Call):
    def run(self, t: Translator) -> None:
        handle_TypeStruct(t)


DIRECT: Final[dict[Handler, type[Call]]] = {
    handle_SelectionMerge: CallSelectionMerge,
    handle_Phi: CallPhi,
    handle_IAdd: CallIAdd,
    handle_FOrdEqual: CallFOrdEqual,
    handle_Dot: CallDot,
    handle_FAdd: CallFAdd,
    handle_FNegate: CallFNegate,
    handle_ShiftLeftLogical: CallShiftLeftLogical,
    handle_SNegate: CallSNegate,
    handle_CompositeConstruct: CallCompositeConstruct,
    handle_CopyObject: CallCopyObject,
    handle_CompositeExtract: CallCompositeExtract,
    handle_CompositeInsert: CallCompositeInsert,
    handle_Select: CallSelect,
    handle_VectorShuffle: CallVectorShuffle,
    handle_Bitcast: CallBitcast,
    handle_ConvertFToU: CallConvertFToU,
    handle_UConvert: CallUConvert,
    handle_FConvert: CallFConvert,
    handle_ImageSampleImplicitLod: CallImageSampleImplicitLod,
    handle_SampledImage: CallSampledImage,
    handle_Load: CallLoad,
    handle_Store: CallStore,
    handle_AccessChain: CallAccessChain,
    handle_Variable: CallVariable,
    handle_Decorate: CallDecorate,
    handle_MemberDecorate: CallMemberDecorate,
    handle_ConstantComposite: CallConstantComposite,
    handle_ConstantNull: CallConstantNull,
    handle_Constant: CallConstant,
    handle_SpecConstantOp: CallSpecConstantOp,
    handle_Undef: CallUndef,
    handle_Line: CallLine,
    handle_MemberName: CallMemberName,
    handle_Name: CallName,
    handle_Source: CallSource,
    handle_FunctionCall: CallFunctionCall,
    handle_Return: CallReturn,
    handle_ReturnValue: CallReturnValue,
    handle_ExecutionMode: CallExecutionMode,
    handle_Capability: CallCapability,
    handle_EntryPoint: CallEntryPoint,
    handle_ExtInst: CallExtInst,
    handle_Extension: CallExtension,
    handle_ExtInstImport: CallExtInstImport,
    handle_MemoryModel: CallMemoryModel,
    handle_TypeArray: CallTypeArray,
    handle_TypeBool: CallTypeBool,
    handle_TypeFloat: CallTypeFloat,
    handle_TypeFunction: CallTypeFunction,
    handle_TypeInt: CallTypeInt,
    handle_TypeMatrix: CallTypeMatrix,
    handle_TypeVector: CallTypeVector,
    handle_TypeVoid: CallTypeVoid,
    handle_TypeImage: CallTypeImage,
    handle_TypeSampledImage: CallTypeSampledImage,
    handle_TypePointer: CallTypePointer,
    handle_TypeStruct: CallTypeStruct,
}
