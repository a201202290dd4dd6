# Generated from Khronos's spirv.core grammar by tools/generate_spirv.py.
# fmt: off
"""What the translator needs of the grammar on every run."""

from typing import Final

LATEST_VERSION: Final = (1, 6)

# opcode: (has a result type, has a result id, fewest words with the opcode's own, leading ids)
SHAPES: Final[dict[int, tuple[bool, bool, int, int]]] = {
    0: (False, False, 1, 0),  # OpNop
    1: (True, True, 3, 0),  # OpUndef
    2: (False, False, 2, 0),  # OpSourceContinued
    3: (False, False, 3, 0),  # OpSource
    4: (False, False, 2, 0),  # OpSourceExtension
    5: (False, False, 3, 1),  # OpName
    6: (False, False, 4, 1),  # OpMemberName
    7: (False, True, 3, 0),  # OpString
    8: (False, False, 4, 1),  # OpLine
    10: (False, False, 2, 0),  # OpExtension
    11: (False, True, 3, 0),  # OpExtInstImport
    12: (True, True, 5, 1),  # OpExtInst
    14: (False, False, 3, 0),  # OpMemoryModel
    15: (False, False, 4, 0),  # OpEntryPoint
    16: (False, False, 3, 1),  # OpExecutionMode
    17: (False, False, 2, 0),  # OpCapability
    19: (False, True, 2, 0),  # OpTypeVoid
    20: (False, True, 2, 0),  # OpTypeBool
    21: (False, True, 4, 0),  # OpTypeInt
    22: (False, True, 3, 0),  # OpTypeFloat
    23: (False, True, 4, 1),  # OpTypeVector
    24: (False, True, 4, 1),  # OpTypeMatrix
    25: (False, True, 9, 1),  # OpTypeImage
    26: (False, True, 2, 0),  # OpTypeSampler
    27: (False, True, 3, 1),  # OpTypeSampledImage
    28: (False, True, 4, 2),  # OpTypeArray
    29: (False, True, 3, 1),  # OpTypeRuntimeArray
    30: (False, True, 2, 65535),  # OpTypeStruct
    31: (False, True, 3, 0),  # OpTypeOpaque
    32: (False, True, 4, 0),  # OpTypePointer
    33: (False, True, 3, 65535),  # OpTypeFunction
    34: (False, True, 2, 0),  # OpTypeEvent
    35: (False, True, 2, 0),  # OpTypeDeviceEvent
    36: (False, True, 2, 0),  # OpTypeReserveId
    37: (False, True, 2, 0),  # OpTypeQueue
    38: (False, True, 3, 0),  # OpTypePipe
    39: (False, False, 3, 1),  # OpTypeForwardPointer
    41: (True, True, 3, 0),  # OpConstantTrue
    42: (True, True, 3, 0),  # OpConstantFalse
    43: (True, True, 4, 0),  # OpConstant
    44: (True, True, 3, 65535),  # OpConstantComposite
    45: (True, True, 6, 0),  # OpConstantSampler
    46: (True, True, 3, 0),  # OpConstantNull
    48: (True, True, 3, 0),  # OpSpecConstantTrue
    49: (True, True, 3, 0),  # OpSpecConstantFalse
    50: (True, True, 4, 0),  # OpSpecConstant
    51: (True, True, 3, 65535),  # OpSpecConstantComposite
    52: (True, True, 4, 0),  # OpSpecConstantOp
    54: (True, True, 5, 0),  # OpFunction
    55: (True, True, 3, 0),  # OpFunctionParameter
    56: (False, False, 1, 0),  # OpFunctionEnd
    57: (True, True, 4, 65535),  # OpFunctionCall
    59: (True, True, 4, 0),  # OpVariable
    60: (True, True, 6, 3),  # OpImageTexelPointer
    61: (True, True, 4, 1),  # OpLoad
    62: (False, False, 3, 2),  # OpStore
    63: (False, False, 3, 2),  # OpCopyMemory
    64: (False, False, 4, 3),  # OpCopyMemorySized
    65: (True, True, 4, 65535),  # OpAccessChain
    66: (True, True, 4, 65535),  # OpInBoundsAccessChain
    67: (True, True, 5, 65535),  # OpPtrAccessChain
    68: (True, True, 5, 1),  # OpArrayLength
    69: (True, True, 4, 1),  # OpGenericPtrMemSemantics
    70: (True, True, 5, 65535),  # OpInBoundsPtrAccessChain
    71: (False, False, 3, 1),  # OpDecorate
    72: (False, False, 4, 1),  # OpMemberDecorate
    73: (False, True, 2, 0),  # OpDecorationGroup
    74: (False, False, 2, 65535),  # OpGroupDecorate
    75: (False, False, 2, 1),  # OpGroupMemberDecorate
    77: (True, True, 5, 2),  # OpVectorExtractDynamic
    78: (True, True, 6, 3),  # OpVectorInsertDynamic
    79: (True, True, 5, 2),  # OpVectorShuffle
    80: (True, True, 3, 65535),  # OpCompositeConstruct
    81: (True, True, 4, 1),  # OpCompositeExtract
    82: (True, True, 5, 2),  # OpCompositeInsert
    83: (True, True, 4, 1),  # OpCopyObject
    84: (True, True, 4, 1),  # OpTranspose
    86: (True, True, 5, 2),  # OpSampledImage
    87: (True, True, 5, 2),  # OpImageSampleImplicitLod
    88: (True, True, 6, 2),  # OpImageSampleExplicitLod
    89: (True, True, 6, 3),  # OpImageSampleDrefImplicitLod
    90: (True, True, 7, 3),  # OpImageSampleDrefExplicitLod
    91: (True, True, 5, 2),  # OpImageSampleProjImplicitLod
    92: (True, True, 6, 2),  # OpImageSampleProjExplicitLod
    93: (True, True, 6, 3),  # OpImageSampleProjDrefImplicitLod
    94: (True, True, 7, 3),  # OpImageSampleProjDrefExplicitLod
    95: (True, True, 5, 2),  # OpImageFetch
    96: (True, True, 6, 3),  # OpImageGather
    97: (True, True, 6, 3),  # OpImageDrefGather
    98: (True, True, 5, 2),  # OpImageRead
    99: (False, False, 4, 3),  # OpImageWrite
    100: (True, True, 4, 1),  # OpImage
    101: (True, True, 4, 1),  # OpImageQueryFormat
    102: (True, True, 4, 1),  # OpImageQueryOrder
    103: (True, True, 5, 2),  # OpImageQuerySizeLod
    104: (True, True, 4, 1),  # OpImageQuerySize
    105: (True, True, 5, 2),  # OpImageQueryLod
    106: (True, True, 4, 1),  # OpImageQueryLevels
    107: (True, True, 4, 1),  # OpImageQuerySamples
    109: (True, True, 4, 1),  # OpConvertFToU
    110: (True, True, 4, 1),  # OpConvertFToS
    111: (True, True, 4, 1),  # OpConvertSToF
    112: (True, True, 4, 1),  # OpConvertUToF
    113: (True, True, 4, 1),  # OpUConvert
    114: (True, True, 4, 1),  # OpSConvert
    115: (True, True, 4, 1),  # OpFConvert
    116: (True, True, 4, 1),  # OpQuantizeToF16
    117: (True, True, 4, 1),  # OpConvertPtrToU
    118: (True, True, 4, 1),  # OpSatConvertSToU
    119: (True, True, 4, 1),  # OpSatConvertUToS
    120: (True, True, 4, 1),  # OpConvertUToPtr
    121: (True, True, 4, 1),  # OpPtrCastToGeneric
    122: (True, True, 4, 1),  # OpGenericCastToPtr
    123: (True, True, 5, 1),  # OpGenericCastToPtrExplicit
    124: (True, True, 4, 1),  # OpBitcast
    126: (True, True, 4, 1),  # OpSNegate
    127: (True, True, 4, 1),  # OpFNegate
    128: (True, True, 5, 2),  # OpIAdd
    129: (True, True, 5, 2),  # OpFAdd
    130: (True, True, 5, 2),  # OpISub
    131: (True, True, 5, 2),  # OpFSub
    132: (True, True, 5, 2),  # OpIMul
    133: (True, True, 5, 2),  # OpFMul
    134: (True, True, 5, 2),  # OpUDiv
    135: (True, True, 5, 2),  # OpSDiv
    136: (True, True, 5, 2),  # OpFDiv
    137: (True, True, 5, 2),  # OpUMod
    138: (True, True, 5, 2),  # OpSRem
    139: (True, True, 5, 2),  # OpSMod
    140: (True, True, 5, 2),  # OpFRem
    141: (True, True, 5, 2),  # OpFMod
    142: (True, True, 5, 2),  # OpVectorTimesScalar
    143: (True, True, 5, 2),  # OpMatrixTimesScalar
    144: (True, True, 5, 2),  # OpVectorTimesMatrix
    145: (True, True, 5, 2),  # OpMatrixTimesVector
    146: (True, True, 5, 2),  # OpMatrixTimesMatrix
    147: (True, True, 5, 2),  # OpOuterProduct
    148: (True, True, 5, 2),  # OpDot
    149: (True, True, 5, 2),  # OpIAddCarry
    150: (True, True, 5, 2),  # OpISubBorrow
    151: (True, True, 5, 2),  # OpUMulExtended
    152: (True, True, 5, 2),  # OpSMulExtended
    154: (True, True, 4, 1),  # OpAny
    155: (True, True, 4, 1),  # OpAll
    156: (True, True, 4, 1),  # OpIsNan
    157: (True, True, 4, 1),  # OpIsInf
    158: (True, True, 4, 1),  # OpIsFinite
    159: (True, True, 4, 1),  # OpIsNormal
    160: (True, True, 4, 1),  # OpSignBitSet
    161: (True, True, 5, 2),  # OpLessOrGreater
    162: (True, True, 5, 2),  # OpOrdered
    163: (True, True, 5, 2),  # OpUnordered
    164: (True, True, 5, 2),  # OpLogicalEqual
    165: (True, True, 5, 2),  # OpLogicalNotEqual
    166: (True, True, 5, 2),  # OpLogicalOr
    167: (True, True, 5, 2),  # OpLogicalAnd
    168: (True, True, 4, 1),  # OpLogicalNot
    169: (True, True, 6, 3),  # OpSelect
    170: (True, True, 5, 2),  # OpIEqual
    171: (True, True, 5, 2),  # OpINotEqual
    172: (True, True, 5, 2),  # OpUGreaterThan
    173: (True, True, 5, 2),  # OpSGreaterThan
    174: (True, True, 5, 2),  # OpUGreaterThanEqual
    175: (True, True, 5, 2),  # OpSGreaterThanEqual
    176: (True, True, 5, 2),  # OpULessThan
    177: (True, True, 5, 2),  # OpSLessThan
    178: (True, True, 5, 2),  # OpULessThanEqual
    179: (True, True, 5, 2),  # OpSLessThanEqual
    180: (True, True, 5, 2),  # OpFOrdEqual
    181: (True, True, 5, 2),  # OpFUnordEqual
    182: (True, True, 5, 2),  # OpFOrdNotEqual
    183: (True, True, 5, 2),  # OpFUnordNotEqual
    184: (True, True, 5, 2),  # OpFOrdLessThan
    185: (True, True, 5, 2),  # OpFUnordLessThan
    186: (True, True, 5, 2),  # OpFOrdGreaterThan
    187: (True, True, 5, 2),  # OpFUnordGreaterThan
    188: (True, True, 5, 2),  # OpFOrdLessThanEqual
    189: (True, True, 5, 2),  # OpFUnordLessThanEqual
    190: (True, True, 5, 2),  # OpFOrdGreaterThanEqual
    191: (True, True, 5, 2),  # OpFUnordGreaterThanEqual
    194: (True, True, 5, 2),  # OpShiftRightLogical
    195: (True, True, 5, 2),  # OpShiftRightArithmetic
    196: (True, True, 5, 2),  # OpShiftLeftLogical
    197: (True, True, 5, 2),  # OpBitwiseOr
    198: (True, True, 5, 2),  # OpBitwiseXor
    199: (True, True, 5, 2),  # OpBitwiseAnd
    200: (True, True, 4, 1),  # OpNot
    201: (True, True, 7, 4),  # OpBitFieldInsert
    202: (True, True, 6, 3),  # OpBitFieldSExtract
    203: (True, True, 6, 3),  # OpBitFieldUExtract
    204: (True, True, 4, 1),  # OpBitReverse
    205: (True, True, 4, 1),  # OpBitCount
    207: (True, True, 4, 1),  # OpDPdx
    208: (True, True, 4, 1),  # OpDPdy
    209: (True, True, 4, 1),  # OpFwidth
    210: (True, True, 4, 1),  # OpDPdxFine
    211: (True, True, 4, 1),  # OpDPdyFine
    212: (True, True, 4, 1),  # OpFwidthFine
    213: (True, True, 4, 1),  # OpDPdxCoarse
    214: (True, True, 4, 1),  # OpDPdyCoarse
    215: (True, True, 4, 1),  # OpFwidthCoarse
    218: (False, False, 1, 0),  # OpEmitVertex
    219: (False, False, 1, 0),  # OpEndPrimitive
    220: (False, False, 2, 1),  # OpEmitStreamVertex
    221: (False, False, 2, 1),  # OpEndStreamPrimitive
    224: (False, False, 4, 3),  # OpControlBarrier
    225: (False, False, 3, 2),  # OpMemoryBarrier
    227: (True, True, 6, 3),  # OpAtomicLoad
    228: (False, False, 5, 4),  # OpAtomicStore
    229: (True, True, 7, 4),  # OpAtomicExchange
    230: (True, True, 9, 6),  # OpAtomicCompareExchange
    231: (True, True, 9, 6),  # OpAtomicCompareExchangeWeak
    232: (True, True, 6, 3),  # OpAtomicIIncrement
    233: (True, True, 6, 3),  # OpAtomicIDecrement
    234: (True, True, 7, 4),  # OpAtomicIAdd
    235: (True, True, 7, 4),  # OpAtomicISub
    236: (True, True, 7, 4),  # OpAtomicSMin
    237: (True, True, 7, 4),  # OpAtomicUMin
    238: (True, True, 7, 4),  # OpAtomicSMax
    239: (True, True, 7, 4),  # OpAtomicUMax
    240: (True, True, 7, 4),  # OpAtomicAnd
    241: (True, True, 7, 4),  # OpAtomicOr
    242: (True, True, 7, 4),  # OpAtomicXor
    245: (True, True, 3, 0),  # OpPhi
    246: (False, False, 4, 2),  # OpLoopMerge
    247: (False, False, 3, 1),  # OpSelectionMerge
    248: (False, True, 2, 0),  # OpLabel
    249: (False, False, 2, 1),  # OpBranch
    250: (False, False, 4, 3),  # OpBranchConditional
    251: (False, False, 3, 2),  # OpSwitch
    252: (False, False, 1, 0),  # OpKill
    253: (False, False, 1, 0),  # OpReturn
    254: (False, False, 2, 1),  # OpReturnValue
    255: (False, False, 1, 0),  # OpUnreachable
    256: (False, False, 3, 1),  # OpLifetimeStart
    257: (False, False, 3, 1),  # OpLifetimeStop
    259: (True, True, 9, 6),  # OpGroupAsyncCopy
    260: (False, False, 4, 3),  # OpGroupWaitEvents
    261: (True, True, 5, 2),  # OpGroupAll
    262: (True, True, 5, 2),  # OpGroupAny
    263: (True, True, 6, 3),  # OpGroupBroadcast
    264: (True, True, 6, 1),  # OpGroupIAdd
    265: (True, True, 6, 1),  # OpGroupFAdd
    266: (True, True, 6, 1),  # OpGroupFMin
    267: (True, True, 6, 1),  # OpGroupUMin
    268: (True, True, 6, 1),  # OpGroupSMin
    269: (True, True, 6, 1),  # OpGroupFMax
    270: (True, True, 6, 1),  # OpGroupUMax
    271: (True, True, 6, 1),  # OpGroupSMax
    274: (True, True, 7, 4),  # OpReadPipe
    275: (True, True, 7, 4),  # OpWritePipe
    276: (True, True, 9, 6),  # OpReservedReadPipe
    277: (True, True, 9, 6),  # OpReservedWritePipe
    278: (True, True, 7, 4),  # OpReserveReadPipePackets
    279: (True, True, 7, 4),  # OpReserveWritePipePackets
    280: (False, False, 5, 4),  # OpCommitReadPipe
    281: (False, False, 5, 4),  # OpCommitWritePipe
    282: (True, True, 4, 1),  # OpIsValidReserveId
    283: (True, True, 6, 3),  # OpGetNumPipePackets
    284: (True, True, 6, 3),  # OpGetMaxPipePackets
    285: (True, True, 8, 5),  # OpGroupReserveReadPipePackets
    286: (True, True, 8, 5),  # OpGroupReserveWritePipePackets
    287: (False, False, 6, 5),  # OpGroupCommitReadPipe
    288: (False, False, 6, 5),  # OpGroupCommitWritePipe
    291: (True, True, 7, 4),  # OpEnqueueMarker
    292: (True, True, 13, 65535),  # OpEnqueueKernel
    293: (True, True, 8, 5),  # OpGetKernelNDrangeSubGroupCount
    294: (True, True, 8, 5),  # OpGetKernelNDrangeMaxSubGroupSize
    295: (True, True, 7, 4),  # OpGetKernelWorkGroupSize
    296: (True, True, 7, 4),  # OpGetKernelPreferredWorkGroupSizeMultiple
    297: (False, False, 2, 1),  # OpRetainEvent
    298: (False, False, 2, 1),  # OpReleaseEvent
    299: (True, True, 3, 0),  # OpCreateUserEvent
    300: (True, True, 4, 1),  # OpIsValidEvent
    301: (False, False, 3, 2),  # OpSetUserEventStatus
    302: (False, False, 4, 3),  # OpCaptureEventProfilingInfo
    303: (True, True, 3, 0),  # OpGetDefaultQueue
    304: (True, True, 6, 3),  # OpBuildNDRange
    305: (True, True, 5, 2),  # OpImageSparseSampleImplicitLod
    306: (True, True, 6, 2),  # OpImageSparseSampleExplicitLod
    307: (True, True, 6, 3),  # OpImageSparseSampleDrefImplicitLod
    308: (True, True, 7, 3),  # OpImageSparseSampleDrefExplicitLod
    309: (True, True, 5, 2),  # OpImageSparseSampleProjImplicitLod
    310: (True, True, 6, 2),  # OpImageSparseSampleProjExplicitLod
    311: (True, True, 6, 3),  # OpImageSparseSampleProjDrefImplicitLod
    312: (True, True, 7, 3),  # OpImageSparseSampleProjDrefExplicitLod
    313: (True, True, 5, 2),  # OpImageSparseFetch
    314: (True, True, 6, 3),  # OpImageSparseGather
    315: (True, True, 6, 3),  # OpImageSparseDrefGather
    316: (True, True, 4, 1),  # OpImageSparseTexelsResident
    317: (False, False, 1, 0),  # OpNoLine
    318: (True, True, 6, 3),  # OpAtomicFlagTestAndSet
    319: (False, False, 4, 3),  # OpAtomicFlagClear
    320: (True, True, 5, 2),  # OpImageSparseRead
    321: (True, True, 4, 1),  # OpSizeOf
    322: (False, True, 2, 0),  # OpTypePipeStorage
    323: (True, True, 6, 0),  # OpConstantPipeStorage
    324: (True, True, 4, 1),  # OpCreatePipeFromPipeStorage
    325: (True, True, 8, 5),  # OpGetKernelLocalSizeForSubgroupCount
    326: (True, True, 7, 4),  # OpGetKernelMaxNumSubgroups
    327: (False, True, 2, 0),  # OpTypeNamedBarrier
    328: (True, True, 4, 1),  # OpNamedBarrierInitialize
    329: (False, False, 4, 3),  # OpMemoryNamedBarrier
    330: (False, False, 2, 0),  # OpModuleProcessed
    331: (False, False, 3, 1),  # OpExecutionModeId
    332: (False, False, 3, 1),  # OpDecorateId
    333: (True, True, 4, 1),  # OpGroupNonUniformElect
    334: (True, True, 5, 2),  # OpGroupNonUniformAll
    335: (True, True, 5, 2),  # OpGroupNonUniformAny
    336: (True, True, 5, 2),  # OpGroupNonUniformAllEqual
    337: (True, True, 6, 3),  # OpGroupNonUniformBroadcast
    338: (True, True, 5, 2),  # OpGroupNonUniformBroadcastFirst
    339: (True, True, 5, 2),  # OpGroupNonUniformBallot
    340: (True, True, 5, 2),  # OpGroupNonUniformInverseBallot
    341: (True, True, 6, 3),  # OpGroupNonUniformBallotBitExtract
    342: (True, True, 6, 1),  # OpGroupNonUniformBallotBitCount
    343: (True, True, 5, 2),  # OpGroupNonUniformBallotFindLSB
    344: (True, True, 5, 2),  # OpGroupNonUniformBallotFindMSB
    345: (True, True, 6, 3),  # OpGroupNonUniformShuffle
    346: (True, True, 6, 3),  # OpGroupNonUniformShuffleXor
    347: (True, True, 6, 3),  # OpGroupNonUniformShuffleUp
    348: (True, True, 6, 3),  # OpGroupNonUniformShuffleDown
    349: (True, True, 6, 1),  # OpGroupNonUniformIAdd
    350: (True, True, 6, 1),  # OpGroupNonUniformFAdd
    351: (True, True, 6, 1),  # OpGroupNonUniformIMul
    352: (True, True, 6, 1),  # OpGroupNonUniformFMul
    353: (True, True, 6, 1),  # OpGroupNonUniformSMin
    354: (True, True, 6, 1),  # OpGroupNonUniformUMin
    355: (True, True, 6, 1),  # OpGroupNonUniformFMin
    356: (True, True, 6, 1),  # OpGroupNonUniformSMax
    357: (True, True, 6, 1),  # OpGroupNonUniformUMax
    358: (True, True, 6, 1),  # OpGroupNonUniformFMax
    359: (True, True, 6, 1),  # OpGroupNonUniformBitwiseAnd
    360: (True, True, 6, 1),  # OpGroupNonUniformBitwiseOr
    361: (True, True, 6, 1),  # OpGroupNonUniformBitwiseXor
    362: (True, True, 6, 1),  # OpGroupNonUniformLogicalAnd
    363: (True, True, 6, 1),  # OpGroupNonUniformLogicalOr
    364: (True, True, 6, 1),  # OpGroupNonUniformLogicalXor
    365: (True, True, 6, 3),  # OpGroupNonUniformQuadBroadcast
    366: (True, True, 6, 3),  # OpGroupNonUniformQuadSwap
    400: (True, True, 4, 1),  # OpCopyLogical
    401: (True, True, 5, 2),  # OpPtrEqual
    402: (True, True, 5, 2),  # OpPtrNotEqual
    403: (True, True, 5, 2),  # OpPtrDiff
    4160: (True, True, 4, 2),  # OpColorAttachmentReadEXT
    4161: (True, True, 3, 1),  # OpDepthAttachmentReadEXT
    4162: (True, True, 3, 1),  # OpStencilAttachmentReadEXT
    4163: (False, True, 3, 3),  # OpTypeTensorARM
    4164: (True, True, 5, 2),  # OpTensorReadARM
    4165: (False, False, 4, 3),  # OpTensorWriteARM
    4166: (True, True, 5, 2),  # OpTensorQuerySizeARM
    4181: (True, True, 4, 0),  # OpGraphConstantARM
    4182: (False, False, 3, 1),  # OpGraphEntryPointARM
    4183: (True, True, 3, 0),  # OpGraphARM
    4184: (True, True, 4, 65535),  # OpGraphInputARM
    4185: (False, False, 3, 65535),  # OpGraphSetOutputARM
    4186: (False, False, 1, 0),  # OpGraphEndARM
    4190: (False, True, 3, 0),  # OpTypeGraphARM
    4416: (False, False, 1, 0),  # OpTerminateInvocation
    4417: (False, True, 3, 0),  # OpTypeUntypedPointerKHR
    4418: (True, True, 4, 0),  # OpUntypedVariableKHR
    4419: (True, True, 5, 65535),  # OpUntypedAccessChainKHR
    4420: (True, True, 5, 65535),  # OpUntypedInBoundsAccessChainKHR
    4421: (True, True, 4, 1),  # OpSubgroupBallotKHR
    4422: (True, True, 4, 1),  # OpSubgroupFirstInvocationKHR
    4423: (True, True, 6, 65535),  # OpUntypedPtrAccessChainKHR
    4424: (True, True, 6, 65535),  # OpUntypedInBoundsPtrAccessChainKHR
    4425: (True, True, 6, 2),  # OpUntypedArrayLengthKHR
    4426: (False, False, 3, 5),  # OpUntypedPrefetchKHR
    4427: (True, True, 6, 3),  # OpFmaKHR
    4428: (True, True, 4, 1),  # OpSubgroupAllKHR
    4429: (True, True, 4, 1),  # OpSubgroupAnyKHR
    4430: (True, True, 4, 1),  # OpSubgroupAllEqualKHR
    4431: (True, True, 6, 4),  # OpGroupNonUniformRotateKHR
    4432: (True, True, 5, 2),  # OpSubgroupReadInvocationKHR
    4433: (True, True, 5, 1),  # OpExtInstWithForwardRefsKHR
    4434: (True, True, 10, 7),  # OpUntypedGroupAsyncCopyKHR
    4445: (False, False, 12, 11),  # OpTraceRayKHR
    4446: (False, False, 3, 2),  # OpExecuteCallableKHR
    4447: (True, True, 4, 1),  # OpConvertUToAccelerationStructureKHR
    4448: (False, False, 1, 0),  # OpIgnoreIntersectionKHR
    4449: (False, False, 1, 0),  # OpTerminateRayKHR
    4450: (True, True, 5, 2),  # OpSDot
    4451: (True, True, 5, 2),  # OpUDot
    4452: (True, True, 5, 2),  # OpSUDot
    4453: (True, True, 6, 3),  # OpSDotAccSat
    4454: (True, True, 6, 3),  # OpUDotAccSat
    4455: (True, True, 6, 3),  # OpSUDotAccSat
    4456: (False, True, 7, 5),  # OpTypeCooperativeMatrixKHR
    4457: (True, True, 5, 3),  # OpCooperativeMatrixLoadKHR
    4458: (False, False, 4, 4),  # OpCooperativeMatrixStoreKHR
    4459: (True, True, 6, 3),  # OpCooperativeMatrixMulAddKHR
    4460: (True, True, 4, 1),  # OpCooperativeMatrixLengthKHR
    4461: (True, True, 4, 1),  # OpConstantCompositeReplicateEXT
    4462: (True, True, 4, 1),  # OpSpecConstantCompositeReplicateEXT
    4463: (True, True, 4, 1),  # OpCompositeConstructReplicateEXT
    4472: (False, True, 2, 0),  # OpTypeRayQueryKHR
    4473: (False, False, 9, 8),  # OpRayQueryInitializeKHR
    4474: (False, False, 2, 1),  # OpRayQueryTerminateKHR
    4475: (False, False, 3, 2),  # OpRayQueryGenerateIntersectionKHR
    4476: (False, False, 2, 1),  # OpRayQueryConfirmIntersectionKHR
    4477: (True, True, 4, 1),  # OpRayQueryProceedKHR
    4479: (True, True, 5, 2),  # OpRayQueryGetIntersectionTypeKHR
    4480: (True, True, 6, 3),  # OpImageSampleWeightedQCOM
    4481: (True, True, 6, 3),  # OpImageBoxFilterQCOM
    4482: (True, True, 8, 5),  # OpImageBlockMatchSSDQCOM
    4483: (True, True, 8, 5),  # OpImageBlockMatchSADQCOM
    4497: (True, True, 4, 1),  # OpBitCastArrayQCOM
    4500: (True, True, 8, 5),  # OpImageBlockMatchWindowSSDQCOM
    4501: (True, True, 8, 5),  # OpImageBlockMatchWindowSADQCOM
    4502: (True, True, 8, 5),  # OpImageBlockMatchGatherSSDQCOM
    4503: (True, True, 8, 5),  # OpImageBlockMatchGatherSADQCOM
    4540: (True, True, 4, 1),  # OpCompositeConstructCoopMatQCOM
    4541: (True, True, 4, 1),  # OpCompositeExtractCoopMatQCOM
    4542: (True, True, 5, 2),  # OpExtractSubArrayQCOM
    5000: (True, True, 6, 1),  # OpGroupIAddNonUniformAMD
    5001: (True, True, 6, 1),  # OpGroupFAddNonUniformAMD
    5002: (True, True, 6, 1),  # OpGroupFMinNonUniformAMD
    5003: (True, True, 6, 1),  # OpGroupUMinNonUniformAMD
    5004: (True, True, 6, 1),  # OpGroupSMinNonUniformAMD
    5005: (True, True, 6, 1),  # OpGroupFMaxNonUniformAMD
    5006: (True, True, 6, 1),  # OpGroupUMaxNonUniformAMD
    5007: (True, True, 6, 1),  # OpGroupSMaxNonUniformAMD
    5011: (True, True, 5, 2),  # OpFragmentMaskFetchAMD
    5012: (True, True, 6, 3),  # OpFragmentFetchAMD
    5056: (True, True, 4, 1),  # OpReadClockKHR
    5074: (True, True, 6, 3),  # OpAllocateNodePayloadsAMDX
    5075: (False, False, 2, 1),  # OpEnqueueNodePayloadsAMDX
    5076: (False, True, 3, 1),  # OpTypeNodePayloadArrayAMDX
    5078: (True, True, 4, 1),  # OpFinishWritingNodePayloadAMDX
    5090: (True, True, 4, 1),  # OpNodePayloadArrayLengthAMDX
    5101: (True, True, 5, 2),  # OpIsNodePayloadValidAMDX
    5103: (False, True, 3, 0),  # OpConstantStringAMDX
    5104: (False, True, 3, 0),  # OpSpecConstantStringAMDX
    5110: (True, True, 4, 1),  # OpGroupNonUniformQuadAllKHR
    5111: (True, True, 4, 1),  # OpGroupNonUniformQuadAnyKHR
    5115: (False, True, 3, 0),  # OpTypeBufferEXT
    5119: (True, True, 4, 1),  # OpBufferPointerEXT
    5121: (False, False, 3, 2),  # OpAbortKHR
    5126: (True, True, 7, 4),  # OpUntypedImageTexelPointerEXT
    5127: (False, False, 4, 1),  # OpMemberDecorateIdEXT
    5129: (True, True, 4, 1),  # OpConstantSizeOfEXT
    5147: (True, True, 3, 0),  # OpConstantDataKHR
    5148: (True, True, 3, 0),  # OpSpecConstantDataKHR
    5158: (True, True, 3, 0),  # OpPoisonKHR
    5159: (True, True, 4, 1),  # OpFreezeKHR
    5249: (False, False, 15, 14),  # OpHitObjectRecordHitMotionNV
    5250: (False, False, 14, 13),  # OpHitObjectRecordHitWithIndexMotionNV
    5251: (False, False, 8, 7),  # OpHitObjectRecordMissMotionNV
    5252: (True, True, 4, 1),  # OpHitObjectGetWorldToObjectNV
    5253: (True, True, 4, 1),  # OpHitObjectGetObjectToWorldNV
    5254: (True, True, 4, 1),  # OpHitObjectGetObjectRayDirectionNV
    5255: (True, True, 4, 1),  # OpHitObjectGetObjectRayOriginNV
    5256: (False, False, 14, 13),  # OpHitObjectTraceRayMotionNV
    5257: (True, True, 4, 1),  # OpHitObjectGetShaderRecordBufferHandleNV
    5258: (True, True, 4, 1),  # OpHitObjectGetShaderBindingTableRecordIndexNV
    5259: (False, False, 2, 1),  # OpHitObjectRecordEmptyNV
    5260: (False, False, 13, 12),  # OpHitObjectTraceRayNV
    5261: (False, False, 14, 13),  # OpHitObjectRecordHitNV
    5262: (False, False, 13, 12),  # OpHitObjectRecordHitWithIndexNV
    5263: (False, False, 7, 6),  # OpHitObjectRecordMissNV
    5264: (False, False, 3, 2),  # OpHitObjectExecuteShaderNV
    5265: (True, True, 4, 1),  # OpHitObjectGetCurrentTimeNV
    5266: (False, False, 3, 2),  # OpHitObjectGetAttributesNV
    5267: (True, True, 4, 1),  # OpHitObjectGetHitKindNV
    5268: (True, True, 4, 1),  # OpHitObjectGetPrimitiveIndexNV
    5269: (True, True, 4, 1),  # OpHitObjectGetGeometryIndexNV
    5270: (True, True, 4, 1),  # OpHitObjectGetInstanceIdNV
    5271: (True, True, 4, 1),  # OpHitObjectGetInstanceCustomIndexNV
    5272: (True, True, 4, 1),  # OpHitObjectGetWorldRayDirectionNV
    5273: (True, True, 4, 1),  # OpHitObjectGetWorldRayOriginNV
    5274: (True, True, 4, 1),  # OpHitObjectGetRayTMaxNV
    5275: (True, True, 4, 1),  # OpHitObjectGetRayTMinNV
    5276: (True, True, 4, 1),  # OpHitObjectIsEmptyNV
    5277: (True, True, 4, 1),  # OpHitObjectIsHitNV
    5278: (True, True, 4, 1),  # OpHitObjectIsMissNV
    5279: (False, False, 2, 3),  # OpReorderThreadWithHitObjectNV
    5280: (False, False, 3, 2),  # OpReorderThreadWithHintNV
    5281: (False, True, 2, 0),  # OpTypeHitObjectNV
    5283: (True, True, 7, 4),  # OpImageSampleFootprintNV
    5288: (False, True, 4, 2),  # OpTypeVectorIdEXT
    5289: (True, True, 12, 10),  # OpCooperativeVectorMatrixMulNV
    5290: (False, False, 7, 7),  # OpCooperativeVectorOuterProductAccumulateNV
    5291: (False, False, 4, 3),  # OpCooperativeVectorReduceSumAccumulateNV
    5292: (True, True, 15, 13),  # OpCooperativeVectorMatrixMulAddNV
    5293: (True, True, 4, 1),  # OpCooperativeMatrixConvertNV
    5294: (False, False, 4, 4),  # OpEmitMeshTasksEXT
    5295: (False, False, 3, 2),  # OpSetMeshOutputsEXT
    5296: (True, True, 4, 1),  # OpGroupNonUniformPartitionEXT
    5299: (False, False, 3, 2),  # OpWritePackedPrimitiveIndices4x8NV
    5300: (True, True, 8, 5),  # OpFetchMicroTriangleVertexPositionNV
    5301: (True, True, 8, 5),  # OpFetchMicroTriangleVertexBarycentricNV
    5302: (True, True, 5, 2),  # OpCooperativeVectorLoadNV
    5303: (False, False, 4, 3),  # OpCooperativeVectorStoreNV
    5304: (False, False, 5, 4),  # OpHitObjectRecordFromQueryEXT
    5305: (False, False, 8, 7),  # OpHitObjectRecordMissEXT
    5306: (False, False, 9, 8),  # OpHitObjectRecordMissMotionEXT
    5307: (True, True, 4, 1),  # OpHitObjectGetIntersectionTriangleVertexPositionsEXT
    5308: (True, True, 4, 1),  # OpHitObjectGetRayFlagsEXT
    5309: (False, False, 3, 2),  # OpHitObjectSetShaderBindingTableRecordIndexEXT
    5310: (False, False, 3, 4),  # OpHitObjectReorderExecuteShaderEXT
    5311: (False, False, 13, 14),  # OpHitObjectTraceReorderExecuteEXT
    5312: (False, False, 14, 15),  # OpHitObjectTraceMotionReorderExecuteEXT
    5313: (False, True, 2, 0),  # OpTypeHitObjectEXT
    5314: (False, False, 3, 2),  # OpReorderThreadWithHintEXT
    5315: (False, False, 2, 3),  # OpReorderThreadWithHitObjectEXT
    5316: (False, False, 13, 12),  # OpHitObjectTraceRayEXT
    5317: (False, False, 14, 13),  # OpHitObjectTraceRayMotionEXT
    5318: (False, False, 2, 1),  # OpHitObjectRecordEmptyEXT
    5319: (False, False, 3, 2),  # OpHitObjectExecuteShaderEXT
    5320: (True, True, 4, 1),  # OpHitObjectGetCurrentTimeEXT
    5321: (False, False, 3, 2),  # OpHitObjectGetAttributesEXT
    5322: (True, True, 4, 1),  # OpHitObjectGetHitKindEXT
    5323: (True, True, 4, 1),  # OpHitObjectGetPrimitiveIndexEXT
    5324: (True, True, 4, 1),  # OpHitObjectGetGeometryIndexEXT
    5325: (True, True, 4, 1),  # OpHitObjectGetInstanceIdEXT
    5326: (True, True, 4, 1),  # OpHitObjectGetInstanceCustomIndexEXT
    5327: (True, True, 4, 1),  # OpHitObjectGetObjectRayOriginEXT
    5328: (True, True, 4, 1),  # OpHitObjectGetObjectRayDirectionEXT
    5329: (True, True, 4, 1),  # OpHitObjectGetWorldRayDirectionEXT
    5330: (True, True, 4, 1),  # OpHitObjectGetWorldRayOriginEXT
    5331: (True, True, 4, 1),  # OpHitObjectGetObjectToWorldEXT
    5332: (True, True, 4, 1),  # OpHitObjectGetWorldToObjectEXT
    5333: (True, True, 4, 1),  # OpHitObjectGetRayTMaxEXT
    5334: (True, True, 5, 2),  # OpReportIntersectionKHR
    5335: (False, False, 1, 0),  # OpIgnoreIntersectionNV
    5336: (False, False, 1, 0),  # OpTerminateRayNV
    5337: (False, False, 12, 11),  # OpTraceNV
    5338: (False, False, 13, 12),  # OpTraceMotionNV
    5339: (False, False, 13, 12),  # OpTraceRayMotionNV
    5340: (True, True, 5, 2),  # OpRayQueryGetIntersectionTriangleVertexPositionsKHR
    5341: (False, True, 2, 0),  # OpTypeAccelerationStructureKHR
    5344: (False, False, 3, 2),  # OpExecuteCallableNV
    5345: (True, True, 5, 2),  # OpRayQueryGetIntersectionClusterIdNV
    5346: (True, True, 4, 1),  # OpHitObjectGetClusterIdNV
    5347: (True, True, 4, 1),  # OpHitObjectGetRayTMinEXT
    5348: (True, True, 4, 1),  # OpHitObjectGetShaderBindingTableRecordIndexEXT
    5349: (True, True, 4, 1),  # OpHitObjectGetShaderRecordBufferHandleEXT
    5350: (True, True, 4, 1),  # OpHitObjectIsEmptyEXT
    5351: (True, True, 4, 1),  # OpHitObjectIsHitEXT
    5352: (True, True, 4, 1),  # OpHitObjectIsMissEXT
    5358: (False, True, 6, 4),  # OpTypeCooperativeMatrixNV
    5359: (True, True, 6, 3),  # OpCooperativeMatrixLoadNV
    5360: (False, False, 5, 4),  # OpCooperativeMatrixStoreNV
    5361: (True, True, 6, 3),  # OpCooperativeMatrixMulAddNV
    5362: (True, True, 4, 1),  # OpCooperativeMatrixLengthNV
    5364: (False, False, 1, 0),  # OpBeginInvocationInterlockEXT
    5365: (False, False, 1, 0),  # OpEndInvocationInterlockEXT
    5366: (True, True, 6, 1),  # OpCooperativeMatrixReduceNV
    5367: (True, True, 8, 3),  # OpCooperativeMatrixLoadTensorNV
    5368: (False, False, 6, 3),  # OpCooperativeMatrixStoreTensorNV
    5369: (True, True, 5, 65535),  # OpCooperativeMatrixPerElementOpNV
    5370: (False, True, 4, 2),  # OpTypeTensorLayoutNV
    5371: (False, True, 4, 65535),  # OpTypeTensorViewNV
    5372: (True, True, 3, 0),  # OpCreateTensorLayoutNV
    5373: (True, True, 4, 65535),  # OpTensorLayoutSetDimensionNV
    5374: (True, True, 4, 65535),  # OpTensorLayoutSetStrideNV
    5375: (True, True, 4, 65535),  # OpTensorLayoutSliceNV
    5376: (True, True, 5, 2),  # OpTensorLayoutSetClampValueNV
    5377: (True, True, 3, 0),  # OpCreateTensorViewNV
    5378: (True, True, 4, 65535),  # OpTensorViewSetDimensionNV
    5379: (True, True, 4, 65535),  # OpTensorViewSetStrideNV
    5380: (False, False, 1, 0),  # OpDemoteToHelperInvocation
    5381: (True, True, 3, 0),  # OpIsHelperInvocationEXT
    5382: (True, True, 8, 5),  # OpTensorViewSetClipNV
    5384: (True, True, 4, 65535),  # OpTensorLayoutSetBlockSizeNV
    5390: (True, True, 4, 1),  # OpCooperativeMatrixTransposeNV
    5391: (True, True, 4, 1),  # OpConvertUToImageNV
    5392: (True, True, 4, 1),  # OpConvertUToSamplerNV
    5393: (True, True, 4, 1),  # OpConvertImageToUNV
    5394: (True, True, 4, 1),  # OpConvertSamplerToUNV
    5395: (True, True, 4, 1),  # OpConvertUToSampledImageNV
    5396: (True, True, 4, 1),  # OpConvertSampledImageToUNV
    5397: (False, False, 2, 0),  # OpSamplerImageAddressingModeNV
    5398: (True, True, 7, 4),  # OpRawAccessChainNV
    5427: (True, True, 5, 2),  # OpRayQueryGetIntersectionSpherePositionNV
    5428: (True, True, 5, 2),  # OpRayQueryGetIntersectionSphereRadiusNV
    5429: (True, True, 5, 2),  # OpRayQueryGetIntersectionLSSPositionsNV
    5430: (True, True, 5, 2),  # OpRayQueryGetIntersectionLSSRadiiNV
    5431: (True, True, 5, 2),  # OpRayQueryGetIntersectionLSSHitValueNV
    5432: (True, True, 4, 1),  # OpHitObjectGetSpherePositionNV
    5433: (True, True, 4, 1),  # OpHitObjectGetSphereRadiusNV
    5434: (True, True, 4, 1),  # OpHitObjectGetLSSPositionsNV
    5435: (True, True, 4, 1),  # OpHitObjectGetLSSRadiiNV
    5436: (True, True, 4, 1),  # OpHitObjectIsSphereHitNV
    5437: (True, True, 4, 1),  # OpHitObjectIsLSSHitNV
    5438: (True, True, 5, 2),  # OpRayQueryIsSphereHitNV
    5439: (True, True, 5, 2),  # OpRayQueryIsLSSHitNV
    5571: (True, True, 5, 2),  # OpSubgroupShuffleINTEL
    5572: (True, True, 6, 3),  # OpSubgroupShuffleDownINTEL
    5573: (True, True, 6, 3),  # OpSubgroupShuffleUpINTEL
    5574: (True, True, 5, 2),  # OpSubgroupShuffleXorINTEL
    5575: (True, True, 4, 1),  # OpSubgroupBlockReadINTEL
    5576: (False, False, 3, 2),  # OpSubgroupBlockWriteINTEL
    5577: (True, True, 5, 2),  # OpSubgroupImageBlockReadINTEL
    5578: (False, False, 4, 3),  # OpSubgroupImageBlockWriteINTEL
    5580: (True, True, 7, 4),  # OpSubgroupImageMediaBlockReadINTEL
    5581: (False, False, 6, 5),  # OpSubgroupImageMediaBlockWriteINTEL
    5585: (True, True, 4, 1),  # OpUCountLeadingZerosINTEL
    5586: (True, True, 4, 1),  # OpUCountTrailingZerosINTEL
    5587: (True, True, 5, 2),  # OpAbsISubINTEL
    5588: (True, True, 5, 2),  # OpAbsUSubINTEL
    5589: (True, True, 5, 2),  # OpIAddSatINTEL
    5590: (True, True, 5, 2),  # OpUAddSatINTEL
    5591: (True, True, 5, 2),  # OpIAverageINTEL
    5592: (True, True, 5, 2),  # OpUAverageINTEL
    5593: (True, True, 5, 2),  # OpIAverageRoundedINTEL
    5594: (True, True, 5, 2),  # OpUAverageRoundedINTEL
    5595: (True, True, 5, 2),  # OpISubSatINTEL
    5596: (True, True, 5, 2),  # OpUSubSatINTEL
    5597: (True, True, 5, 2),  # OpIMul32x16INTEL
    5598: (True, True, 5, 2),  # OpUMul32x16INTEL
    5600: (True, True, 4, 1),  # OpConstantFunctionPointerINTEL
    5601: (True, True, 3, 65535),  # OpFunctionPointerCallINTEL
    5609: (False, True, 3, 0),  # OpAsmTargetINTEL
    5610: (True, True, 7, 2),  # OpAsmINTEL
    5611: (True, True, 4, 65535),  # OpAsmCallINTEL
    5614: (True, True, 7, 4),  # OpAtomicFMinEXT
    5615: (True, True, 7, 4),  # OpAtomicFMaxEXT
    5630: (False, False, 2, 1),  # OpAssumeTrueKHR
    5631: (True, True, 5, 2),  # OpExpectKHR
    5632: (False, False, 3, 1),  # OpDecorateString
    5633: (False, False, 4, 1),  # OpMemberDecorateString
    5699: (True, True, 5, 2),  # OpVmeImageINTEL
    5700: (False, True, 3, 1),  # OpTypeVmeImageINTEL
    5701: (False, True, 2, 0),  # OpTypeAvcImePayloadINTEL
    5702: (False, True, 2, 0),  # OpTypeAvcRefPayloadINTEL
    5703: (False, True, 2, 0),  # OpTypeAvcSicPayloadINTEL
    5704: (False, True, 2, 0),  # OpTypeAvcMcePayloadINTEL
    5705: (False, True, 2, 0),  # OpTypeAvcMceResultINTEL
    5706: (False, True, 2, 0),  # OpTypeAvcImeResultINTEL
    5707: (False, True, 2, 0),  # OpTypeAvcImeResultSingleReferenceStreamoutINTEL
    5708: (False, True, 2, 0),  # OpTypeAvcImeResultDualReferenceStreamoutINTEL
    5709: (False, True, 2, 0),  # OpTypeAvcImeSingleReferenceStreaminINTEL
    5710: (False, True, 2, 0),  # OpTypeAvcImeDualReferenceStreaminINTEL
    5711: (False, True, 2, 0),  # OpTypeAvcRefResultINTEL
    5712: (False, True, 2, 0),  # OpTypeAvcSicResultINTEL
    5713: (True, True, 5, 2),  # OpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL
    5714: (True, True, 5, 2),  # OpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL
    5715: (True, True, 5, 2),  # OpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL
    5716: (True, True, 5, 2),  # OpSubgroupAvcMceSetInterShapePenaltyINTEL
    5717: (True, True, 5, 2),  # OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL
    5718: (True, True, 5, 2),  # OpSubgroupAvcMceSetInterDirectionPenaltyINTEL
    5719: (True, True, 5, 2),  # OpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL
    5720: (True, True, 5, 2),  # OpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL
    5721: (True, True, 3, 0),  # OpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL
    5722: (True, True, 3, 0),  # OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL
    5723: (True, True, 3, 0),  # OpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL
    5724: (True, True, 7, 4),  # OpSubgroupAvcMceSetMotionVectorCostFunctionINTEL
    5725: (True, True, 5, 2),  # OpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL
    5726: (True, True, 3, 0),  # OpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL
    5727: (True, True, 3, 0),  # OpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL
    5728: (True, True, 4, 1),  # OpSubgroupAvcMceSetAcOnlyHaarINTEL
    5729: (True, True, 5, 2),  # OpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL
    5730: (True, True, 5, 2),  # OpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL
    5731: (True, True, 6, 3),  # OpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL
    5732: (True, True, 4, 1),  # OpSubgroupAvcMceConvertToImePayloadINTEL
    5733: (True, True, 4, 1),  # OpSubgroupAvcMceConvertToImeResultINTEL
    5734: (True, True, 4, 1),  # OpSubgroupAvcMceConvertToRefPayloadINTEL
    5735: (True, True, 4, 1),  # OpSubgroupAvcMceConvertToRefResultINTEL
    5736: (True, True, 4, 1),  # OpSubgroupAvcMceConvertToSicPayloadINTEL
    5737: (True, True, 4, 1),  # OpSubgroupAvcMceConvertToSicResultINTEL
    5738: (True, True, 4, 1),  # OpSubgroupAvcMceGetMotionVectorsINTEL
    5739: (True, True, 4, 1),  # OpSubgroupAvcMceGetInterDistortionsINTEL
    5740: (True, True, 4, 1),  # OpSubgroupAvcMceGetBestInterDistortionsINTEL
    5741: (True, True, 4, 1),  # OpSubgroupAvcMceGetInterMajorShapeINTEL
    5742: (True, True, 4, 1),  # OpSubgroupAvcMceGetInterMinorShapeINTEL
    5743: (True, True, 4, 1),  # OpSubgroupAvcMceGetInterDirectionsINTEL
    5744: (True, True, 4, 1),  # OpSubgroupAvcMceGetInterMotionVectorCountINTEL
    5745: (True, True, 4, 1),  # OpSubgroupAvcMceGetInterReferenceIdsINTEL
    5746: (True, True, 6, 3),  # OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL
    5747: (True, True, 6, 3),  # OpSubgroupAvcImeInitializeINTEL
    5748: (True, True, 6, 3),  # OpSubgroupAvcImeSetSingleReferenceINTEL
    5749: (True, True, 7, 4),  # OpSubgroupAvcImeSetDualReferenceINTEL
    5750: (True, True, 5, 2),  # OpSubgroupAvcImeRefWindowSizeINTEL
    5751: (True, True, 7, 4),  # OpSubgroupAvcImeAdjustRefOffsetINTEL
    5752: (True, True, 4, 1),  # OpSubgroupAvcImeConvertToMcePayloadINTEL
    5753: (True, True, 5, 2),  # OpSubgroupAvcImeSetMaxMotionVectorCountINTEL
    5754: (True, True, 4, 1),  # OpSubgroupAvcImeSetUnidirectionalMixDisableINTEL
    5755: (True, True, 5, 2),  # OpSubgroupAvcImeSetEarlySearchTerminationThresholdINTEL
    5756: (True, True, 5, 2),  # OpSubgroupAvcImeSetWeightedSadINTEL
    5757: (True, True, 6, 3),  # OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL
    5758: (True, True, 7, 4),  # OpSubgroupAvcImeEvaluateWithDualReferenceINTEL
    5759: (True, True, 7, 4),  # OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL
    5760: (True, True, 8, 5),  # OpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL
    5761: (True, True, 6, 3),  # OpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL
    5762: (True, True, 7, 4),  # OpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL
    5763: (True, True, 7, 4),  # OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL
    5764: (True, True, 8, 5),  # OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL
    5765: (True, True, 4, 1),  # OpSubgroupAvcImeConvertToMceResultINTEL
    5766: (True, True, 4, 1),  # OpSubgroupAvcImeGetSingleReferenceStreaminINTEL
    5767: (True, True, 4, 1),  # OpSubgroupAvcImeGetDualReferenceStreaminINTEL
    5768: (True, True, 4, 1),  # OpSubgroupAvcImeStripSingleReferenceStreamoutINTEL
    5769: (True, True, 4, 1),  # OpSubgroupAvcImeStripDualReferenceStreamoutINTEL
    5770: (True, True, 5, 2),  # OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL
    5771: (True, True, 5, 2),  # OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL
    5772: (True, True, 5, 2),  # OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL
    5773: (True, True, 6, 3),  # OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL
    5774: (True, True, 6, 3),  # OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL
    5775: (True, True, 6, 3),  # OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL
    5776: (True, True, 5, 2),  # OpSubgroupAvcImeGetBorderReachedINTEL
    5777: (True, True, 4, 1),  # OpSubgroupAvcImeGetTruncatedSearchIndicationINTEL
    5778: (True, True, 4, 1),  # OpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL
    5779: (True, True, 4, 1),  # OpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL
    5780: (True, True, 4, 1),  # OpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL
    5781: (True, True, 10, 7),  # OpSubgroupAvcFmeInitializeINTEL
    5782: (True, True, 11, 8),  # OpSubgroupAvcBmeInitializeINTEL
    5783: (True, True, 4, 1),  # OpSubgroupAvcRefConvertToMcePayloadINTEL
    5784: (True, True, 4, 1),  # OpSubgroupAvcRefSetBidirectionalMixDisableINTEL
    5785: (True, True, 4, 1),  # OpSubgroupAvcRefSetBilinearFilterEnableINTEL
    5786: (True, True, 6, 3),  # OpSubgroupAvcRefEvaluateWithSingleReferenceINTEL
    5787: (True, True, 7, 4),  # OpSubgroupAvcRefEvaluateWithDualReferenceINTEL
    5788: (True, True, 6, 3),  # OpSubgroupAvcRefEvaluateWithMultiReferenceINTEL
    5789: (True, True, 7, 4),  # OpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL
    5790: (True, True, 4, 1),  # OpSubgroupAvcRefConvertToMceResultINTEL
    5791: (True, True, 4, 1),  # OpSubgroupAvcSicInitializeINTEL
    5792: (True, True, 9, 6),  # OpSubgroupAvcSicConfigureSkcINTEL
    5793: (True, True, 11, 8),  # OpSubgroupAvcSicConfigureIpeLumaINTEL
    5794: (True, True, 14, 11),  # OpSubgroupAvcSicConfigureIpeLumaChromaINTEL
    5795: (True, True, 5, 2),  # OpSubgroupAvcSicGetMotionVectorMaskINTEL
    5796: (True, True, 4, 1),  # OpSubgroupAvcSicConvertToMcePayloadINTEL
    5797: (True, True, 5, 2),  # OpSubgroupAvcSicSetIntraLumaShapePenaltyINTEL
    5798: (True, True, 7, 4),  # OpSubgroupAvcSicSetIntraLumaModeCostFunctionINTEL
    5799: (True, True, 5, 2),  # OpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL
    5800: (True, True, 4, 1),  # OpSubgroupAvcSicSetBilinearFilterEnableINTEL
    5801: (True, True, 5, 2),  # OpSubgroupAvcSicSetSkcForwardTransformEnableINTEL
    5802: (True, True, 5, 2),  # OpSubgroupAvcSicSetBlockBasedRawSkipSadINTEL
    5803: (True, True, 5, 2),  # OpSubgroupAvcSicEvaluateIpeINTEL
    5804: (True, True, 6, 3),  # OpSubgroupAvcSicEvaluateWithSingleReferenceINTEL
    5805: (True, True, 7, 4),  # OpSubgroupAvcSicEvaluateWithDualReferenceINTEL
    5806: (True, True, 6, 3),  # OpSubgroupAvcSicEvaluateWithMultiReferenceINTEL
    5807: (True, True, 7, 4),  # OpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL
    5808: (True, True, 4, 1),  # OpSubgroupAvcSicConvertToMceResultINTEL
    5809: (True, True, 4, 1),  # OpSubgroupAvcSicGetIpeLumaShapeINTEL
    5810: (True, True, 4, 1),  # OpSubgroupAvcSicGetBestIpeLumaDistortionINTEL
    5811: (True, True, 4, 1),  # OpSubgroupAvcSicGetBestIpeChromaDistortionINTEL
    5812: (True, True, 4, 1),  # OpSubgroupAvcSicGetPackedIpeLumaModesINTEL
    5813: (True, True, 4, 1),  # OpSubgroupAvcSicGetIpeChromaModeINTEL
    5814: (True, True, 4, 1),  # OpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL
    5815: (True, True, 4, 1),  # OpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL
    5816: (True, True, 4, 1),  # OpSubgroupAvcSicGetInterRawSadsINTEL
    5818: (True, True, 4, 1),  # OpVariableLengthArrayINTEL
    5819: (True, True, 3, 0),  # OpSaveMemoryINTEL
    5820: (False, False, 2, 1),  # OpRestoreMemoryINTEL
    5840: (True, True, 9, 1),  # OpArbitraryFloatSinCosPiALTERA
    5841: (True, True, 9, 1),  # OpArbitraryFloatCastALTERA
    5842: (True, True, 9, 1),  # OpArbitraryFloatCastFromIntALTERA
    5843: (True, True, 9, 1),  # OpArbitraryFloatCastToIntALTERA
    5846: (True, True, 11, 1),  # OpArbitraryFloatAddALTERA
    5847: (True, True, 11, 1),  # OpArbitraryFloatSubALTERA
    5848: (True, True, 11, 1),  # OpArbitraryFloatMulALTERA
    5849: (True, True, 11, 1),  # OpArbitraryFloatDivALTERA
    5850: (True, True, 7, 1),  # OpArbitraryFloatGTALTERA
    5851: (True, True, 7, 1),  # OpArbitraryFloatGEALTERA
    5852: (True, True, 7, 1),  # OpArbitraryFloatLTALTERA
    5853: (True, True, 7, 1),  # OpArbitraryFloatLEALTERA
    5854: (True, True, 7, 1),  # OpArbitraryFloatEQALTERA
    5855: (True, True, 9, 1),  # OpArbitraryFloatRecipALTERA
    5856: (True, True, 9, 1),  # OpArbitraryFloatRSqrtALTERA
    5857: (True, True, 9, 1),  # OpArbitraryFloatCbrtALTERA
    5858: (True, True, 11, 1),  # OpArbitraryFloatHypotALTERA
    5859: (True, True, 9, 1),  # OpArbitraryFloatSqrtALTERA
    5860: (True, True, 9, 1),  # OpArbitraryFloatLogINTEL
    5861: (True, True, 9, 1),  # OpArbitraryFloatLog2INTEL
    5862: (True, True, 9, 1),  # OpArbitraryFloatLog10INTEL
    5863: (True, True, 9, 1),  # OpArbitraryFloatLog1pINTEL
    5864: (True, True, 9, 1),  # OpArbitraryFloatExpINTEL
    5865: (True, True, 9, 1),  # OpArbitraryFloatExp2INTEL
    5866: (True, True, 9, 1),  # OpArbitraryFloatExp10INTEL
    5867: (True, True, 9, 1),  # OpArbitraryFloatExpm1INTEL
    5868: (True, True, 9, 1),  # OpArbitraryFloatSinINTEL
    5869: (True, True, 9, 1),  # OpArbitraryFloatCosINTEL
    5870: (True, True, 9, 1),  # OpArbitraryFloatSinCosINTEL
    5871: (True, True, 9, 1),  # OpArbitraryFloatSinPiINTEL
    5872: (True, True, 9, 1),  # OpArbitraryFloatCosPiINTEL
    5873: (True, True, 9, 1),  # OpArbitraryFloatASinINTEL
    5874: (True, True, 9, 1),  # OpArbitraryFloatASinPiINTEL
    5875: (True, True, 9, 1),  # OpArbitraryFloatACosINTEL
    5876: (True, True, 9, 1),  # OpArbitraryFloatACosPiINTEL
    5877: (True, True, 9, 1),  # OpArbitraryFloatATanINTEL
    5878: (True, True, 9, 1),  # OpArbitraryFloatATanPiINTEL
    5879: (True, True, 11, 1),  # OpArbitraryFloatATan2INTEL
    5880: (True, True, 11, 1),  # OpArbitraryFloatPowINTEL
    5881: (True, True, 11, 1),  # OpArbitraryFloatPowRINTEL
    5882: (True, True, 11, 1),  # OpArbitraryFloatPowNINTEL
    5887: (False, False, 1, 0),  # OpLoopControlINTEL
    5911: (False, True, 2, 1),  # OpAliasDomainDeclINTEL
    5912: (False, True, 3, 2),  # OpAliasScopeDeclINTEL
    5913: (False, True, 2, 65535),  # OpAliasScopeListDeclINTEL
    5923: (True, True, 9, 1),  # OpFixedSqrtALTERA
    5924: (True, True, 9, 1),  # OpFixedRecipALTERA
    5925: (True, True, 9, 1),  # OpFixedRsqrtALTERA
    5926: (True, True, 9, 1),  # OpFixedSinALTERA
    5927: (True, True, 9, 1),  # OpFixedCosALTERA
    5928: (True, True, 9, 1),  # OpFixedSinCosALTERA
    5929: (True, True, 9, 1),  # OpFixedSinPiALTERA
    5930: (True, True, 9, 1),  # OpFixedCosPiALTERA
    5931: (True, True, 9, 1),  # OpFixedSinCosPiALTERA
    5932: (True, True, 9, 1),  # OpFixedLogALTERA
    5933: (True, True, 9, 1),  # OpFixedExpALTERA
    5934: (True, True, 4, 1),  # OpPtrCastToCrossWorkgroupALTERA
    5938: (True, True, 4, 1),  # OpCrossWorkgroupCastToPtrALTERA
    5946: (True, True, 5, 2),  # OpReadPipeBlockingALTERA
    5947: (True, True, 5, 2),  # OpWritePipeBlockingALTERA
    5949: (True, True, 4, 1),  # OpFPGARegALTERA
    6016: (True, True, 4, 1),  # OpRayQueryGetRayTMinKHR
    6017: (True, True, 4, 1),  # OpRayQueryGetRayFlagsKHR
    6018: (True, True, 5, 2),  # OpRayQueryGetIntersectionTKHR
    6019: (True, True, 5, 2),  # OpRayQueryGetIntersectionInstanceCustomIndexKHR
    6020: (True, True, 5, 2),  # OpRayQueryGetIntersectionInstanceIdKHR
    6021: (True, True, 5, 2),  # OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
    6022: (True, True, 5, 2),  # OpRayQueryGetIntersectionGeometryIndexKHR
    6023: (True, True, 5, 2),  # OpRayQueryGetIntersectionPrimitiveIndexKHR
    6024: (True, True, 5, 2),  # OpRayQueryGetIntersectionBarycentricsKHR
    6025: (True, True, 5, 2),  # OpRayQueryGetIntersectionFrontFaceKHR
    6026: (True, True, 4, 1),  # OpRayQueryGetIntersectionCandidateAABBOpaqueKHR
    6027: (True, True, 5, 2),  # OpRayQueryGetIntersectionObjectRayDirectionKHR
    6028: (True, True, 5, 2),  # OpRayQueryGetIntersectionObjectRayOriginKHR
    6029: (True, True, 4, 1),  # OpRayQueryGetWorldRayDirectionKHR
    6030: (True, True, 4, 1),  # OpRayQueryGetWorldRayOriginKHR
    6031: (True, True, 5, 2),  # OpRayQueryGetIntersectionObjectToWorldKHR
    6032: (True, True, 5, 2),  # OpRayQueryGetIntersectionWorldToObjectKHR
    6035: (True, True, 7, 4),  # OpAtomicFAddEXT
    6086: (False, True, 3, 0),  # OpTypeBufferSurfaceINTEL
    6090: (False, False, 1, 65535),  # OpTypeStructContinuedINTEL
    6091: (False, False, 1, 65535),  # OpConstantCompositeContinuedINTEL
    6092: (False, False, 1, 65535),  # OpSpecConstantCompositeContinuedINTEL
    6096: (True, True, 3, 65535),  # OpCompositeConstructContinuedINTEL
    6116: (True, True, 4, 1),  # OpConvertFToBF16INTEL
    6117: (True, True, 4, 1),  # OpConvertBF16ToFINTEL
    6142: (False, False, 4, 3),  # OpControlBarrierArriveINTEL
    6143: (False, False, 4, 3),  # OpControlBarrierWaitINTEL
    6145: (True, True, 4, 1),  # OpArithmeticFenceEXT
    6163: (True, True, 8, 1),  # OpTaskSequenceCreateALTERA
    6164: (False, False, 2, 65535),  # OpTaskSequenceAsyncALTERA
    6165: (True, True, 4, 1),  # OpTaskSequenceGetALTERA
    6166: (False, False, 2, 1),  # OpTaskSequenceReleaseALTERA
    6199: (False, True, 2, 0),  # OpTypeTaskSequenceALTERA
    6221: (False, False, 3, 2),  # OpSubgroupBlockPrefetchINTEL
    6231: (False, False, 11, 10),  # OpSubgroup2DBlockLoadINTEL
    6232: (False, False, 11, 10),  # OpSubgroup2DBlockLoadTransformINTEL
    6233: (False, False, 11, 10),  # OpSubgroup2DBlockLoadTransposeINTEL
    6234: (False, False, 10, 9),  # OpSubgroup2DBlockPrefetchINTEL
    6235: (False, False, 11, 10),  # OpSubgroup2DBlockStoreINTEL
    6237: (True, True, 7, 4),  # OpSubgroupMatrixMultiplyAccumulateINTEL
    6242: (True, True, 7, 4),  # OpBitwiseFunctionINTEL
    6244: (True, True, 5, 2),  # OpUntypedVariableLengthArrayINTEL
    6248: (False, False, 3, 1),  # OpConditionalExtensionINTEL
    6249: (False, False, 5, 1),  # OpConditionalEntryPointINTEL
    6250: (False, False, 3, 1),  # OpConditionalCapabilityINTEL
    6251: (True, True, 4, 0),  # OpSpecConstantTargetINTEL
    6252: (True, True, 7, 0),  # OpSpecConstantArchitectureINTEL
    6253: (True, True, 3, 0),  # OpSpecConstantCapabilitiesINTEL
    6254: (True, True, 3, 65535),  # OpConditionalCopyObjectINTEL
    6401: (True, True, 6, 1),  # OpGroupIMulKHR
    6402: (True, True, 6, 1),  # OpGroupFMulKHR
    6403: (True, True, 6, 1),  # OpGroupBitwiseAndKHR
    6404: (True, True, 6, 1),  # OpGroupBitwiseOrKHR
    6405: (True, True, 6, 1),  # OpGroupBitwiseXorKHR
    6406: (True, True, 6, 1),  # OpGroupLogicalAndKHR
    6407: (True, True, 6, 1),  # OpGroupLogicalOrKHR
    6408: (True, True, 6, 1),  # OpGroupLogicalXorKHR
    6426: (True, True, 4, 1),  # OpRoundFToTF32INTEL
    6428: (True, True, 7, 1),  # OpMaskedGatherINTEL
    6429: (False, False, 5, 2),  # OpMaskedScatterINTEL
    6529: (True, True, 4, 1),  # OpConvertHandleToImageINTEL
    6530: (True, True, 4, 1),  # OpConvertHandleToSamplerINTEL
    6531: (True, True, 4, 1),  # OpConvertHandleToSampledImageINTEL
    6916: (True, True, 6, 3),  # OpFDot2MixAcc32VALVE
    6917: (True, True, 6, 3),  # OpFDot2MixAcc16VALVE
    6918: (True, True, 6, 3),  # OpFDot4MixAcc32VALVE
}

# To declare a capability is to declare all of these.
IMPLIED_CAPABILITIES: Final[dict[int, tuple[int, ...]]] = {
    0: (0,),  # Matrix
    1: (0, 1),  # Shader
    2: (0, 1, 2),  # Geometry
    3: (0, 1, 3),  # Tessellation
    4: (4,),  # Addresses
    5: (5,),  # Linkage
    6: (6,),  # Kernel
    7: (6, 7),  # Vector16
    8: (6, 8),  # Float16Buffer
    9: (9,),  # Float16
    10: (10,),  # Float64
    11: (11,),  # Int64
    12: (11, 12),  # Int64Atomics
    13: (6, 13),  # ImageBasic
    14: (6, 13, 14),  # ImageReadWrite
    15: (6, 13, 15),  # ImageMipmap
    17: (6, 17),  # Pipes
    18: (18,),  # Groups
    19: (6, 19),  # DeviceEnqueue
    20: (6, 20),  # LiteralSampler
    21: (0, 1, 21),  # AtomicStorage
    22: (22,),  # Int16
    23: (0, 1, 3, 23),  # TessellationPointSize
    24: (0, 1, 2, 24),  # GeometryPointSize
    25: (0, 1, 25),  # ImageGatherExtended
    27: (0, 1, 27),  # StorageImageMultisample
    28: (0, 1, 28),  # UniformBufferArrayDynamicIndexing
    29: (0, 1, 29),  # SampledImageArrayDynamicIndexing
    30: (0, 1, 30),  # StorageBufferArrayDynamicIndexing
    31: (0, 1, 31),  # StorageImageArrayDynamicIndexing
    32: (0, 1, 32),  # ClipDistance
    33: (0, 1, 33),  # CullDistance
    34: (0, 1, 34, 45),  # ImageCubeArray
    35: (0, 1, 35),  # SampleRateShading
    36: (0, 1, 36, 37),  # ImageRect
    37: (0, 1, 37),  # SampledRect
    38: (4, 38),  # GenericPointer
    39: (39,),  # Int8
    40: (0, 1, 40),  # InputAttachment
    41: (0, 1, 41),  # SparseResidency
    42: (0, 1, 42),  # MinLod
    43: (43,),  # Sampled1D
    44: (43, 44),  # Image1D
    45: (0, 1, 45),  # SampledCubeArray
    46: (46,),  # SampledBuffer
    47: (46, 47),  # ImageBuffer
    48: (0, 1, 48),  # ImageMSArray
    49: (0, 1, 49),  # StorageImageExtendedFormats
    50: (0, 1, 50),  # ImageQuery
    51: (0, 1, 51),  # DerivativeControl
    52: (0, 1, 52),  # InterpolationFunction
    53: (0, 1, 53),  # TransformFeedback
    54: (0, 1, 2, 54),  # GeometryStreams
    55: (0, 1, 55),  # StorageImageReadWithoutFormat
    56: (0, 1, 56),  # StorageImageWriteWithoutFormat
    57: (0, 1, 2, 57),  # MultiViewport
    58: (6, 19, 58),  # SubgroupDispatch
    59: (6, 59),  # NamedBarrier
    60: (6, 17, 60),  # PipeStorage
    61: (61,),  # GroupNonUniform
    62: (61, 62),  # GroupNonUniformVote
    63: (61, 63),  # GroupNonUniformArithmetic
    64: (61, 64),  # GroupNonUniformBallot
    65: (61, 65),  # GroupNonUniformShuffle
    66: (61, 66),  # GroupNonUniformShuffleRelative
    67: (61, 67),  # GroupNonUniformClustered
    68: (61, 68),  # GroupNonUniformQuad
    69: (69,),  # ShaderLayer
    70: (70,),  # ShaderViewportIndex
    71: (71,),  # UniformDecoration
    4165: (4165,),  # CoreBuiltinsARM
    4166: (4166,),  # TileImageColorReadAccessEXT
    4167: (4167,),  # TileImageDepthReadAccessEXT
    4168: (4168,),  # TileImageStencilReadAccessEXT
    4174: (4174,),  # TensorsARM
    4175: (4175,),  # StorageTensorArrayDynamicIndexingARM
    4176: (4176,),  # StorageTensorArrayNonUniformIndexingARM
    4191: (4191,),  # GraphARM
    4201: (4201,),  # CooperativeMatrixLayoutsARM
    4212: (4212,),  # Float8EXT
    4213: (4212, 4213, 6022),  # Float8CooperativeMatrixEXT
    4422: (0, 1, 4422),  # FragmentShadingRateKHR
    4423: (4423,),  # SubgroupBallotKHR
    4427: (0, 1, 4427),  # DrawParameters
    4428: (0, 1, 4428),  # WorkgroupMemoryExplicitLayoutKHR
    4429: (0, 1, 4428, 4429),  # WorkgroupMemoryExplicitLayout8BitAccessKHR
    4430: (0, 1, 4428, 4430),  # WorkgroupMemoryExplicitLayout16BitAccessKHR
    4431: (4431,),  # SubgroupVoteKHR
    4433: (4433,),  # StorageBuffer16BitAccess
    4434: (4433, 4434),  # UniformAndStorageBuffer16BitAccess
    4435: (4435,),  # StoragePushConstant16
    4436: (4436,),  # StorageInputOutput16
    4437: (4437,),  # DeviceGroup
    4439: (0, 1, 4439),  # MultiView
    4441: (0, 1, 4441),  # VariablePointersStorageBuffer
    4442: (0, 1, 4441, 4442),  # VariablePointers
    4445: (0, 1, 21, 4445),  # AtomicStorageOps
    4447: (4447,),  # SampleMaskPostDepthCoverage
    4448: (4448,),  # StorageBuffer8BitAccess
    4449: (4448, 4449),  # UniformAndStorageBuffer8BitAccess
    4450: (4450,),  # StoragePushConstant8
    4464: (4464,),  # DenormPreserve
    4465: (4465,),  # DenormFlushToZero
    4466: (4466,),  # SignedZeroInfNanPreserve
    4467: (4467,),  # RoundingModeRTE
    4468: (4468,),  # RoundingModeRTZ
    4471: (0, 1, 4471),  # RayQueryProvisionalKHR
    4472: (0, 1, 4472),  # RayQueryKHR
    4473: (4473,),  # UntypedPointersKHR
    4478: (0, 1, 4472, 4478, 4479),  # RayTraversalPrimitiveCullingKHR
    4479: (0, 1, 4479),  # RayTracingKHR
    4484: (4484,),  # TextureSampleWeightedQCOM
    4485: (4485,),  # TextureBoxFilterQCOM
    4486: (4486,),  # TextureBlockMatchQCOM
    4495: (0, 1, 4495),  # TileShadingQCOM
    4496: (4496, 6022),  # CooperativeMatrixConversionQCOM
    4498: (4498,),  # TextureBlockMatch2QCOM
    5008: (0, 1, 5008),  # Float16ImageAMD
    5009: (0, 1, 5009),  # ImageGatherBiasLodAMD
    5010: (0, 1, 5010),  # FragmentMaskAMD
    5013: (0, 1, 5013),  # StencilExportEXT
    5015: (0, 1, 5015),  # ImageReadWriteLodAMD
    5016: (0, 1, 5016),  # Int64ImageEXT
    5055: (5055,),  # ShaderClockKHR
    5067: (0, 1, 5067),  # ShaderEnqueueAMDX
    5087: (5087,),  # QuadControlKHR
    5112: (5112,),  # Int4TypeINTEL
    5114: (5112, 5114, 6022),  # Int4CooperativeMatrixINTEL
    5116: (5116,),  # BFloat16TypeKHR
    5117: (5116, 5117),  # BFloat16DotProductKHR
    5118: (5116, 5118, 6022),  # BFloat16CooperativeMatrixKHR
    5120: (5120,),  # AbortKHR
    5128: (4473, 5128),  # DescriptorHeapEXT
    5146: (5146,),  # ConstantDataKHR
    5156: (5156,),  # PoisonFreezeKHR
    5249: (0, 1, 35, 5249),  # SampleMaskOverrideCoverageNV
    5251: (0, 1, 2, 5251),  # GeometryShaderPassthroughNV
    5254: (0, 1, 2, 57, 5254),  # ShaderViewportIndexLayerEXT
    5255: (0, 1, 2, 57, 5254, 5255),  # ShaderViewportMaskNV
    5259: (0, 1, 2, 57, 5254, 5255, 5259),  # ShaderStereoViewNV
    5260: (0, 1, 4439, 5260),  # PerViewAttributesNV
    5265: (0, 1, 5265),  # FragmentFullyCoveredEXT
    5266: (0, 1, 5266),  # MeshShadingNV
    5282: (5282,),  # ImageFootprintNV
    5283: (0, 1, 5283),  # MeshShadingEXT
    5284: (5284,),  # FragmentBarycentricKHR
    5288: (0, 1, 5288),  # ComputeDerivativeGroupQuadsKHR
    5291: (0, 1, 5291),  # FragmentDensityEXT
    5297: (5297,),  # GroupNonUniformPartitionedEXT
    5301: (0, 1, 5301),  # ShaderNonUniform
    5302: (0, 1, 5302),  # RuntimeDescriptorArray
    5303: (0, 1, 40, 5303),  # InputAttachmentArrayDynamicIndexing
    5304: (46, 5304),  # UniformTexelBufferArrayDynamicIndexing
    5305: (46, 47, 5305),  # StorageTexelBufferArrayDynamicIndexing
    5306: (0, 1, 5301, 5306),  # UniformBufferArrayNonUniformIndexing
    5307: (0, 1, 5301, 5307),  # SampledImageArrayNonUniformIndexing
    5308: (0, 1, 5301, 5308),  # StorageBufferArrayNonUniformIndexing
    5309: (0, 1, 5301, 5309),  # StorageImageArrayNonUniformIndexing
    5310: (0, 1, 40, 5301, 5310),  # InputAttachmentArrayNonUniformIndexing
    5311: (0, 1, 46, 5301, 5311),  # UniformTexelBufferArrayNonUniformIndexing
    5312: (0, 1, 46, 47, 5301, 5312),  # StorageTexelBufferArrayNonUniformIndexing
    5336: (0, 1, 5336),  # RayTracingPositionFetchKHR
    5340: (0, 1, 5340),  # RayTracingNV
    5341: (0, 1, 5341),  # RayTracingMotionBlurNV
    5345: (5345,),  # VulkanMemoryModel
    5346: (5346,),  # VulkanMemoryModelDeviceScope
    5347: (0, 1, 5347),  # PhysicalStorageBufferAddresses
    5350: (0, 1, 5350),  # ComputeDerivativeGroupLinearKHR
    5353: (0, 1, 5353),  # RayTracingProvisionalKHR
    5357: (0, 1, 5357),  # CooperativeMatrixNV
    5363: (0, 1, 5363),  # FragmentShaderSampleInterlockEXT
    5372: (0, 1, 5372),  # FragmentShaderShadingRateInterlockEXT
    5373: (0, 1, 5373),  # ShaderSMBuiltinsNV
    5378: (0, 1, 5378),  # FragmentShaderPixelInterlockEXT
    5379: (0, 1, 5379),  # DemoteToHelperInvocation
    5380: (0, 1, 5380),  # DisplacementMicromapNV
    5381: (0, 1, 5381),  # RayTracingOpacityMicromapEXT
    5383: (0, 1, 4479, 5383),  # ShaderInvocationReorderNV
    5388: (0, 1, 4479, 5388),  # ShaderInvocationReorderEXT
    5390: (5390,),  # BindlessTextureNV
    5391: (0, 1, 5391),  # RayQueryPositionFetchKHR
    5394: (5394,),  # CooperativeVectorNV
    5404: (5404,),  # AtomicFloat16VectorNV
    5409: (0, 1, 4479, 5409),  # RayTracingDisplacementMicromapNV
    5414: (5414,),  # RawAccessChainsNV
    5418: (5418,),  # RayTracingSpheresGeometryNV
    5419: (5419,),  # RayTracingLinearSweptSpheresGeometryNV
    5423: (0, 1, 5423),  # PushConstantBanksNV
    5425: (5425,),  # LongVectorEXT
    5426: (5426,),  # Shader64BitIndexingEXT
    5430: (5430,),  # CooperativeMatrixReductionsNV
    5431: (5431,),  # CooperativeMatrixConversionsNV
    5432: (5432,),  # CooperativeMatrixPerElementOperationsNV
    5433: (5433,),  # CooperativeMatrixTensorAddressingNV
    5434: (5434,),  # CooperativeMatrixBlockLoadsNV
    5435: (5435,),  # CooperativeVectorTrainingNV
    5437: (0, 1, 4479, 5437),  # RayTracingClusterAccelerationStructureNV
    5439: (5439,),  # TensorAddressingNV
    5568: (5568,),  # SubgroupShuffleINTEL
    5569: (5569,),  # SubgroupBufferBlockIOINTEL
    5570: (5570,),  # SubgroupImageBlockIOINTEL
    5579: (5579,),  # SubgroupImageMediaBlockIOINTEL
    5582: (5582,),  # RoundToInfinityINTEL
    5583: (5583,),  # FloatingPointModeINTEL
    5584: (5584,),  # IntegerFunctions2INTEL
    5603: (5603,),  # FunctionPointersINTEL
    5604: (5604,),  # IndirectReferencesINTEL
    5606: (5606,),  # AsmINTEL
    5612: (5612,),  # AtomicFloat32MinMaxEXT
    5613: (5613,),  # AtomicFloat64MinMaxEXT
    5616: (5616,),  # AtomicFloat16MinMaxEXT
    5617: (5617, 5619),  # VectorComputeINTEL
    5619: (5619,),  # VectorAnyINTEL
    5629: (5629,),  # ExpectAssumeKHR
    5696: (5696,),  # SubgroupAvcMotionEstimationINTEL
    5697: (5697,),  # SubgroupAvcMotionEstimationIntraINTEL
    5698: (5698,),  # SubgroupAvcMotionEstimationChromaINTEL
    5817: (5817,),  # VariableLengthArrayINTEL
    5821: (5821,),  # FunctionFloatControlINTEL
    5824: (5824,),  # FPGAMemoryAttributesALTERA
    5837: (6, 5837),  # FPFastMathModeINTEL
    5844: (5844,),  # ArbitraryPrecisionIntegersALTERA
    5845: (5845,),  # ArbitraryPrecisionFloatingPointALTERA
    5886: (5886,),  # UnstructuredLoopControlsINTEL
    5888: (5888,),  # FPGALoopControlsALTERA
    5892: (5892,),  # KernelAttributesINTEL
    5897: (5897,),  # FPGAKernelAttributesINTEL
    5898: (5898,),  # FPGAMemoryAccessesALTERA
    5904: (5904,),  # FPGAClusterAttributesALTERA
    5906: (5906,),  # LoopFuseALTERA
    5908: (5908,),  # FPGADSPControlALTERA
    5910: (5910,),  # MemoryAccessAliasingINTEL
    5916: (5916,),  # FPGAInvocationPipeliningAttributesALTERA
    5920: (5920,),  # FPGABufferLocationALTERA
    5922: (5922,),  # ArbitraryPrecisionFixedPointALTERA
    5935: (5935,),  # USMStorageClassesALTERA
    5939: (5939,),  # RuntimeAlignedAttributeALTERA
    5943: (5943,),  # IOPipesALTERA
    5945: (5945,),  # BlockingPipesALTERA
    5948: (5948,),  # FPGARegALTERA
    6016: (6016,),  # DotProductInputAll
    6017: (39, 6017),  # DotProductInput4x8Bit
    6018: (6018,),  # DotProductInput4x8BitPacked
    6019: (6019,),  # DotProduct
    6020: (6020,),  # RayCullMaskKHR
    6022: (6022,),  # CooperativeMatrixKHR
    6024: (6024,),  # ReplicatedCompositesEXT
    6025: (6025,),  # BitInstructions
    6026: (61, 6026),  # GroupNonUniformRotateKHR
    6029: (6029,),  # FloatControls2
    6030: (6030,),  # FMAKHR
    6033: (6033,),  # AtomicFloat32AddEXT
    6034: (6034,),  # AtomicFloat64AddEXT
    6089: (6089,),  # LongCompositesINTEL
    6094: (6094,),  # OptNoneEXT
    6095: (6095,),  # AtomicFloat16AddEXT
    6114: (6114,),  # DebugInfoModuleINTEL
    6115: (6115,),  # BFloat16ConversionINTEL
    6141: (6141,),  # SplitBarrierINTEL
    6144: (6144,),  # ArithmeticFenceEXT
    6150: (5904, 6150),  # FPGAClusterAttributesV2ALTERA
    6161: (5897, 6161),  # FPGAKernelAttributesv2INTEL
    6162: (6162,),  # TaskSequenceALTERA
    6169: (6169,),  # FPMaxErrorINTEL
    6171: (6171,),  # FPGALatencyControlALTERA
    6174: (6174,),  # FPGAArgumentInterfacesALTERA
    6187: (6187,),  # GlobalVariableHostAccessINTEL
    6189: (6189,),  # GlobalVariableFPGADecorationsALTERA
    6220: (6220,),  # SubgroupBufferPrefetchINTEL
    6228: (6228,),  # Subgroup2DBlockIOINTEL
    6229: (6228, 6229),  # Subgroup2DBlockTransformINTEL
    6230: (6228, 6230),  # Subgroup2DBlockTransposeINTEL
    6236: (6236,),  # SubgroupMatrixMultiplyAccumulateINTEL
    6241: (6241,),  # TernaryBitwiseFunctionINTEL
    6243: (4473, 5817, 6243),  # UntypedVariableLengthArrayINTEL
    6245: (6245,),  # SpecConditionalINTEL
    6246: (6245, 6246),  # FunctionVariantsINTEL
    6400: (6400,),  # GroupUniformArithmeticKHR
    6425: (6425,),  # TensorFloat32RoundingINTEL
    6427: (6427,),  # MaskedGatherScatterINTEL
    6441: (6441,),  # CacheControlsINTEL
    6460: (6460,),  # RegisterLimitsINTEL
    6528: (6528,),  # BindlessImagesINTEL
    6912: (9, 6912),  # DotProductFloat16AccFloat32VALVE
    6913: (9, 6913),  # DotProductFloat16AccFloat16VALVE
    6914: (5116, 6914),  # DotProductBFloat16AccVALVE
    6915: (4212, 6915),  # DotProductFloat8AccFloat32VALVE
}
