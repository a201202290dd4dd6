# Generated from Khronos's spirv.core grammar by tools/generate_spirv.py.
# fmt: off
"""What a module must declare to use an instruction or an enumerant."""

from typing import Final

# ruff: noqa: E501
# A row has the first minor version (7 for none), the capabilities and the extensions.
# The enumerants of a mask are numbered by the position of their bit.
ENABLERS: Final[dict[str, dict[int, tuple[int, tuple[int, ...], tuple[str, ...]]]]] = {
    'Op': {
        24: (0, (0,), ()),  # OpTypeMatrix
        29: (0, (1,), ()),  # OpTypeRuntimeArray
        31: (0, (6,), ()),  # OpTypeOpaque
        34: (0, (6,), ()),  # OpTypeEvent
        35: (0, (19,), ()),  # OpTypeDeviceEvent
        36: (0, (17,), ()),  # OpTypeReserveId
        37: (0, (19,), ()),  # OpTypeQueue
        38: (0, (17,), ()),  # OpTypePipe
        39: (0, (4, 5347), ()),  # OpTypeForwardPointer
        45: (0, (20,), ()),  # OpConstantSampler
        64: (0, (4, 4473), ()),  # OpCopyMemorySized
        67: (0, (4, 4442, 4441, 5347), ()),  # OpPtrAccessChain
        68: (0, (1,), ()),  # OpArrayLength
        69: (0, (6,), ()),  # OpGenericPtrMemSemantics
        70: (0, (4,), ()),  # OpInBoundsPtrAccessChain
        84: (0, (0,), ()),  # OpTranspose
        87: (0, (1,), ()),  # OpImageSampleImplicitLod
        89: (0, (1,), ()),  # OpImageSampleDrefImplicitLod
        90: (0, (1,), ()),  # OpImageSampleDrefExplicitLod
        91: (0, (1,), ()),  # OpImageSampleProjImplicitLod
        92: (0, (1,), ()),  # OpImageSampleProjExplicitLod
        93: (0, (1,), ()),  # OpImageSampleProjDrefImplicitLod
        94: (0, (1,), ()),  # OpImageSampleProjDrefExplicitLod
        96: (0, (1,), ()),  # OpImageGather
        97: (0, (1,), ()),  # OpImageDrefGather
        101: (0, (6,), ()),  # OpImageQueryFormat
        102: (0, (6,), ()),  # OpImageQueryOrder
        103: (0, (6, 50), ()),  # OpImageQuerySizeLod
        104: (0, (6, 50), ()),  # OpImageQuerySize
        105: (0, (50,), ()),  # OpImageQueryLod
        106: (0, (6, 50), ()),  # OpImageQueryLevels
        107: (0, (6, 50), ()),  # OpImageQuerySamples
        116: (0, (1,), ()),  # OpQuantizeToF16
        117: (0, (4, 5347), ()),  # OpConvertPtrToU
        118: (0, (6,), ()),  # OpSatConvertSToU
        119: (0, (6,), ()),  # OpSatConvertUToS
        120: (0, (4, 5347), ()),  # OpConvertUToPtr
        121: (0, (6,), ()),  # OpPtrCastToGeneric
        122: (0, (6,), ()),  # OpGenericCastToPtr
        123: (0, (6,), ()),  # OpGenericCastToPtrExplicit
        143: (0, (0,), ()),  # OpMatrixTimesScalar
        144: (0, (0,), ()),  # OpVectorTimesMatrix
        145: (0, (0,), ()),  # OpMatrixTimesVector
        146: (0, (0,), ()),  # OpMatrixTimesMatrix
        147: (0, (0,), ()),  # OpOuterProduct
        158: (0, (6,), ()),  # OpIsFinite
        159: (0, (6,), ()),  # OpIsNormal
        160: (0, (6,), ()),  # OpSignBitSet
        161: (0, (6,), ()),  # OpLessOrGreater
        162: (0, (6,), ()),  # OpOrdered
        163: (0, (6,), ()),  # OpUnordered
        201: (0, (1, 6025), ()),  # OpBitFieldInsert
        202: (0, (1, 6025), ()),  # OpBitFieldSExtract
        203: (0, (1, 6025), ()),  # OpBitFieldUExtract
        204: (0, (1, 6025), ()),  # OpBitReverse
        207: (0, (1,), ()),  # OpDPdx
        208: (0, (1,), ()),  # OpDPdy
        209: (0, (1,), ()),  # OpFwidth
        210: (0, (51,), ()),  # OpDPdxFine
        211: (0, (51,), ()),  # OpDPdyFine
        212: (0, (51,), ()),  # OpFwidthFine
        213: (0, (51,), ()),  # OpDPdxCoarse
        214: (0, (51,), ()),  # OpDPdyCoarse
        215: (0, (51,), ()),  # OpFwidthCoarse
        218: (0, (2,), ()),  # OpEmitVertex
        219: (0, (2,), ()),  # OpEndPrimitive
        220: (0, (54,), ()),  # OpEmitStreamVertex
        221: (0, (54,), ()),  # OpEndStreamPrimitive
        231: (0, (6,), ()),  # OpAtomicCompareExchangeWeak
        252: (0, (1,), ()),  # OpKill
        256: (0, (6,), ()),  # OpLifetimeStart
        257: (0, (6,), ()),  # OpLifetimeStop
        259: (0, (6,), ()),  # OpGroupAsyncCopy
        260: (0, (6,), ()),  # OpGroupWaitEvents
        261: (0, (18,), ()),  # OpGroupAll
        262: (0, (18,), ()),  # OpGroupAny
        263: (0, (18,), ()),  # OpGroupBroadcast
        264: (0, (18,), ()),  # OpGroupIAdd
        265: (0, (18,), ()),  # OpGroupFAdd
        266: (0, (18,), ()),  # OpGroupFMin
        267: (0, (18,), ()),  # OpGroupUMin
        268: (0, (18,), ()),  # OpGroupSMin
        269: (0, (18,), ()),  # OpGroupFMax
        270: (0, (18,), ()),  # OpGroupUMax
        271: (0, (18,), ()),  # OpGroupSMax
        274: (0, (17,), ()),  # OpReadPipe
        275: (0, (17,), ()),  # OpWritePipe
        276: (0, (17,), ()),  # OpReservedReadPipe
        277: (0, (17,), ()),  # OpReservedWritePipe
        278: (0, (17,), ()),  # OpReserveReadPipePackets
        279: (0, (17,), ()),  # OpReserveWritePipePackets
        280: (0, (17,), ()),  # OpCommitReadPipe
        281: (0, (17,), ()),  # OpCommitWritePipe
        282: (0, (17,), ()),  # OpIsValidReserveId
        283: (0, (17,), ()),  # OpGetNumPipePackets
        284: (0, (17,), ()),  # OpGetMaxPipePackets
        285: (0, (17,), ()),  # OpGroupReserveReadPipePackets
        286: (0, (17,), ()),  # OpGroupReserveWritePipePackets
        287: (0, (17,), ()),  # OpGroupCommitReadPipe
        288: (0, (17,), ()),  # OpGroupCommitWritePipe
        291: (0, (19,), ()),  # OpEnqueueMarker
        292: (0, (19,), ()),  # OpEnqueueKernel
        293: (0, (19,), ()),  # OpGetKernelNDrangeSubGroupCount
        294: (0, (19,), ()),  # OpGetKernelNDrangeMaxSubGroupSize
        295: (0, (19,), ()),  # OpGetKernelWorkGroupSize
        296: (0, (19,), ()),  # OpGetKernelPreferredWorkGroupSizeMultiple
        297: (0, (19,), ()),  # OpRetainEvent
        298: (0, (19,), ()),  # OpReleaseEvent
        299: (0, (19,), ()),  # OpCreateUserEvent
        300: (0, (19,), ()),  # OpIsValidEvent
        301: (0, (19,), ()),  # OpSetUserEventStatus
        302: (0, (19,), ()),  # OpCaptureEventProfilingInfo
        303: (0, (19,), ()),  # OpGetDefaultQueue
        304: (0, (19,), ()),  # OpBuildNDRange
        305: (0, (41,), ()),  # OpImageSparseSampleImplicitLod
        306: (0, (41,), ()),  # OpImageSparseSampleExplicitLod
        307: (0, (41,), ()),  # OpImageSparseSampleDrefImplicitLod
        308: (0, (41,), ()),  # OpImageSparseSampleDrefExplicitLod
        309: (0, (41,), ()),  # OpImageSparseSampleProjImplicitLod
        310: (0, (41,), ()),  # OpImageSparseSampleProjExplicitLod
        311: (0, (41,), ()),  # OpImageSparseSampleProjDrefImplicitLod
        312: (0, (41,), ()),  # OpImageSparseSampleProjDrefExplicitLod
        313: (0, (41,), ()),  # OpImageSparseFetch
        314: (0, (41,), ()),  # OpImageSparseGather
        315: (0, (41,), ()),  # OpImageSparseDrefGather
        316: (0, (41,), ()),  # OpImageSparseTexelsResident
        318: (0, (6,), ()),  # OpAtomicFlagTestAndSet
        319: (0, (6,), ()),  # OpAtomicFlagClear
        320: (0, (41,), ()),  # OpImageSparseRead
        321: (0, (4,), ()),  # OpSizeOf
        322: (0, (60,), ()),  # OpTypePipeStorage
        323: (0, (60,), ()),  # OpConstantPipeStorage
        324: (0, (60,), ()),  # OpCreatePipeFromPipeStorage
        325: (0, (58,), ()),  # OpGetKernelLocalSizeForSubgroupCount
        326: (0, (58,), ()),  # OpGetKernelMaxNumSubgroups
        327: (0, (59,), ()),  # OpTypeNamedBarrier
        328: (0, (59,), ()),  # OpNamedBarrierInitialize
        329: (0, (59,), ()),  # OpMemoryNamedBarrier
        330: (1, (), ()),  # OpModuleProcessed
        331: (2, (), ()),  # OpExecutionModeId
        332: (2, (), ('SPV_GOOGLE_hlsl_functionality1',)),  # OpDecorateId
        333: (0, (61,), ()),  # OpGroupNonUniformElect
        334: (0, (62,), ()),  # OpGroupNonUniformAll
        335: (0, (62,), ()),  # OpGroupNonUniformAny
        336: (0, (62,), ()),  # OpGroupNonUniformAllEqual
        337: (0, (64,), ()),  # OpGroupNonUniformBroadcast
        338: (0, (64,), ()),  # OpGroupNonUniformBroadcastFirst
        339: (0, (64,), ()),  # OpGroupNonUniformBallot
        340: (0, (64,), ()),  # OpGroupNonUniformInverseBallot
        341: (0, (64,), ()),  # OpGroupNonUniformBallotBitExtract
        342: (0, (64,), ()),  # OpGroupNonUniformBallotBitCount
        343: (0, (64,), ()),  # OpGroupNonUniformBallotFindLSB
        344: (0, (64,), ()),  # OpGroupNonUniformBallotFindMSB
        345: (0, (65,), ()),  # OpGroupNonUniformShuffle
        346: (0, (65,), ()),  # OpGroupNonUniformShuffleXor
        347: (0, (66,), ()),  # OpGroupNonUniformShuffleUp
        348: (0, (66,), ()),  # OpGroupNonUniformShuffleDown
        349: (0, (63, 67, 5297), ()),  # OpGroupNonUniformIAdd
        350: (0, (63, 67, 5297), ()),  # OpGroupNonUniformFAdd
        351: (0, (63, 67, 5297), ()),  # OpGroupNonUniformIMul
        352: (0, (63, 67, 5297), ()),  # OpGroupNonUniformFMul
        353: (0, (63, 67, 5297), ()),  # OpGroupNonUniformSMin
        354: (0, (63, 67, 5297), ()),  # OpGroupNonUniformUMin
        355: (0, (63, 67, 5297), ()),  # OpGroupNonUniformFMin
        356: (0, (63, 67, 5297), ()),  # OpGroupNonUniformSMax
        357: (0, (63, 67, 5297), ()),  # OpGroupNonUniformUMax
        358: (0, (63, 67, 5297), ()),  # OpGroupNonUniformFMax
        359: (0, (63, 67, 5297), ()),  # OpGroupNonUniformBitwiseAnd
        360: (0, (63, 67, 5297), ()),  # OpGroupNonUniformBitwiseOr
        361: (0, (63, 67, 5297), ()),  # OpGroupNonUniformBitwiseXor
        362: (0, (63, 67, 5297), ()),  # OpGroupNonUniformLogicalAnd
        363: (0, (63, 67, 5297), ()),  # OpGroupNonUniformLogicalOr
        364: (0, (63, 67, 5297), ()),  # OpGroupNonUniformLogicalXor
        365: (0, (68,), ()),  # OpGroupNonUniformQuadBroadcast
        366: (0, (68,), ()),  # OpGroupNonUniformQuadSwap
        400: (4, (), ()),  # OpCopyLogical
        401: (4, (), ()),  # OpPtrEqual
        402: (4, (), ()),  # OpPtrNotEqual
        403: (0, (4, 4442, 4441), ()),  # OpPtrDiff
        4160: (0, (4166,), ()),  # OpColorAttachmentReadEXT
        4161: (0, (4167,), ()),  # OpDepthAttachmentReadEXT
        4162: (0, (4168,), ()),  # OpStencilAttachmentReadEXT
        4163: (0, (4174,), ()),  # OpTypeTensorARM
        4164: (0, (4174,), ()),  # OpTensorReadARM
        4165: (0, (4174,), ()),  # OpTensorWriteARM
        4166: (0, (4174,), ()),  # OpTensorQuerySizeARM
        4181: (0, (4191,), ()),  # OpGraphConstantARM
        4182: (0, (4191,), ()),  # OpGraphEntryPointARM
        4183: (0, (4191,), ()),  # OpGraphARM
        4184: (0, (4191,), ()),  # OpGraphInputARM
        4185: (0, (4191,), ()),  # OpGraphSetOutputARM
        4186: (0, (4191,), ()),  # OpGraphEndARM
        4190: (0, (4191,), ()),  # OpTypeGraphARM
        4416: (6, (1,), ('SPV_KHR_terminate_invocation',)),  # OpTerminateInvocation
        4417: (0, (4473,), ()),  # OpTypeUntypedPointerKHR
        4418: (0, (4473,), ()),  # OpUntypedVariableKHR
        4419: (0, (4473,), ()),  # OpUntypedAccessChainKHR
        4420: (0, (4473,), ()),  # OpUntypedInBoundsAccessChainKHR
        4421: (0, (4423,), ()),  # OpSubgroupBallotKHR
        4422: (0, (4423,), ()),  # OpSubgroupFirstInvocationKHR
        4423: (0, (4473,), ()),  # OpUntypedPtrAccessChainKHR
        4424: (0, (4473,), ()),  # OpUntypedInBoundsPtrAccessChainKHR
        4425: (0, (4473,), ()),  # OpUntypedArrayLengthKHR
        4426: (0, (4473,), ()),  # OpUntypedPrefetchKHR
        4427: (0, (6030,), ()),  # OpFmaKHR
        4428: (0, (4431,), ()),  # OpSubgroupAllKHR
        4429: (0, (4431,), ()),  # OpSubgroupAnyKHR
        4430: (0, (4431,), ()),  # OpSubgroupAllEqualKHR
        4431: (0, (6026,), ()),  # OpGroupNonUniformRotateKHR
        4432: (0, (4423,), ()),  # OpSubgroupReadInvocationKHR
        4433: (7, (), ('SPV_KHR_relaxed_extended_instruction',)),  # OpExtInstWithForwardRefsKHR
        4434: (0, (4473,), ()),  # OpUntypedGroupAsyncCopyKHR
        4445: (0, (4479,), ()),  # OpTraceRayKHR
        4446: (0, (4479,), ()),  # OpExecuteCallableKHR
        4447: (0, (4479, 4472), ()),  # OpConvertUToAccelerationStructureKHR
        4448: (0, (4479,), ()),  # OpIgnoreIntersectionKHR
        4449: (0, (4479,), ()),  # OpTerminateRayKHR
        4450: (0, (6019,), ()),  # OpSDot
        4451: (0, (6019,), ()),  # OpUDot
        4452: (0, (6019,), ()),  # OpSUDot
        4453: (0, (6019,), ()),  # OpSDotAccSat
        4454: (0, (6019,), ()),  # OpUDotAccSat
        4455: (0, (6019,), ()),  # OpSUDotAccSat
        4456: (0, (6022,), ()),  # OpTypeCooperativeMatrixKHR
        4457: (0, (6022,), ()),  # OpCooperativeMatrixLoadKHR
        4458: (0, (6022,), ()),  # OpCooperativeMatrixStoreKHR
        4459: (0, (6022,), ()),  # OpCooperativeMatrixMulAddKHR
        4460: (0, (6022,), ()),  # OpCooperativeMatrixLengthKHR
        4461: (0, (6024,), ()),  # OpConstantCompositeReplicateEXT
        4462: (0, (6024,), ()),  # OpSpecConstantCompositeReplicateEXT
        4463: (0, (6024,), ()),  # OpCompositeConstructReplicateEXT
        4472: (0, (4472,), ()),  # OpTypeRayQueryKHR
        4473: (0, (4472,), ()),  # OpRayQueryInitializeKHR
        4474: (0, (4472,), ()),  # OpRayQueryTerminateKHR
        4475: (0, (4472,), ()),  # OpRayQueryGenerateIntersectionKHR
        4476: (0, (4472,), ()),  # OpRayQueryConfirmIntersectionKHR
        4477: (0, (4472,), ()),  # OpRayQueryProceedKHR
        4479: (0, (4472,), ()),  # OpRayQueryGetIntersectionTypeKHR
        4480: (0, (4484,), ()),  # OpImageSampleWeightedQCOM
        4481: (0, (4485,), ()),  # OpImageBoxFilterQCOM
        4482: (0, (4486,), ()),  # OpImageBlockMatchSSDQCOM
        4483: (0, (4486,), ()),  # OpImageBlockMatchSADQCOM
        4497: (0, (4496,), ()),  # OpBitCastArrayQCOM
        4500: (0, (4498,), ()),  # OpImageBlockMatchWindowSSDQCOM
        4501: (0, (4498,), ()),  # OpImageBlockMatchWindowSADQCOM
        4502: (0, (4498,), ()),  # OpImageBlockMatchGatherSSDQCOM
        4503: (0, (4498,), ()),  # OpImageBlockMatchGatherSADQCOM
        4540: (0, (4496,), ()),  # OpCompositeConstructCoopMatQCOM
        4541: (0, (4496,), ()),  # OpCompositeExtractCoopMatQCOM
        4542: (0, (4496,), ()),  # OpExtractSubArrayQCOM
        5000: (0, (18,), ()),  # OpGroupIAddNonUniformAMD
        5001: (0, (18,), ()),  # OpGroupFAddNonUniformAMD
        5002: (0, (18,), ()),  # OpGroupFMinNonUniformAMD
        5003: (0, (18,), ()),  # OpGroupUMinNonUniformAMD
        5004: (0, (18,), ()),  # OpGroupSMinNonUniformAMD
        5005: (0, (18,), ()),  # OpGroupFMaxNonUniformAMD
        5006: (0, (18,), ()),  # OpGroupUMaxNonUniformAMD
        5007: (0, (18,), ()),  # OpGroupSMaxNonUniformAMD
        5011: (0, (5010,), ()),  # OpFragmentMaskFetchAMD
        5012: (0, (5010,), ()),  # OpFragmentFetchAMD
        5056: (0, (5055,), ()),  # OpReadClockKHR
        5074: (0, (5067,), ()),  # OpAllocateNodePayloadsAMDX
        5075: (0, (5067,), ()),  # OpEnqueueNodePayloadsAMDX
        5076: (0, (5067,), ()),  # OpTypeNodePayloadArrayAMDX
        5078: (0, (5067,), ()),  # OpFinishWritingNodePayloadAMDX
        5090: (0, (5067,), ()),  # OpNodePayloadArrayLengthAMDX
        5101: (0, (5067,), ()),  # OpIsNodePayloadValidAMDX
        5103: (0, (5067,), ()),  # OpConstantStringAMDX
        5104: (0, (5067,), ()),  # OpSpecConstantStringAMDX
        5110: (0, (5087,), ()),  # OpGroupNonUniformQuadAllKHR
        5111: (0, (5087,), ()),  # OpGroupNonUniformQuadAnyKHR
        5115: (0, (5128,), ()),  # OpTypeBufferEXT
        5119: (0, (5128,), ()),  # OpBufferPointerEXT
        5121: (0, (5120,), ()),  # OpAbortKHR
        5126: (0, (5128,), ()),  # OpUntypedImageTexelPointerEXT
        5127: (0, (5128,), ()),  # OpMemberDecorateIdEXT
        5129: (0, (5128,), ()),  # OpConstantSizeOfEXT
        5147: (0, (5146,), ()),  # OpConstantDataKHR
        5148: (0, (5146,), ()),  # OpSpecConstantDataKHR
        5158: (0, (5156,), ()),  # OpPoisonKHR
        5159: (0, (5156,), ()),  # OpFreezeKHR
        5249: (0, (5383, 5341), ()),  # OpHitObjectRecordHitMotionNV
        5250: (0, (5383, 5341), ()),  # OpHitObjectRecordHitWithIndexMotionNV
        5251: (0, (5383, 5341), ()),  # OpHitObjectRecordMissMotionNV
        5252: (0, (5383,), ()),  # OpHitObjectGetWorldToObjectNV
        5253: (0, (5383,), ()),  # OpHitObjectGetObjectToWorldNV
        5254: (0, (5383,), ()),  # OpHitObjectGetObjectRayDirectionNV
        5255: (0, (5383,), ()),  # OpHitObjectGetObjectRayOriginNV
        5256: (0, (5383, 5341), ()),  # OpHitObjectTraceRayMotionNV
        5257: (0, (5383,), ()),  # OpHitObjectGetShaderRecordBufferHandleNV
        5258: (0, (5383,), ()),  # OpHitObjectGetShaderBindingTableRecordIndexNV
        5259: (0, (5383,), ()),  # OpHitObjectRecordEmptyNV
        5260: (0, (5383,), ()),  # OpHitObjectTraceRayNV
        5261: (0, (5383,), ()),  # OpHitObjectRecordHitNV
        5262: (0, (5383,), ()),  # OpHitObjectRecordHitWithIndexNV
        5263: (0, (5383,), ()),  # OpHitObjectRecordMissNV
        5264: (0, (5383,), ()),  # OpHitObjectExecuteShaderNV
        5265: (0, (5383,), ()),  # OpHitObjectGetCurrentTimeNV
        5266: (0, (5383,), ()),  # OpHitObjectGetAttributesNV
        5267: (0, (5383,), ()),  # OpHitObjectGetHitKindNV
        5268: (0, (5383,), ()),  # OpHitObjectGetPrimitiveIndexNV
        5269: (0, (5383,), ()),  # OpHitObjectGetGeometryIndexNV
        5270: (0, (5383,), ()),  # OpHitObjectGetInstanceIdNV
        5271: (0, (5383,), ()),  # OpHitObjectGetInstanceCustomIndexNV
        5272: (0, (5383,), ()),  # OpHitObjectGetWorldRayDirectionNV
        5273: (0, (5383,), ()),  # OpHitObjectGetWorldRayOriginNV
        5274: (0, (5383,), ()),  # OpHitObjectGetRayTMaxNV
        5275: (0, (5383,), ()),  # OpHitObjectGetRayTMinNV
        5276: (0, (5383,), ()),  # OpHitObjectIsEmptyNV
        5277: (0, (5383,), ()),  # OpHitObjectIsHitNV
        5278: (0, (5383,), ()),  # OpHitObjectIsMissNV
        5279: (0, (5383,), ()),  # OpReorderThreadWithHitObjectNV
        5280: (0, (5383,), ()),  # OpReorderThreadWithHintNV
        5281: (0, (5383,), ()),  # OpTypeHitObjectNV
        5283: (0, (5282,), ()),  # OpImageSampleFootprintNV
        5288: (0, (5394, 5425), ()),  # OpTypeVectorIdEXT
        5289: (0, (5394,), ()),  # OpCooperativeVectorMatrixMulNV
        5290: (0, (5435,), ()),  # OpCooperativeVectorOuterProductAccumulateNV
        5291: (0, (5435,), ()),  # OpCooperativeVectorReduceSumAccumulateNV
        5292: (0, (5394,), ()),  # OpCooperativeVectorMatrixMulAddNV
        5293: (0, (5431,), ()),  # OpCooperativeMatrixConvertNV
        5294: (0, (5283,), ()),  # OpEmitMeshTasksEXT
        5295: (0, (5283,), ()),  # OpSetMeshOutputsEXT
        5296: (0, (5297,), ()),  # OpGroupNonUniformPartitionEXT
        5299: (0, (5266,), ()),  # OpWritePackedPrimitiveIndices4x8NV
        5300: (0, (5380,), ()),  # OpFetchMicroTriangleVertexPositionNV
        5301: (0, (5380,), ()),  # OpFetchMicroTriangleVertexBarycentricNV
        5302: (0, (5394,), ()),  # OpCooperativeVectorLoadNV
        5303: (0, (5394,), ()),  # OpCooperativeVectorStoreNV
        5304: (0, (5388,), ()),  # OpHitObjectRecordFromQueryEXT
        5305: (0, (5388,), ()),  # OpHitObjectRecordMissEXT
        5306: (0, (5388, 5341), ()),  # OpHitObjectRecordMissMotionEXT
        5307: (0, (5388,), ()),  # OpHitObjectGetIntersectionTriangleVertexPositionsEXT
        5308: (0, (5388,), ()),  # OpHitObjectGetRayFlagsEXT
        5309: (0, (5388,), ()),  # OpHitObjectSetShaderBindingTableRecordIndexEXT
        5310: (0, (5388,), ()),  # OpHitObjectReorderExecuteShaderEXT
        5311: (0, (5388,), ()),  # OpHitObjectTraceReorderExecuteEXT
        5312: (0, (5388, 5341), ()),  # OpHitObjectTraceMotionReorderExecuteEXT
        5313: (0, (5388,), ()),  # OpTypeHitObjectEXT
        5314: (0, (5388,), ()),  # OpReorderThreadWithHintEXT
        5315: (0, (5388,), ()),  # OpReorderThreadWithHitObjectEXT
        5316: (0, (5388,), ()),  # OpHitObjectTraceRayEXT
        5317: (0, (5388, 5341), ()),  # OpHitObjectTraceRayMotionEXT
        5318: (0, (5388,), ()),  # OpHitObjectRecordEmptyEXT
        5319: (0, (5388,), ()),  # OpHitObjectExecuteShaderEXT
        5320: (0, (5388, 5341), ()),  # OpHitObjectGetCurrentTimeEXT
        5321: (0, (5388,), ()),  # OpHitObjectGetAttributesEXT
        5322: (0, (5388,), ()),  # OpHitObjectGetHitKindEXT
        5323: (0, (5388,), ()),  # OpHitObjectGetPrimitiveIndexEXT
        5324: (0, (5388,), ()),  # OpHitObjectGetGeometryIndexEXT
        5325: (0, (5388,), ()),  # OpHitObjectGetInstanceIdEXT
        5326: (0, (5388,), ()),  # OpHitObjectGetInstanceCustomIndexEXT
        5327: (0, (5388,), ()),  # OpHitObjectGetObjectRayOriginEXT
        5328: (0, (5388,), ()),  # OpHitObjectGetObjectRayDirectionEXT
        5329: (0, (5388,), ()),  # OpHitObjectGetWorldRayDirectionEXT
        5330: (0, (5388,), ()),  # OpHitObjectGetWorldRayOriginEXT
        5331: (0, (5388,), ()),  # OpHitObjectGetObjectToWorldEXT
        5332: (0, (5388,), ()),  # OpHitObjectGetWorldToObjectEXT
        5333: (0, (5388,), ()),  # OpHitObjectGetRayTMaxEXT
        5334: (0, (5340, 4479), ()),  # OpReportIntersectionKHR
        5335: (0, (5340,), ()),  # OpIgnoreIntersectionNV
        5336: (0, (5340,), ()),  # OpTerminateRayNV
        5337: (0, (5340,), ()),  # OpTraceNV
        5338: (0, (5341,), ()),  # OpTraceMotionNV
        5339: (0, (5341,), ()),  # OpTraceRayMotionNV
        5340: (0, (5391,), ()),  # OpRayQueryGetIntersectionTriangleVertexPositionsKHR
        5341: (0, (5340, 4479, 4472, 5380), ()),  # OpTypeAccelerationStructureKHR
        5344: (0, (5340,), ()),  # OpExecuteCallableNV
        5345: (0, (5437,), ()),  # OpRayQueryGetIntersectionClusterIdNV
        5346: (0, (5437,), ()),  # OpHitObjectGetClusterIdNV
        5347: (0, (5388,), ()),  # OpHitObjectGetRayTMinEXT
        5348: (0, (5388,), ()),  # OpHitObjectGetShaderBindingTableRecordIndexEXT
        5349: (0, (5388,), ()),  # OpHitObjectGetShaderRecordBufferHandleEXT
        5350: (0, (5388,), ()),  # OpHitObjectIsEmptyEXT
        5351: (0, (5388,), ()),  # OpHitObjectIsHitEXT
        5352: (0, (5388,), ()),  # OpHitObjectIsMissEXT
        5358: (0, (5357,), ()),  # OpTypeCooperativeMatrixNV
        5359: (0, (5357,), ()),  # OpCooperativeMatrixLoadNV
        5360: (0, (5357,), ()),  # OpCooperativeMatrixStoreNV
        5361: (0, (5357,), ()),  # OpCooperativeMatrixMulAddNV
        5362: (0, (5357,), ()),  # OpCooperativeMatrixLengthNV
        5364: (0, (5363, 5378, 5372), ()),  # OpBeginInvocationInterlockEXT
        5365: (0, (5363, 5378, 5372), ()),  # OpEndInvocationInterlockEXT
        5366: (0, (5430,), ()),  # OpCooperativeMatrixReduceNV
        5367: (0, (5433,), ()),  # OpCooperativeMatrixLoadTensorNV
        5368: (0, (5433,), ()),  # OpCooperativeMatrixStoreTensorNV
        5369: (0, (5432,), ()),  # OpCooperativeMatrixPerElementOpNV
        5370: (0, (5439,), ()),  # OpTypeTensorLayoutNV
        5371: (0, (5439,), ()),  # OpTypeTensorViewNV
        5372: (0, (5439,), ()),  # OpCreateTensorLayoutNV
        5373: (0, (5439,), ()),  # OpTensorLayoutSetDimensionNV
        5374: (0, (5439,), ()),  # OpTensorLayoutSetStrideNV
        5375: (0, (5439,), ()),  # OpTensorLayoutSliceNV
        5376: (0, (5439,), ()),  # OpTensorLayoutSetClampValueNV
        5377: (0, (5439,), ()),  # OpCreateTensorViewNV
        5378: (0, (5439,), ()),  # OpTensorViewSetDimensionNV
        5379: (0, (5439,), ()),  # OpTensorViewSetStrideNV
        5380: (0, (5379,), ()),  # OpDemoteToHelperInvocation
        5381: (0, (5379,), ()),  # OpIsHelperInvocationEXT
        5382: (0, (5439,), ()),  # OpTensorViewSetClipNV
        5384: (0, (5439,), ()),  # OpTensorLayoutSetBlockSizeNV
        5390: (0, (5431,), ()),  # OpCooperativeMatrixTransposeNV
        5391: (0, (5390,), ()),  # OpConvertUToImageNV
        5392: (0, (5390,), ()),  # OpConvertUToSamplerNV
        5393: (0, (5390,), ()),  # OpConvertImageToUNV
        5394: (0, (5390,), ()),  # OpConvertSamplerToUNV
        5395: (0, (5390,), ()),  # OpConvertUToSampledImageNV
        5396: (0, (5390,), ()),  # OpConvertSampledImageToUNV
        5397: (0, (5390,), ()),  # OpSamplerImageAddressingModeNV
        5398: (0, (5414,), ()),  # OpRawAccessChainNV
        5427: (0, (5418,), ()),  # OpRayQueryGetIntersectionSpherePositionNV
        5428: (0, (5418,), ()),  # OpRayQueryGetIntersectionSphereRadiusNV
        5429: (0, (5419,), ()),  # OpRayQueryGetIntersectionLSSPositionsNV
        5430: (0, (5419,), ()),  # OpRayQueryGetIntersectionLSSRadiiNV
        5431: (0, (5419,), ()),  # OpRayQueryGetIntersectionLSSHitValueNV
        5432: (0, (5418,), ()),  # OpHitObjectGetSpherePositionNV
        5433: (0, (5418,), ()),  # OpHitObjectGetSphereRadiusNV
        5434: (0, (5419,), ()),  # OpHitObjectGetLSSPositionsNV
        5435: (0, (5419,), ()),  # OpHitObjectGetLSSRadiiNV
        5436: (0, (5418,), ()),  # OpHitObjectIsSphereHitNV
        5437: (0, (5419,), ()),  # OpHitObjectIsLSSHitNV
        5438: (0, (5418,), ()),  # OpRayQueryIsSphereHitNV
        5439: (0, (5419,), ()),  # OpRayQueryIsLSSHitNV
        5571: (0, (5568,), ()),  # OpSubgroupShuffleINTEL
        5572: (0, (5568,), ()),  # OpSubgroupShuffleDownINTEL
        5573: (0, (5568,), ()),  # OpSubgroupShuffleUpINTEL
        5574: (0, (5568,), ()),  # OpSubgroupShuffleXorINTEL
        5575: (0, (5569,), ()),  # OpSubgroupBlockReadINTEL
        5576: (0, (5569,), ()),  # OpSubgroupBlockWriteINTEL
        5577: (0, (5570,), ()),  # OpSubgroupImageBlockReadINTEL
        5578: (0, (5570,), ()),  # OpSubgroupImageBlockWriteINTEL
        5580: (0, (5579,), ()),  # OpSubgroupImageMediaBlockReadINTEL
        5581: (0, (5579,), ()),  # OpSubgroupImageMediaBlockWriteINTEL
        5585: (0, (5584,), ()),  # OpUCountLeadingZerosINTEL
        5586: (0, (5584,), ()),  # OpUCountTrailingZerosINTEL
        5587: (0, (5584,), ()),  # OpAbsISubINTEL
        5588: (0, (5584,), ()),  # OpAbsUSubINTEL
        5589: (0, (5584,), ()),  # OpIAddSatINTEL
        5590: (0, (5584,), ()),  # OpUAddSatINTEL
        5591: (0, (5584,), ()),  # OpIAverageINTEL
        5592: (0, (5584,), ()),  # OpUAverageINTEL
        5593: (0, (5584,), ()),  # OpIAverageRoundedINTEL
        5594: (0, (5584,), ()),  # OpUAverageRoundedINTEL
        5595: (0, (5584,), ()),  # OpISubSatINTEL
        5596: (0, (5584,), ()),  # OpUSubSatINTEL
        5597: (0, (5584,), ()),  # OpIMul32x16INTEL
        5598: (0, (5584,), ()),  # OpUMul32x16INTEL
        5600: (0, (5603,), ()),  # OpConstantFunctionPointerINTEL
        5601: (0, (5603,), ()),  # OpFunctionPointerCallINTEL
        5609: (0, (5606,), ()),  # OpAsmTargetINTEL
        5610: (0, (5606,), ()),  # OpAsmINTEL
        5611: (0, (5606,), ()),  # OpAsmCallINTEL
        5614: (0, (5616, 5612, 5613, 5404), ()),  # OpAtomicFMinEXT
        5615: (0, (5616, 5612, 5613, 5404), ()),  # OpAtomicFMaxEXT
        5630: (0, (5629,), ()),  # OpAssumeTrueKHR
        5631: (0, (5629,), ()),  # OpExpectKHR
        5632: (4, (), ('SPV_GOOGLE_decorate_string', 'SPV_GOOGLE_hlsl_functionality1')),  # OpDecorateString
        5633: (4, (), ('SPV_GOOGLE_decorate_string', 'SPV_GOOGLE_hlsl_functionality1')),  # OpMemberDecorateString
        5699: (0, (5696,), ()),  # OpVmeImageINTEL
        5700: (0, (5696,), ()),  # OpTypeVmeImageINTEL
        5701: (0, (5696,), ()),  # OpTypeAvcImePayloadINTEL
        5702: (0, (5696,), ()),  # OpTypeAvcRefPayloadINTEL
        5703: (0, (5696,), ()),  # OpTypeAvcSicPayloadINTEL
        5704: (0, (5696,), ()),  # OpTypeAvcMcePayloadINTEL
        5705: (0, (5696,), ()),  # OpTypeAvcMceResultINTEL
        5706: (0, (5696,), ()),  # OpTypeAvcImeResultINTEL
        5707: (0, (5696,), ()),  # OpTypeAvcImeResultSingleReferenceStreamoutINTEL
        5708: (0, (5696,), ()),  # OpTypeAvcImeResultDualReferenceStreamoutINTEL
        5709: (0, (5696,), ()),  # OpTypeAvcImeSingleReferenceStreaminINTEL
        5710: (0, (5696,), ()),  # OpTypeAvcImeDualReferenceStreaminINTEL
        5711: (0, (5696,), ()),  # OpTypeAvcRefResultINTEL
        5712: (0, (5696,), ()),  # OpTypeAvcSicResultINTEL
        5713: (0, (5696,), ()),  # OpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL
        5714: (0, (5696,), ()),  # OpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL
        5715: (0, (5696,), ()),  # OpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL
        5716: (0, (5696,), ()),  # OpSubgroupAvcMceSetInterShapePenaltyINTEL
        5717: (0, (5696,), ()),  # OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL
        5718: (0, (5696,), ()),  # OpSubgroupAvcMceSetInterDirectionPenaltyINTEL
        5719: (0, (5696, 5697), ()),  # OpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL
        5720: (0, (5696,), ()),  # OpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL
        5721: (0, (5696,), ()),  # OpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL
        5722: (0, (5696,), ()),  # OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL
        5723: (0, (5696,), ()),  # OpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL
        5724: (0, (5696,), ()),  # OpSubgroupAvcMceSetMotionVectorCostFunctionINTEL
        5725: (0, (5696, 5697), ()),  # OpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL
        5726: (0, (5696, 5697), ()),  # OpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL
        5727: (0, (5696, 5698), ()),  # OpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL
        5728: (0, (5696,), ()),  # OpSubgroupAvcMceSetAcOnlyHaarINTEL
        5729: (0, (5696,), ()),  # OpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL
        5730: (0, (5696,), ()),  # OpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL
        5731: (0, (5696,), ()),  # OpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL
        5732: (0, (5696,), ()),  # OpSubgroupAvcMceConvertToImePayloadINTEL
        5733: (0, (5696,), ()),  # OpSubgroupAvcMceConvertToImeResultINTEL
        5734: (0, (5696,), ()),  # OpSubgroupAvcMceConvertToRefPayloadINTEL
        5735: (0, (5696,), ()),  # OpSubgroupAvcMceConvertToRefResultINTEL
        5736: (0, (5696,), ()),  # OpSubgroupAvcMceConvertToSicPayloadINTEL
        5737: (0, (5696,), ()),  # OpSubgroupAvcMceConvertToSicResultINTEL
        5738: (0, (5696,), ()),  # OpSubgroupAvcMceGetMotionVectorsINTEL
        5739: (0, (5696,), ()),  # OpSubgroupAvcMceGetInterDistortionsINTEL
        5740: (0, (5696,), ()),  # OpSubgroupAvcMceGetBestInterDistortionsINTEL
        5741: (0, (5696,), ()),  # OpSubgroupAvcMceGetInterMajorShapeINTEL
        5742: (0, (5696,), ()),  # OpSubgroupAvcMceGetInterMinorShapeINTEL
        5743: (0, (5696,), ()),  # OpSubgroupAvcMceGetInterDirectionsINTEL
        5744: (0, (5696,), ()),  # OpSubgroupAvcMceGetInterMotionVectorCountINTEL
        5745: (0, (5696,), ()),  # OpSubgroupAvcMceGetInterReferenceIdsINTEL
        5746: (0, (5696,), ()),  # OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL
        5747: (0, (5696,), ()),  # OpSubgroupAvcImeInitializeINTEL
        5748: (0, (5696,), ()),  # OpSubgroupAvcImeSetSingleReferenceINTEL
        5749: (0, (5696,), ()),  # OpSubgroupAvcImeSetDualReferenceINTEL
        5750: (0, (5696,), ()),  # OpSubgroupAvcImeRefWindowSizeINTEL
        5751: (0, (5696,), ()),  # OpSubgroupAvcImeAdjustRefOffsetINTEL
        5752: (0, (5696,), ()),  # OpSubgroupAvcImeConvertToMcePayloadINTEL
        5753: (0, (5696,), ()),  # OpSubgroupAvcImeSetMaxMotionVectorCountINTEL
        5754: (0, (5696,), ()),  # OpSubgroupAvcImeSetUnidirectionalMixDisableINTEL
        5755: (0, (5696,), ()),  # OpSubgroupAvcImeSetEarlySearchTerminationThresholdINTEL
        5756: (0, (5696,), ()),  # OpSubgroupAvcImeSetWeightedSadINTEL
        5757: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL
        5758: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithDualReferenceINTEL
        5759: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL
        5760: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL
        5761: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL
        5762: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL
        5763: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL
        5764: (0, (5696,), ()),  # OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL
        5765: (0, (5696,), ()),  # OpSubgroupAvcImeConvertToMceResultINTEL
        5766: (0, (5696,), ()),  # OpSubgroupAvcImeGetSingleReferenceStreaminINTEL
        5767: (0, (5696,), ()),  # OpSubgroupAvcImeGetDualReferenceStreaminINTEL
        5768: (0, (5696,), ()),  # OpSubgroupAvcImeStripSingleReferenceStreamoutINTEL
        5769: (0, (5696,), ()),  # OpSubgroupAvcImeStripDualReferenceStreamoutINTEL
        5770: (0, (5696,), ()),  # OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL
        5771: (0, (5696,), ()),  # OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL
        5772: (0, (5696,), ()),  # OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL
        5773: (0, (5696,), ()),  # OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL
        5774: (0, (5696,), ()),  # OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL
        5775: (0, (5696,), ()),  # OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL
        5776: (0, (5696,), ()),  # OpSubgroupAvcImeGetBorderReachedINTEL
        5777: (0, (5696,), ()),  # OpSubgroupAvcImeGetTruncatedSearchIndicationINTEL
        5778: (0, (5696,), ()),  # OpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL
        5779: (0, (5696,), ()),  # OpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL
        5780: (0, (5696,), ()),  # OpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL
        5781: (0, (5696,), ()),  # OpSubgroupAvcFmeInitializeINTEL
        5782: (0, (5696,), ()),  # OpSubgroupAvcBmeInitializeINTEL
        5783: (0, (5696,), ()),  # OpSubgroupAvcRefConvertToMcePayloadINTEL
        5784: (0, (5696,), ()),  # OpSubgroupAvcRefSetBidirectionalMixDisableINTEL
        5785: (0, (5696,), ()),  # OpSubgroupAvcRefSetBilinearFilterEnableINTEL
        5786: (0, (5696,), ()),  # OpSubgroupAvcRefEvaluateWithSingleReferenceINTEL
        5787: (0, (5696,), ()),  # OpSubgroupAvcRefEvaluateWithDualReferenceINTEL
        5788: (0, (5696,), ()),  # OpSubgroupAvcRefEvaluateWithMultiReferenceINTEL
        5789: (0, (5696,), ()),  # OpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL
        5790: (0, (5696,), ()),  # OpSubgroupAvcRefConvertToMceResultINTEL
        5791: (0, (5696,), ()),  # OpSubgroupAvcSicInitializeINTEL
        5792: (0, (5696,), ()),  # OpSubgroupAvcSicConfigureSkcINTEL
        5793: (0, (5696, 5697), ()),  # OpSubgroupAvcSicConfigureIpeLumaINTEL
        5794: (0, (5696, 5698), ()),  # OpSubgroupAvcSicConfigureIpeLumaChromaINTEL
        5795: (0, (5696,), ()),  # OpSubgroupAvcSicGetMotionVectorMaskINTEL
        5796: (0, (5696,), ()),  # OpSubgroupAvcSicConvertToMcePayloadINTEL
        5797: (0, (5696,), ()),  # OpSubgroupAvcSicSetIntraLumaShapePenaltyINTEL
        5798: (0, (5696, 5697), ()),  # OpSubgroupAvcSicSetIntraLumaModeCostFunctionINTEL
        5799: (0, (5696, 5698), ()),  # OpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL
        5800: (0, (5696,), ()),  # OpSubgroupAvcSicSetBilinearFilterEnableINTEL
        5801: (0, (5696,), ()),  # OpSubgroupAvcSicSetSkcForwardTransformEnableINTEL
        5802: (0, (5696,), ()),  # OpSubgroupAvcSicSetBlockBasedRawSkipSadINTEL
        5803: (0, (5696, 5697), ()),  # OpSubgroupAvcSicEvaluateIpeINTEL
        5804: (0, (5696,), ()),  # OpSubgroupAvcSicEvaluateWithSingleReferenceINTEL
        5805: (0, (5696,), ()),  # OpSubgroupAvcSicEvaluateWithDualReferenceINTEL
        5806: (0, (5696,), ()),  # OpSubgroupAvcSicEvaluateWithMultiReferenceINTEL
        5807: (0, (5696,), ()),  # OpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL
        5808: (0, (5696,), ()),  # OpSubgroupAvcSicConvertToMceResultINTEL
        5809: (0, (5696, 5697), ()),  # OpSubgroupAvcSicGetIpeLumaShapeINTEL
        5810: (0, (5696, 5697), ()),  # OpSubgroupAvcSicGetBestIpeLumaDistortionINTEL
        5811: (0, (5696,), ()),  # OpSubgroupAvcSicGetBestIpeChromaDistortionINTEL
        5812: (0, (5696, 5697), ()),  # OpSubgroupAvcSicGetPackedIpeLumaModesINTEL
        5813: (0, (5696, 5698), ()),  # OpSubgroupAvcSicGetIpeChromaModeINTEL
        5814: (0, (5696, 5697), ()),  # OpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL
        5815: (0, (5696, 5697), ()),  # OpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL
        5816: (0, (5696,), ()),  # OpSubgroupAvcSicGetInterRawSadsINTEL
        5818: (0, (5817,), ()),  # OpVariableLengthArrayINTEL
        5819: (0, (5817,), ()),  # OpSaveMemoryINTEL
        5820: (0, (5817,), ()),  # OpRestoreMemoryINTEL
        5840: (0, (5845,), ()),  # OpArbitraryFloatSinCosPiALTERA
        5841: (0, (5845,), ()),  # OpArbitraryFloatCastALTERA
        5842: (0, (5845,), ()),  # OpArbitraryFloatCastFromIntALTERA
        5843: (0, (5845,), ()),  # OpArbitraryFloatCastToIntALTERA
        5846: (0, (5845,), ()),  # OpArbitraryFloatAddALTERA
        5847: (0, (5845,), ()),  # OpArbitraryFloatSubALTERA
        5848: (0, (5845,), ()),  # OpArbitraryFloatMulALTERA
        5849: (0, (5845,), ()),  # OpArbitraryFloatDivALTERA
        5850: (0, (5845,), ()),  # OpArbitraryFloatGTALTERA
        5851: (0, (5845,), ()),  # OpArbitraryFloatGEALTERA
        5852: (0, (5845,), ()),  # OpArbitraryFloatLTALTERA
        5853: (0, (5845,), ()),  # OpArbitraryFloatLEALTERA
        5854: (0, (5845,), ()),  # OpArbitraryFloatEQALTERA
        5855: (0, (5845,), ()),  # OpArbitraryFloatRecipALTERA
        5856: (0, (5845,), ()),  # OpArbitraryFloatRSqrtALTERA
        5857: (0, (5845,), ()),  # OpArbitraryFloatCbrtALTERA
        5858: (0, (5845,), ()),  # OpArbitraryFloatHypotALTERA
        5859: (0, (5845,), ()),  # OpArbitraryFloatSqrtALTERA
        5860: (0, (5845,), ()),  # OpArbitraryFloatLogINTEL
        5861: (0, (5845,), ()),  # OpArbitraryFloatLog2INTEL
        5862: (0, (5845,), ()),  # OpArbitraryFloatLog10INTEL
        5863: (0, (5845,), ()),  # OpArbitraryFloatLog1pINTEL
        5864: (0, (5845,), ()),  # OpArbitraryFloatExpINTEL
        5865: (0, (5845,), ()),  # OpArbitraryFloatExp2INTEL
        5866: (0, (5845,), ()),  # OpArbitraryFloatExp10INTEL
        5867: (0, (5845,), ()),  # OpArbitraryFloatExpm1INTEL
        5868: (0, (5845,), ()),  # OpArbitraryFloatSinINTEL
        5869: (0, (5845,), ()),  # OpArbitraryFloatCosINTEL
        5870: (0, (5845,), ()),  # OpArbitraryFloatSinCosINTEL
        5871: (0, (5845,), ()),  # OpArbitraryFloatSinPiINTEL
        5872: (0, (5845,), ()),  # OpArbitraryFloatCosPiINTEL
        5873: (0, (5845,), ()),  # OpArbitraryFloatASinINTEL
        5874: (0, (5845,), ()),  # OpArbitraryFloatASinPiINTEL
        5875: (0, (5845,), ()),  # OpArbitraryFloatACosINTEL
        5876: (0, (5845,), ()),  # OpArbitraryFloatACosPiINTEL
        5877: (0, (5845,), ()),  # OpArbitraryFloatATanINTEL
        5878: (0, (5845,), ()),  # OpArbitraryFloatATanPiINTEL
        5879: (0, (5845,), ()),  # OpArbitraryFloatATan2INTEL
        5880: (0, (5845,), ()),  # OpArbitraryFloatPowINTEL
        5881: (0, (5845,), ()),  # OpArbitraryFloatPowRINTEL
        5882: (0, (5845,), ()),  # OpArbitraryFloatPowNINTEL
        5887: (0, (5886,), ()),  # OpLoopControlINTEL
        5911: (0, (5910,), ()),  # OpAliasDomainDeclINTEL
        5912: (0, (5910,), ()),  # OpAliasScopeDeclINTEL
        5913: (0, (5910,), ()),  # OpAliasScopeListDeclINTEL
        5923: (0, (5922,), ()),  # OpFixedSqrtALTERA
        5924: (0, (5922,), ()),  # OpFixedRecipALTERA
        5925: (0, (5922,), ()),  # OpFixedRsqrtALTERA
        5926: (0, (5922,), ()),  # OpFixedSinALTERA
        5927: (0, (5922,), ()),  # OpFixedCosALTERA
        5928: (0, (5922,), ()),  # OpFixedSinCosALTERA
        5929: (0, (5922,), ()),  # OpFixedSinPiALTERA
        5930: (0, (5922,), ()),  # OpFixedCosPiALTERA
        5931: (0, (5922,), ()),  # OpFixedSinCosPiALTERA
        5932: (0, (5922,), ()),  # OpFixedLogALTERA
        5933: (0, (5922,), ()),  # OpFixedExpALTERA
        5934: (0, (5935,), ()),  # OpPtrCastToCrossWorkgroupALTERA
        5938: (0, (5935,), ()),  # OpCrossWorkgroupCastToPtrALTERA
        5946: (0, (5945,), ()),  # OpReadPipeBlockingALTERA
        5947: (0, (5945,), ()),  # OpWritePipeBlockingALTERA
        5949: (0, (5948,), ()),  # OpFPGARegALTERA
        6016: (0, (4472,), ()),  # OpRayQueryGetRayTMinKHR
        6017: (0, (4472,), ()),  # OpRayQueryGetRayFlagsKHR
        6018: (0, (4472,), ()),  # OpRayQueryGetIntersectionTKHR
        6019: (0, (4472,), ()),  # OpRayQueryGetIntersectionInstanceCustomIndexKHR
        6020: (0, (4472,), ()),  # OpRayQueryGetIntersectionInstanceIdKHR
        6021: (0, (4472,), ()),  # OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        6022: (0, (4472,), ()),  # OpRayQueryGetIntersectionGeometryIndexKHR
        6023: (0, (4472,), ()),  # OpRayQueryGetIntersectionPrimitiveIndexKHR
        6024: (0, (4472,), ()),  # OpRayQueryGetIntersectionBarycentricsKHR
        6025: (0, (4472,), ()),  # OpRayQueryGetIntersectionFrontFaceKHR
        6026: (0, (4472,), ()),  # OpRayQueryGetIntersectionCandidateAABBOpaqueKHR
        6027: (0, (4472,), ()),  # OpRayQueryGetIntersectionObjectRayDirectionKHR
        6028: (0, (4472,), ()),  # OpRayQueryGetIntersectionObjectRayOriginKHR
        6029: (0, (4472,), ()),  # OpRayQueryGetWorldRayDirectionKHR
        6030: (0, (4472,), ()),  # OpRayQueryGetWorldRayOriginKHR
        6031: (0, (4472,), ()),  # OpRayQueryGetIntersectionObjectToWorldKHR
        6032: (0, (4472,), ()),  # OpRayQueryGetIntersectionWorldToObjectKHR
        6035: (0, (6095, 6033, 6034, 5404), ()),  # OpAtomicFAddEXT
        6086: (0, (5617,), ()),  # OpTypeBufferSurfaceINTEL
        6090: (0, (6089,), ()),  # OpTypeStructContinuedINTEL
        6091: (0, (6089,), ()),  # OpConstantCompositeContinuedINTEL
        6092: (0, (6089,), ()),  # OpSpecConstantCompositeContinuedINTEL
        6096: (0, (6089,), ()),  # OpCompositeConstructContinuedINTEL
        6116: (0, (6115,), ()),  # OpConvertFToBF16INTEL
        6117: (0, (6115,), ()),  # OpConvertBF16ToFINTEL
        6142: (0, (6141,), ()),  # OpControlBarrierArriveINTEL
        6143: (0, (6141,), ()),  # OpControlBarrierWaitINTEL
        6145: (0, (6144,), ()),  # OpArithmeticFenceEXT
        6163: (0, (6162,), ()),  # OpTaskSequenceCreateALTERA
        6164: (0, (6162,), ()),  # OpTaskSequenceAsyncALTERA
        6165: (0, (6162,), ()),  # OpTaskSequenceGetALTERA
        6166: (0, (6162,), ()),  # OpTaskSequenceReleaseALTERA
        6199: (0, (6162,), ()),  # OpTypeTaskSequenceALTERA
        6221: (0, (6220,), ()),  # OpSubgroupBlockPrefetchINTEL
        6231: (0, (6228,), ()),  # OpSubgroup2DBlockLoadINTEL
        6232: (0, (6229,), ()),  # OpSubgroup2DBlockLoadTransformINTEL
        6233: (0, (6230,), ()),  # OpSubgroup2DBlockLoadTransposeINTEL
        6234: (0, (6228,), ()),  # OpSubgroup2DBlockPrefetchINTEL
        6235: (0, (6228,), ()),  # OpSubgroup2DBlockStoreINTEL
        6237: (0, (6236,), ()),  # OpSubgroupMatrixMultiplyAccumulateINTEL
        6242: (0, (6241,), ()),  # OpBitwiseFunctionINTEL
        6244: (0, (6243,), ()),  # OpUntypedVariableLengthArrayINTEL
        6248: (0, (6245,), ()),  # OpConditionalExtensionINTEL
        6249: (0, (6245,), ()),  # OpConditionalEntryPointINTEL
        6250: (0, (6245,), ()),  # OpConditionalCapabilityINTEL
        6251: (0, (6246,), ()),  # OpSpecConstantTargetINTEL
        6252: (0, (6246,), ()),  # OpSpecConstantArchitectureINTEL
        6253: (0, (6246,), ()),  # OpSpecConstantCapabilitiesINTEL
        6254: (0, (6245,), ()),  # OpConditionalCopyObjectINTEL
        6401: (0, (6400,), ()),  # OpGroupIMulKHR
        6402: (0, (6400,), ()),  # OpGroupFMulKHR
        6403: (0, (6400,), ()),  # OpGroupBitwiseAndKHR
        6404: (0, (6400,), ()),  # OpGroupBitwiseOrKHR
        6405: (0, (6400,), ()),  # OpGroupBitwiseXorKHR
        6406: (0, (6400,), ()),  # OpGroupLogicalAndKHR
        6407: (0, (6400,), ()),  # OpGroupLogicalOrKHR
        6408: (0, (6400,), ()),  # OpGroupLogicalXorKHR
        6426: (0, (6425,), ()),  # OpRoundFToTF32INTEL
        6428: (0, (6427,), ()),  # OpMaskedGatherINTEL
        6429: (0, (6427,), ()),  # OpMaskedScatterINTEL
        6529: (0, (6528,), ()),  # OpConvertHandleToImageINTEL
        6530: (0, (6528,), ()),  # OpConvertHandleToSamplerINTEL
        6531: (0, (6528,), ()),  # OpConvertHandleToSampledImageINTEL
        6916: (0, (6912, 6914), ()),  # OpFDot2MixAcc32VALVE
        6917: (0, (6913, 6914), ()),  # OpFDot2MixAcc16VALVE
        6918: (0, (6915,), ()),  # OpFDot4MixAcc32VALVE
    },
    'GLSL.std.450': {
        59: (0, (10,), ()),  # PackDouble2x32
        65: (0, (10,), ()),  # UnpackDouble2x32
        76: (0, (52,), ()),  # InterpolateAtCentroid
        77: (0, (52,), ()),  # InterpolateAtSample
        78: (0, (52,), ()),  # InterpolateAtOffset
    },
    'Capability': {
        58: (1, (), ()),  # SubgroupDispatch
        59: (1, (), ()),  # NamedBarrier
        60: (1, (), ()),  # PipeStorage
        61: (3, (), ()),  # GroupNonUniform
        62: (3, (), ()),  # GroupNonUniformVote
        63: (3, (), ()),  # GroupNonUniformArithmetic
        64: (3, (), ()),  # GroupNonUniformBallot
        65: (3, (), ()),  # GroupNonUniformShuffle
        66: (3, (), ()),  # GroupNonUniformShuffleRelative
        67: (3, (), ()),  # GroupNonUniformClustered
        68: (3, (), ()),  # GroupNonUniformQuad
        69: (5, (), ()),  # ShaderLayer
        70: (5, (), ()),  # ShaderViewportIndex
        71: (6, (), ()),  # UniformDecoration
        4165: (7, (), ('SPV_ARM_core_builtins',)),  # CoreBuiltinsARM
        4166: (7, (), ('SPV_EXT_shader_tile_image',)),  # TileImageColorReadAccessEXT
        4167: (7, (), ('SPV_EXT_shader_tile_image',)),  # TileImageDepthReadAccessEXT
        4168: (7, (), ('SPV_EXT_shader_tile_image',)),  # TileImageStencilReadAccessEXT
        4174: (7, (), ('SPV_ARM_tensors',)),  # TensorsARM
        4175: (7, (), ('SPV_ARM_tensors',)),  # StorageTensorArrayDynamicIndexingARM
        4176: (7, (), ('SPV_ARM_tensors',)),  # StorageTensorArrayNonUniformIndexingARM
        4191: (7, (), ('SPV_ARM_graph',)),  # GraphARM
        4201: (7, (), ('SPV_ARM_cooperative_matrix_layouts',)),  # CooperativeMatrixLayoutsARM
        4212: (7, (), ('SPV_EXT_float8',)),  # Float8EXT
        4213: (7, (), ('SPV_EXT_float8',)),  # Float8CooperativeMatrixEXT
        4422: (7, (), ('SPV_KHR_fragment_shading_rate',)),  # FragmentShadingRateKHR
        4423: (7, (), ('SPV_KHR_shader_ballot',)),  # SubgroupBallotKHR
        4427: (3, (), ('SPV_KHR_shader_draw_parameters',)),  # DrawParameters
        4428: (7, (), ('SPV_KHR_workgroup_memory_explicit_layout',)),  # WorkgroupMemoryExplicitLayoutKHR
        4429: (7, (), ('SPV_KHR_workgroup_memory_explicit_layout',)),  # WorkgroupMemoryExplicitLayout8BitAccessKHR
        4430: (7, (), ('SPV_KHR_workgroup_memory_explicit_layout',)),  # WorkgroupMemoryExplicitLayout16BitAccessKHR
        4431: (7, (), ('SPV_KHR_subgroup_vote',)),  # SubgroupVoteKHR
        4433: (3, (), ('SPV_KHR_16bit_storage',)),  # StorageBuffer16BitAccess
        4434: (3, (), ('SPV_KHR_16bit_storage',)),  # UniformAndStorageBuffer16BitAccess
        4435: (3, (), ('SPV_KHR_16bit_storage',)),  # StoragePushConstant16
        4436: (3, (), ('SPV_KHR_16bit_storage',)),  # StorageInputOutput16
        4437: (3, (), ('SPV_KHR_device_group',)),  # DeviceGroup
        4439: (3, (), ('SPV_KHR_multiview',)),  # MultiView
        4441: (3, (), ('SPV_KHR_variable_pointers',)),  # VariablePointersStorageBuffer
        4442: (3, (), ('SPV_KHR_variable_pointers',)),  # VariablePointers
        4445: (7, (), ('SPV_KHR_shader_atomic_counter_ops',)),  # AtomicStorageOps
        4447: (7, (), ('SPV_KHR_post_depth_coverage',)),  # SampleMaskPostDepthCoverage
        4448: (5, (), ('SPV_KHR_8bit_storage',)),  # StorageBuffer8BitAccess
        4449: (5, (), ('SPV_KHR_8bit_storage',)),  # UniformAndStorageBuffer8BitAccess
        4450: (5, (), ('SPV_KHR_8bit_storage',)),  # StoragePushConstant8
        4464: (4, (), ('SPV_KHR_float_controls',)),  # DenormPreserve
        4465: (4, (), ('SPV_KHR_float_controls',)),  # DenormFlushToZero
        4466: (4, (), ('SPV_KHR_float_controls',)),  # SignedZeroInfNanPreserve
        4467: (4, (), ('SPV_KHR_float_controls',)),  # RoundingModeRTE
        4468: (4, (), ('SPV_KHR_float_controls',)),  # RoundingModeRTZ
        4471: (7, (), ('SPV_KHR_ray_query',)),  # RayQueryProvisionalKHR
        4472: (7, (), ('SPV_KHR_ray_query',)),  # RayQueryKHR
        4473: (7, (), ('SPV_KHR_untyped_pointers',)),  # UntypedPointersKHR
        4478: (7, (), ('SPV_KHR_ray_query', 'SPV_KHR_ray_tracing')),  # RayTraversalPrimitiveCullingKHR
        4479: (7, (), ('SPV_KHR_ray_tracing',)),  # RayTracingKHR
        4484: (7, (), ('SPV_QCOM_image_processing',)),  # TextureSampleWeightedQCOM
        4485: (7, (), ('SPV_QCOM_image_processing',)),  # TextureBoxFilterQCOM
        4486: (7, (), ('SPV_QCOM_image_processing',)),  # TextureBlockMatchQCOM
        4495: (7, (), ('SPV_QCOM_tile_shading',)),  # TileShadingQCOM
        4496: (7, (), ('SPV_QCOM_cooperative_matrix_conversion',)),  # CooperativeMatrixConversionQCOM
        4498: (7, (), ('SPV_QCOM_image_processing2',)),  # TextureBlockMatch2QCOM
        5008: (7, (), ('SPV_AMD_gpu_shader_half_float_fetch',)),  # Float16ImageAMD
        5009: (7, (), ('SPV_AMD_texture_gather_bias_lod',)),  # ImageGatherBiasLodAMD
        5010: (7, (), ('SPV_AMD_shader_fragment_mask',)),  # FragmentMaskAMD
        5013: (7, (), ('SPV_EXT_shader_stencil_export',)),  # StencilExportEXT
        5015: (7, (), ('SPV_AMD_shader_image_load_store_lod',)),  # ImageReadWriteLodAMD
        5016: (7, (), ('SPV_EXT_shader_image_int64',)),  # Int64ImageEXT
        5055: (7, (), ('SPV_KHR_shader_clock',)),  # ShaderClockKHR
        5067: (7, (), ('SPV_AMDX_shader_enqueue',)),  # ShaderEnqueueAMDX
        5087: (7, (), ('SPV_KHR_quad_control',)),  # QuadControlKHR
        5112: (7, (), ('SPV_INTEL_int4',)),  # Int4TypeINTEL
        5114: (7, (), ('SPV_INTEL_int4',)),  # Int4CooperativeMatrixINTEL
        5116: (7, (), ('SPV_KHR_bfloat16',)),  # BFloat16TypeKHR
        5117: (7, (), ('SPV_KHR_bfloat16',)),  # BFloat16DotProductKHR
        5118: (7, (), ('SPV_KHR_bfloat16',)),  # BFloat16CooperativeMatrixKHR
        5120: (7, (), ('SPV_KHR_abort',)),  # AbortKHR
        5128: (7, (), ('SPV_EXT_descriptor_heap',)),  # DescriptorHeapEXT
        5146: (7, (), ('SPV_KHR_constant_data',)),  # ConstantDataKHR
        5156: (7, (), ('SPV_KHR_poison_freeze',)),  # PoisonFreezeKHR
        5249: (7, (), ('SPV_NV_sample_mask_override_coverage',)),  # SampleMaskOverrideCoverageNV
        5251: (7, (), ('SPV_NV_geometry_shader_passthrough',)),  # GeometryShaderPassthroughNV
        5254: (7, (), ('SPV_EXT_shader_viewport_index_layer', 'SPV_NV_viewport_array2')),  # ShaderViewportIndexLayerEXT
        5255: (7, (), ('SPV_NV_viewport_array2',)),  # ShaderViewportMaskNV
        5259: (7, (), ('SPV_NV_stereo_view_rendering',)),  # ShaderStereoViewNV
        5260: (7, (), ('SPV_NVX_multiview_per_view_attributes',)),  # PerViewAttributesNV
        5265: (7, (), ('SPV_EXT_fragment_fully_covered',)),  # FragmentFullyCoveredEXT
        5266: (7, (), ('SPV_NV_mesh_shader',)),  # MeshShadingNV
        5282: (7, (), ('SPV_NV_shader_image_footprint',)),  # ImageFootprintNV
        5283: (7, (), ('SPV_EXT_mesh_shader',)),  # MeshShadingEXT
        5284: (7, (), ('SPV_NV_fragment_shader_barycentric', 'SPV_KHR_fragment_shader_barycentric')),  # FragmentBarycentricKHR
        5288: (7, (), ('SPV_NV_compute_shader_derivatives', 'SPV_KHR_compute_shader_derivatives')),  # ComputeDerivativeGroupQuadsKHR
        5291: (7, (), ('SPV_EXT_fragment_invocation_density', 'SPV_NV_shading_rate')),  # FragmentDensityEXT
        5297: (7, (), ('SPV_NV_shader_subgroup_partitioned', 'SPV_EXT_shader_subgroup_partitioned')),  # GroupNonUniformPartitionedEXT
        5301: (5, (), ('SPV_EXT_descriptor_indexing',)),  # ShaderNonUniform
        5302: (5, (), ('SPV_EXT_descriptor_indexing',)),  # RuntimeDescriptorArray
        5303: (5, (), ('SPV_EXT_descriptor_indexing',)),  # InputAttachmentArrayDynamicIndexing
        5304: (5, (), ('SPV_EXT_descriptor_indexing',)),  # UniformTexelBufferArrayDynamicIndexing
        5305: (5, (), ('SPV_EXT_descriptor_indexing',)),  # StorageTexelBufferArrayDynamicIndexing
        5306: (5, (), ('SPV_EXT_descriptor_indexing',)),  # UniformBufferArrayNonUniformIndexing
        5307: (5, (), ('SPV_EXT_descriptor_indexing',)),  # SampledImageArrayNonUniformIndexing
        5308: (5, (), ('SPV_EXT_descriptor_indexing',)),  # StorageBufferArrayNonUniformIndexing
        5309: (5, (), ('SPV_EXT_descriptor_indexing',)),  # StorageImageArrayNonUniformIndexing
        5310: (5, (), ('SPV_EXT_descriptor_indexing',)),  # InputAttachmentArrayNonUniformIndexing
        5311: (5, (), ('SPV_EXT_descriptor_indexing',)),  # UniformTexelBufferArrayNonUniformIndexing
        5312: (5, (), ('SPV_EXT_descriptor_indexing',)),  # StorageTexelBufferArrayNonUniformIndexing
        5336: (7, (), ('SPV_KHR_ray_tracing_position_fetch',)),  # RayTracingPositionFetchKHR
        5340: (7, (), ('SPV_NV_ray_tracing',)),  # RayTracingNV
        5341: (7, (), ('SPV_NV_ray_tracing_motion_blur',)),  # RayTracingMotionBlurNV
        5345: (5, (), ('SPV_KHR_vulkan_memory_model',)),  # VulkanMemoryModel
        5346: (5, (), ('SPV_KHR_vulkan_memory_model',)),  # VulkanMemoryModelDeviceScope
        5347: (5, (), ('SPV_EXT_physical_storage_buffer', 'SPV_KHR_physical_storage_buffer')),  # PhysicalStorageBufferAddresses
        5350: (7, (), ('SPV_NV_compute_shader_derivatives', 'SPV_KHR_compute_shader_derivatives')),  # ComputeDerivativeGroupLinearKHR
        5353: (7, (), ('SPV_KHR_ray_tracing',)),  # RayTracingProvisionalKHR
        5357: (7, (), ('SPV_NV_cooperative_matrix',)),  # CooperativeMatrixNV
        5363: (7, (), ('SPV_EXT_fragment_shader_interlock',)),  # FragmentShaderSampleInterlockEXT
        5372: (7, (), ('SPV_EXT_fragment_shader_interlock',)),  # FragmentShaderShadingRateInterlockEXT
        5373: (7, (), ('SPV_NV_shader_sm_builtins',)),  # ShaderSMBuiltinsNV
        5378: (7, (), ('SPV_EXT_fragment_shader_interlock',)),  # FragmentShaderPixelInterlockEXT
        5379: (6, (), ('SPV_EXT_demote_to_helper_invocation',)),  # DemoteToHelperInvocation
        5380: (7, (), ('SPV_NV_displacement_micromap',)),  # DisplacementMicromapNV
        5381: (7, (), ('SPV_EXT_opacity_micromap',)),  # RayTracingOpacityMicromapEXT
        5383: (7, (), ('SPV_NV_shader_invocation_reorder',)),  # ShaderInvocationReorderNV
        5388: (7, (), ('SPV_EXT_shader_invocation_reorder',)),  # ShaderInvocationReorderEXT
        5390: (7, (), ('SPV_NV_bindless_texture',)),  # BindlessTextureNV
        5391: (7, (), ('SPV_KHR_ray_tracing_position_fetch',)),  # RayQueryPositionFetchKHR
        5394: (7, (), ('SPV_NV_cooperative_vector',)),  # CooperativeVectorNV
        5404: (7, (), ('SPV_NV_shader_atomic_fp16_vector',)),  # AtomicFloat16VectorNV
        5409: (7, (), ('SPV_NV_displacement_micromap',)),  # RayTracingDisplacementMicromapNV
        5414: (7, (), ('SPV_NV_raw_access_chains',)),  # RawAccessChainsNV
        5418: (7, (), ('SPV_NV_linear_swept_spheres',)),  # RayTracingSpheresGeometryNV
        5419: (7, (), ('SPV_NV_linear_swept_spheres',)),  # RayTracingLinearSweptSpheresGeometryNV
        5423: (7, (), ('SPV_NV_push_constant_bank',)),  # PushConstantBanksNV
        5425: (7, (), ('SPV_EXT_long_vector',)),  # LongVectorEXT
        5426: (7, (), ('SPV_EXT_shader_64bit_indexing',)),  # Shader64BitIndexingEXT
        5430: (7, (), ('SPV_NV_cooperative_matrix2',)),  # CooperativeMatrixReductionsNV
        5431: (7, (), ('SPV_NV_cooperative_matrix2',)),  # CooperativeMatrixConversionsNV
        5432: (7, (), ('SPV_NV_cooperative_matrix2',)),  # CooperativeMatrixPerElementOperationsNV
        5433: (7, (), ('SPV_NV_cooperative_matrix2',)),  # CooperativeMatrixTensorAddressingNV
        5434: (7, (), ('SPV_NV_cooperative_matrix2',)),  # CooperativeMatrixBlockLoadsNV
        5435: (7, (), ('SPV_NV_cooperative_vector',)),  # CooperativeVectorTrainingNV
        5437: (7, (), ('SPV_NV_cluster_acceleration_structure',)),  # RayTracingClusterAccelerationStructureNV
        5439: (7, (), ('SPV_NV_tensor_addressing',)),  # TensorAddressingNV
        5568: (7, (), ('SPV_INTEL_subgroups',)),  # SubgroupShuffleINTEL
        5569: (7, (), ('SPV_INTEL_subgroups',)),  # SubgroupBufferBlockIOINTEL
        5570: (7, (), ('SPV_INTEL_subgroups',)),  # SubgroupImageBlockIOINTEL
        5579: (7, (), ('SPV_INTEL_media_block_io',)),  # SubgroupImageMediaBlockIOINTEL
        5582: (7, (), ('SPV_INTEL_float_controls2',)),  # RoundToInfinityINTEL
        5583: (7, (), ('SPV_INTEL_float_controls2',)),  # FloatingPointModeINTEL
        5584: (7, (), ('SPV_INTEL_shader_integer_functions2',)),  # IntegerFunctions2INTEL
        5603: (7, (), ('SPV_INTEL_function_pointers',)),  # FunctionPointersINTEL
        5604: (7, (), ('SPV_INTEL_function_pointers',)),  # IndirectReferencesINTEL
        5606: (7, (), ('SPV_INTEL_inline_assembly',)),  # AsmINTEL
        5612: (7, (), ('SPV_EXT_shader_atomic_float_min_max',)),  # AtomicFloat32MinMaxEXT
        5613: (7, (), ('SPV_EXT_shader_atomic_float_min_max',)),  # AtomicFloat64MinMaxEXT
        5616: (7, (), ('SPV_EXT_shader_atomic_float_min_max',)),  # AtomicFloat16MinMaxEXT
        5617: (7, (), ('SPV_INTEL_vector_compute',)),  # VectorComputeINTEL
        5619: (7, (), ('SPV_INTEL_vector_compute',)),  # VectorAnyINTEL
        5629: (7, (), ('SPV_KHR_expect_assume',)),  # ExpectAssumeKHR
        5696: (7, (), ('SPV_INTEL_device_side_avc_motion_estimation',)),  # SubgroupAvcMotionEstimationINTEL
        5697: (7, (), ('SPV_INTEL_device_side_avc_motion_estimation',)),  # SubgroupAvcMotionEstimationIntraINTEL
        5698: (7, (), ('SPV_INTEL_device_side_avc_motion_estimation',)),  # SubgroupAvcMotionEstimationChromaINTEL
        5817: (7, (), ('SPV_INTEL_variable_length_array',)),  # VariableLengthArrayINTEL
        5821: (7, (), ('SPV_INTEL_float_controls2',)),  # FunctionFloatControlINTEL
        5824: (7, (), ('SPV_ALTERA_fpga_memory_attributes', 'SPV_INTEL_fpga_memory_attributes')),  # FPGAMemoryAttributesALTERA
        5837: (7, (), ('SPV_INTEL_fp_fast_math_mode',)),  # FPFastMathModeINTEL
        5844: (7, (), ('SPV_ALTERA_arbitrary_precision_integers', 'SPV_INTEL_arbitrary_precision_integers')),  # ArbitraryPrecisionIntegersALTERA
        5845: (7, (), ('SPV_ALTERA_arbitrary_precision_floating_point', 'SPV_INTEL_arbitrary_precision_floating_point')),  # ArbitraryPrecisionFloatingPointALTERA
        5886: (7, (), ('SPV_INTEL_unstructured_loop_controls',)),  # UnstructuredLoopControlsINTEL
        5888: (7, (), ('SPV_ALTERA_fpga_loop_controls', 'SPV_INTEL_fpga_loop_controls')),  # FPGALoopControlsALTERA
        5892: (7, (), ('SPV_INTEL_kernel_attributes',)),  # KernelAttributesINTEL
        5897: (7, (), ('SPV_INTEL_kernel_attributes',)),  # FPGAKernelAttributesINTEL
        5898: (7, (), ('SPV_ALTERA_fpga_memory_accesses', 'SPV_INTEL_fpga_memory_accesses')),  # FPGAMemoryAccessesALTERA
        5904: (7, (), ('SPV_ALTERA_fpga_cluster_attributes', 'SPV_INTEL_fpga_cluster_attributes')),  # FPGAClusterAttributesALTERA
        5906: (7, (), ('SPV_ALTERA_loop_fuse', 'SPV_INTEL_loop_fuse')),  # LoopFuseALTERA
        5908: (7, (), ('SPV_ALTERA_fpga_dsp_control', 'SPV_INTEL_fpga_dsp_control')),  # FPGADSPControlALTERA
        5910: (7, (), ('SPV_INTEL_memory_access_aliasing',)),  # MemoryAccessAliasingINTEL
        5916: (7, (), ('SPV_ALTERA_fpga_invocation_pipelining_attributes', 'SPV_INTEL_fpga_invocation_pipelining_attributes')),  # FPGAInvocationPipeliningAttributesALTERA
        5920: (7, (), ('SPV_ALTERA_fpga_buffer_location', 'SPV_INTEL_fpga_buffer_location')),  # FPGABufferLocationALTERA
        5922: (7, (), ('SPV_ALTERA_arbitrary_precision_fixed_point', 'SPV_INTEL_arbitrary_precision_fixed_point')),  # ArbitraryPrecisionFixedPointALTERA
        5935: (7, (), ('SPV_ALTERA_usm_storage_classes', 'SPV_INTEL_usm_storage_classes')),  # USMStorageClassesALTERA
        5939: (7, (), ('SPV_ALTERA_runtime_aligned', 'SPV_INTEL_runtime_aligned')),  # RuntimeAlignedAttributeALTERA
        5943: (7, (), ('SPV_ALTERA_io_pipes', 'SPV_INTEL_io_pipes')),  # IOPipesALTERA
        5945: (7, (), ('SPV_ALTERA_blocking_pipes', 'SPV_INTEL_blocking_pipes')),  # BlockingPipesALTERA
        5948: (7, (), ('SPV_ALTERA_fpga_reg', 'SPV_INTEL_fpga_reg')),  # FPGARegALTERA
        6016: (6, (), ('SPV_KHR_integer_dot_product',)),  # DotProductInputAll
        6017: (6, (), ('SPV_KHR_integer_dot_product',)),  # DotProductInput4x8Bit
        6018: (6, (), ('SPV_KHR_integer_dot_product',)),  # DotProductInput4x8BitPacked
        6019: (6, (), ('SPV_KHR_integer_dot_product',)),  # DotProduct
        6020: (7, (), ('SPV_KHR_ray_cull_mask',)),  # RayCullMaskKHR
        6022: (7, (), ('SPV_KHR_cooperative_matrix',)),  # CooperativeMatrixKHR
        6024: (7, (), ('SPV_EXT_replicated_composites',)),  # ReplicatedCompositesEXT
        6025: (7, (), ('SPV_KHR_bit_instructions',)),  # BitInstructions
        6026: (7, (), ('SPV_KHR_subgroup_rotate',)),  # GroupNonUniformRotateKHR
        6029: (7, (), ('SPV_KHR_float_controls2',)),  # FloatControls2
        6030: (7, (), ('SPV_KHR_fma',)),  # FMAKHR
        6033: (7, (), ('SPV_EXT_shader_atomic_float_add',)),  # AtomicFloat32AddEXT
        6034: (7, (), ('SPV_EXT_shader_atomic_float_add',)),  # AtomicFloat64AddEXT
        6089: (7, (), ('SPV_INTEL_long_composites',)),  # LongCompositesINTEL
        6094: (7, (), ('SPV_EXT_optnone', 'SPV_INTEL_optnone')),  # OptNoneEXT
        6095: (7, (), ('SPV_EXT_shader_atomic_float16_add',)),  # AtomicFloat16AddEXT
        6114: (7, (), ('SPV_INTEL_debug_module',)),  # DebugInfoModuleINTEL
        6115: (7, (), ('SPV_INTEL_bfloat16_conversion',)),  # BFloat16ConversionINTEL
        6141: (7, (), ('SPV_INTEL_split_barrier',)),  # SplitBarrierINTEL
        6144: (7, (), ('SPV_EXT_arithmetic_fence',)),  # ArithmeticFenceEXT
        6150: (7, (), ('SPV_ALTERA_fpga_cluster_attributes', 'SPV_INTEL_fpga_cluster_attributes')),  # FPGAClusterAttributesV2ALTERA
        6161: (7, (), ('SPV_INTEL_kernel_attributes',)),  # FPGAKernelAttributesv2INTEL
        6162: (7, (), ('SPV_ALTERA_task_sequence', 'SPV_INTEL_task_sequence')),  # TaskSequenceALTERA
        6169: (7, (), ('SPV_INTEL_fp_max_error',)),  # FPMaxErrorINTEL
        6171: (7, (), ('SPV_ALTERA_fpga_latency_control', 'SPV_INTEL_fpga_latency_control')),  # FPGALatencyControlALTERA
        6174: (7, (), ('SPV_ALTERA_fpga_argument_interfaces', 'SPV_INTEL_fpga_argument_interfaces')),  # FPGAArgumentInterfacesALTERA
        6187: (7, (), ('SPV_INTEL_global_variable_host_access',)),  # GlobalVariableHostAccessINTEL
        6189: (7, (), ('SPV_ALTERA_global_variable_fpga_decorations', 'SPV_INTEL_global_variable_fpga_decorations')),  # GlobalVariableFPGADecorationsALTERA
        6220: (7, (), ('SPV_INTEL_subgroup_buffer_prefetch',)),  # SubgroupBufferPrefetchINTEL
        6228: (7, (), ('SPV_INTEL_2d_block_io',)),  # Subgroup2DBlockIOINTEL
        6229: (7, (), ('SPV_INTEL_2d_block_io',)),  # Subgroup2DBlockTransformINTEL
        6230: (7, (), ('SPV_INTEL_2d_block_io',)),  # Subgroup2DBlockTransposeINTEL
        6236: (7, (), ('SPV_INTEL_subgroup_matrix_multiply_accumulate',)),  # SubgroupMatrixMultiplyAccumulateINTEL
        6241: (7, (), ('SPV_INTEL_ternary_bitwise_function',)),  # TernaryBitwiseFunctionINTEL
        6243: (7, (), ('SPV_INTEL_variable_length_array',)),  # UntypedVariableLengthArrayINTEL
        6245: (7, (), ('SPV_INTEL_function_variants',)),  # SpecConditionalINTEL
        6246: (7, (), ('SPV_INTEL_function_variants',)),  # FunctionVariantsINTEL
        6400: (7, (), ('SPV_KHR_uniform_group_instructions',)),  # GroupUniformArithmeticKHR
        6425: (7, (), ('SPV_INTEL_tensor_float32_conversion',)),  # TensorFloat32RoundingINTEL
        6427: (7, (), ('SPV_INTEL_masked_gather_scatter',)),  # MaskedGatherScatterINTEL
        6441: (7, (), ('SPV_INTEL_cache_controls',)),  # CacheControlsINTEL
        6460: (7, (), ('SPV_INTEL_maximum_registers',)),  # RegisterLimitsINTEL
        6528: (7, (), ('SPV_INTEL_bindless_images',)),  # BindlessImagesINTEL
        6912: (7, (), ('SPV_VALVE_mixed_float_dot_product',)),  # DotProductFloat16AccFloat32VALVE
        6913: (7, (), ('SPV_VALVE_mixed_float_dot_product',)),  # DotProductFloat16AccFloat16VALVE
        6914: (7, (), ('SPV_VALVE_mixed_float_dot_product',)),  # DotProductBFloat16AccVALVE
        6915: (7, (), ('SPV_VALVE_mixed_float_dot_product',)),  # DotProductFloat8AccFloat32VALVE
    },
    'AddressingModel': {
        1: (0, (4,), ()),  # Physical32
        2: (0, (4,), ()),  # Physical64
        5348: (5, (5347,), ('SPV_EXT_physical_storage_buffer', 'SPV_KHR_physical_storage_buffer')),  # PhysicalStorageBuffer64
    },
    'MemoryModel': {
        0: (0, (1,), ()),  # Simple
        1: (0, (1,), ()),  # GLSL450
        2: (0, (6,), ()),  # OpenCL
        3: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # Vulkan
    },
    'ExecutionModel': {
        0: (0, (1,), ()),  # Vertex
        1: (0, (3,), ()),  # TessellationControl
        2: (0, (3,), ()),  # TessellationEvaluation
        3: (0, (2,), ()),  # Geometry
        4: (0, (1,), ()),  # Fragment
        5: (0, (1,), ()),  # GLCompute
        6: (0, (6,), ()),  # Kernel
        5267: (0, (5266,), ()),  # TaskNV
        5268: (0, (5266,), ()),  # MeshNV
        5313: (0, (5340, 4479), ()),  # RayGenerationKHR
        5314: (0, (5340, 4479), ()),  # IntersectionKHR
        5315: (0, (5340, 4479), ()),  # AnyHitKHR
        5316: (0, (5340, 4479), ()),  # ClosestHitKHR
        5317: (0, (5340, 4479), ()),  # MissKHR
        5318: (0, (5340, 4479), ()),  # CallableKHR
        5364: (0, (5283,), ()),  # TaskEXT
        5365: (0, (5283,), ()),  # MeshEXT
    },
    'ExecutionMode': {
        0: (0, (2,), ()),  # Invocations
        1: (0, (3,), ()),  # SpacingEqual
        2: (0, (3,), ()),  # SpacingFractionalEven
        3: (0, (3,), ()),  # SpacingFractionalOdd
        4: (0, (3,), ()),  # VertexOrderCw
        5: (0, (3,), ()),  # VertexOrderCcw
        6: (0, (1,), ()),  # PixelCenterInteger
        7: (0, (1,), ()),  # OriginUpperLeft
        8: (0, (1,), ()),  # OriginLowerLeft
        9: (0, (1,), ()),  # EarlyFragmentTests
        10: (0, (3,), ()),  # PointMode
        11: (0, (53,), ()),  # Xfb
        12: (0, (1,), ()),  # DepthReplacing
        14: (0, (1,), ()),  # DepthGreater
        15: (0, (1,), ()),  # DepthLess
        16: (0, (1,), ()),  # DepthUnchanged
        18: (0, (6,), ()),  # LocalSizeHint
        19: (0, (2,), ()),  # InputPoints
        20: (0, (2,), ()),  # InputLines
        21: (0, (2,), ()),  # InputLinesAdjacency
        22: (0, (2, 3), ()),  # Triangles
        23: (0, (2,), ()),  # InputTrianglesAdjacency
        24: (0, (3,), ()),  # Quads
        25: (0, (3,), ()),  # Isolines
        26: (0, (2, 3, 5266, 5283), ()),  # OutputVertices
        27: (0, (2, 5266, 5283), ()),  # OutputPoints
        28: (0, (2,), ()),  # OutputLineStrip
        29: (0, (2,), ()),  # OutputTriangleStrip
        30: (0, (6,), ()),  # VecTypeHint
        31: (0, (6,), ()),  # ContractionOff
        33: (1, (6,), ()),  # Initializer
        34: (1, (6,), ()),  # Finalizer
        35: (1, (58,), ()),  # SubgroupSize
        36: (1, (58,), ()),  # SubgroupsPerWorkgroup
        37: (2, (58,), ()),  # SubgroupsPerWorkgroupId
        38: (2, (), ()),  # LocalSizeId
        39: (2, (6,), ()),  # LocalSizeHintId
        4169: (0, (4166,), ()),  # NonCoherentColorAttachmentReadEXT
        4170: (0, (4167,), ()),  # NonCoherentDepthAttachmentReadEXT
        4171: (0, (4168,), ()),  # NonCoherentStencilAttachmentReadEXT
        4421: (7, (1,), ('SPV_KHR_subgroup_uniform_control_flow',)),  # SubgroupUniformControlFlowKHR
        4446: (7, (4447,), ('SPV_KHR_post_depth_coverage',)),  # PostDepthCoverage
        4459: (4, (4464,), ('SPV_KHR_float_controls',)),  # DenormPreserve
        4460: (4, (4465,), ('SPV_KHR_float_controls',)),  # DenormFlushToZero
        4461: (4, (4466,), ('SPV_KHR_float_controls',)),  # SignedZeroInfNanPreserve
        4462: (4, (4467,), ('SPV_KHR_float_controls',)),  # RoundingModeRTE
        4463: (4, (4468,), ('SPV_KHR_float_controls',)),  # RoundingModeRTZ
        4489: (0, (4495,), ()),  # NonCoherentTileAttachmentReadQCOM
        4490: (0, (4495,), ()),  # TileShadingRateQCOM
        5017: (7, (1,), ('SPV_AMD_shader_early_and_late_fragment_tests',)),  # EarlyAndLateFragmentTestsAMD
        5027: (7, (5013,), ('SPV_EXT_shader_stencil_export',)),  # StencilRefReplacingEXT
        5069: (0, (5067,), ()),  # CoalescingAMDX
        5070: (0, (5067,), ()),  # IsApiEntryAMDX
        5071: (0, (5067,), ()),  # MaxNodeRecursionAMDX
        5072: (0, (5067,), ()),  # StaticNumWorkgroupsAMDX
        5073: (0, (5067,), ()),  # ShaderIndexAMDX
        5077: (0, (5067,), ()),  # MaxNumWorkgroupsAMDX
        5079: (7, (5013,), ('SPV_AMD_shader_early_and_late_fragment_tests', 'SPV_EXT_shader_stencil_export')),  # StencilRefUnchangedFrontAMD
        5080: (7, (5013,), ('SPV_AMD_shader_early_and_late_fragment_tests', 'SPV_EXT_shader_stencil_export')),  # StencilRefGreaterFrontAMD
        5081: (7, (5013,), ('SPV_AMD_shader_early_and_late_fragment_tests', 'SPV_EXT_shader_stencil_export')),  # StencilRefLessFrontAMD
        5082: (7, (5013,), ('SPV_AMD_shader_early_and_late_fragment_tests', 'SPV_EXT_shader_stencil_export')),  # StencilRefUnchangedBackAMD
        5083: (7, (5013,), ('SPV_AMD_shader_early_and_late_fragment_tests', 'SPV_EXT_shader_stencil_export')),  # StencilRefGreaterBackAMD
        5084: (7, (5013,), ('SPV_AMD_shader_early_and_late_fragment_tests', 'SPV_EXT_shader_stencil_export')),  # StencilRefLessBackAMD
        5088: (0, (5087,), ()),  # QuadDerivativesKHR
        5089: (0, (5087,), ()),  # RequireFullQuadsKHR
        5102: (0, (5067,), ()),  # SharesInputWithAMDX
        5157: (0, (5156,), ()),  # ArithmeticPoisonKHR
        5269: (7, (5266, 5283), ('SPV_NV_mesh_shader', 'SPV_EXT_mesh_shader')),  # OutputLinesEXT
        5270: (7, (5266, 5283), ('SPV_NV_mesh_shader', 'SPV_EXT_mesh_shader')),  # OutputPrimitivesEXT
        5289: (7, (5288,), ('SPV_NV_compute_shader_derivatives', 'SPV_KHR_compute_shader_derivatives')),  # DerivativeGroupQuadsKHR
        5290: (7, (5350,), ('SPV_NV_compute_shader_derivatives', 'SPV_KHR_compute_shader_derivatives')),  # DerivativeGroupLinearKHR
        5298: (7, (5266, 5283), ('SPV_NV_mesh_shader', 'SPV_EXT_mesh_shader')),  # OutputTrianglesEXT
        5366: (7, (5378,), ('SPV_EXT_fragment_shader_interlock',)),  # PixelInterlockOrderedEXT
        5367: (7, (5378,), ('SPV_EXT_fragment_shader_interlock',)),  # PixelInterlockUnorderedEXT
        5368: (7, (5363,), ('SPV_EXT_fragment_shader_interlock',)),  # SampleInterlockOrderedEXT
        5369: (7, (5363,), ('SPV_EXT_fragment_shader_interlock',)),  # SampleInterlockUnorderedEXT
        5370: (7, (5372,), ('SPV_EXT_fragment_shader_interlock',)),  # ShadingRateInterlockOrderedEXT
        5371: (7, (5372,), ('SPV_EXT_fragment_shader_interlock',)),  # ShadingRateInterlockUnorderedEXT
        5427: (0, (5426,), ()),  # Shader64BitIndexingEXT
        5618: (0, (5617,), ()),  # SharedLocalMemorySizeINTEL
        5620: (0, (5582,), ()),  # RoundingModeRTPINTEL
        5621: (0, (5582,), ()),  # RoundingModeRTNINTEL
        5622: (0, (5582,), ()),  # FloatingPointModeALTINTEL
        5623: (0, (5582,), ()),  # FloatingPointModeIEEEINTEL
        5893: (7, (5892,), ('SPV_INTEL_kernel_attributes',)),  # MaxWorkgroupSizeINTEL
        5894: (7, (5892,), ('SPV_INTEL_kernel_attributes',)),  # MaxWorkDimINTEL
        5895: (7, (5892,), ('SPV_INTEL_kernel_attributes',)),  # NoGlobalOffsetINTEL
        5896: (7, (5897,), ('SPV_INTEL_kernel_attributes',)),  # NumSIMDWorkitemsINTEL
        5903: (0, (5897,), ()),  # SchedulerTargetFmaxMhzINTEL
        6023: (7, (1,), ('SPV_KHR_maximal_reconvergence',)),  # MaximallyReconvergesKHR
        6028: (0, (6029,), ()),  # FPFastMathDefault
        6154: (0, (5897,), ()),  # StreamingInterfaceINTEL
        6160: (0, (6161,), ()),  # RegisterMapInterfaceINTEL
        6417: (0, (5617,), ()),  # NamedBarrierCountINTEL
        6461: (0, (6460,), ()),  # MaximumRegistersINTEL
        6462: (0, (6460,), ()),  # MaximumRegistersIdINTEL
        6463: (0, (6460,), ()),  # NamedMaximumRegistersINTEL
    },
    'Decoration': {
        0: (0, (1,), ()),  # RelaxedPrecision
        1: (0, (1, 6), ()),  # SpecId
        2: (0, (1,), ()),  # Block
        3: (0, (1,), ()),  # BufferBlock
        4: (0, (0,), ()),  # RowMajor
        5: (0, (0,), ()),  # ColMajor
        6: (0, (1,), ()),  # ArrayStride
        7: (0, (0,), ()),  # MatrixStride
        8: (0, (1,), ()),  # GLSLShared
        9: (0, (1,), ()),  # GLSLPacked
        10: (0, (6,), ()),  # CPacked
        13: (0, (1,), ()),  # NoPerspective
        14: (0, (1,), ()),  # Flat
        15: (0, (3,), ()),  # Patch
        16: (0, (1,), ()),  # Centroid
        17: (0, (35,), ()),  # Sample
        18: (0, (1,), ()),  # Invariant
        22: (0, (6,), ()),  # Constant
        26: (0, (1, 71), ()),  # Uniform
        27: (4, (1, 71), ()),  # UniformId
        28: (0, (6,), ()),  # SaturatedConversion
        29: (0, (54,), ()),  # Stream
        30: (0, (1,), ()),  # Location
        31: (0, (1,), ()),  # Component
        32: (0, (1,), ()),  # Index
        33: (0, (1,), ()),  # Binding
        34: (0, (1,), ()),  # DescriptorSet
        35: (0, (1,), ()),  # Offset
        36: (0, (53,), ()),  # XfbBuffer
        37: (0, (53,), ()),  # XfbStride
        38: (0, (6,), ()),  # FuncParamAttr
        40: (0, (6, 6029), ()),  # FPFastMathMode
        41: (0, (5,), ()),  # LinkageAttributes
        42: (0, (1,), ()),  # NoContraction
        43: (0, (40,), ()),  # InputAttachmentIndex
        44: (0, (6,), ()),  # Alignment
        45: (1, (4,), ()),  # MaxByteOffset
        46: (2, (6,), ()),  # AlignmentId
        47: (2, (4,), ()),  # MaxByteOffsetId
        4216: (0, (4212,), ()),  # SaturatedToLargestFloat8NormalConversionEXT
        4469: (4, (), ('SPV_KHR_no_integer_wrap_decoration',)),  # NoSignedWrap
        4470: (4, (), ('SPV_KHR_no_integer_wrap_decoration',)),  # NoUnsignedWrap
        4487: (7, (), ('SPV_QCOM_image_processing',)),  # WeightTextureQCOM
        4488: (7, (), ('SPV_QCOM_image_processing',)),  # BlockMatchTextureQCOM
        4499: (7, (), ('SPV_QCOM_image_processing2',)),  # BlockMatchSamplerQCOM
        4999: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # ExplicitInterpAMD
        5019: (0, (5067,), ()),  # NodeSharesPayloadLimitsWithAMDX
        5020: (0, (5067,), ()),  # NodeMaxPayloadsAMDX
        5078: (0, (5067,), ()),  # TrackFinishWritingAMDX
        5091: (0, (5067,), ()),  # PayloadNodeNameAMDX
        5098: (0, (5067,), ()),  # PayloadNodeBaseIndexAMDX
        5099: (0, (5067,), ()),  # PayloadNodeSparseArrayAMDX
        5100: (0, (5067,), ()),  # PayloadNodeArraySizeAMDX
        5105: (0, (5067,), ()),  # PayloadDispatchIndirectAMDX
        5124: (0, (5128,), ()),  # ArrayStrideIdEXT
        5125: (0, (5128,), ()),  # OffsetIdEXT
        5145: (0, (5146,), ()),  # UTFEncodedKHR
        5248: (7, (5249,), ('SPV_NV_sample_mask_override_coverage',)),  # OverrideCoverageNV
        5250: (7, (5251,), ('SPV_NV_geometry_shader_passthrough',)),  # PassthroughNV
        5252: (0, (5255,), ()),  # ViewportRelativeNV
        5256: (7, (5259,), ('SPV_NV_stereo_view_rendering',)),  # SecondaryViewportRelativeNV
        5271: (7, (5266, 5283), ('SPV_NV_mesh_shader', 'SPV_EXT_mesh_shader')),  # PerPrimitiveEXT
        5272: (7, (5266,), ('SPV_NV_mesh_shader',)),  # PerViewNV
        5273: (7, (5266,), ('SPV_NV_mesh_shader',)),  # PerTaskNV
        5285: (7, (5284,), ('SPV_NV_fragment_shader_barycentric', 'SPV_KHR_fragment_shader_barycentric')),  # PerVertexKHR
        5300: (5, (5301,), ('SPV_EXT_descriptor_indexing',)),  # NonUniform
        5355: (5, (5347,), ('SPV_EXT_physical_storage_buffer', 'SPV_KHR_physical_storage_buffer')),  # RestrictPointer
        5356: (5, (5347,), ('SPV_EXT_physical_storage_buffer', 'SPV_KHR_physical_storage_buffer')),  # AliasedPointer
        5358: (0, (5423,), ()),  # MemberOffsetNV
        5386: (0, (5383,), ()),  # HitObjectShaderRecordBufferNV
        5389: (0, (5388,), ()),  # HitObjectShaderRecordBufferEXT
        5397: (0, (5423,), ()),  # BankNV
        5398: (0, (5390,), ()),  # BindlessSamplerNV
        5399: (0, (5390,), ()),  # BindlessImageNV
        5400: (0, (5390,), ()),  # BoundSamplerNV
        5401: (0, (5390,), ()),  # BoundImageNV
        5599: (0, (5617,), ()),  # SIMTCallINTEL
        5602: (7, (5604,), ('SPV_INTEL_function_pointers',)),  # ReferencedIndirectlyINTEL
        5607: (0, (5606,), ()),  # ClobberINTEL
        5608: (0, (5606,), ()),  # SideEffectsINTEL
        5624: (0, (5617,), ()),  # VectorComputeVariableINTEL
        5625: (0, (5617,), ()),  # FuncParamIOKindINTEL
        5626: (0, (5617,), ()),  # VectorComputeFunctionINTEL
        5627: (0, (5617,), ()),  # StackCallINTEL
        5628: (0, (5617,), ()),  # GlobalVariableOffsetINTEL
        5634: (4, (), ('SPV_GOOGLE_hlsl_functionality1',)),  # CounterBuffer
        5635: (4, (), ('SPV_GOOGLE_hlsl_functionality1',)),  # UserSemantic
        5636: (7, (), ('SPV_GOOGLE_user_type',)),  # UserTypeGOOGLE
        5822: (0, (5821,), ()),  # FunctionRoundingModeINTEL
        5823: (0, (5821,), ()),  # FunctionDenormModeINTEL
        5825: (0, (5824,), ()),  # RegisterALTERA
        5826: (0, (5824,), ()),  # MemoryALTERA
        5827: (0, (5824,), ()),  # NumbanksALTERA
        5828: (0, (5824,), ()),  # BankwidthALTERA
        5829: (0, (5824,), ()),  # MaxPrivateCopiesALTERA
        5830: (0, (5824,), ()),  # SinglepumpALTERA
        5831: (0, (5824,), ()),  # DoublepumpALTERA
        5832: (0, (5824,), ()),  # MaxReplicatesALTERA
        5833: (0, (5824,), ()),  # SimpleDualPortALTERA
        5834: (0, (5824,), ()),  # MergeALTERA
        5835: (0, (5824,), ()),  # BankBitsALTERA
        5836: (0, (5824,), ()),  # ForcePow2DepthALTERA
        5883: (0, (5824,), ()),  # StridesizeALTERA
        5884: (0, (5824,), ()),  # WordsizeALTERA
        5885: (0, (5824,), ()),  # TrueDualPortALTERA
        5899: (0, (5898,), ()),  # BurstCoalesceALTERA
        5900: (0, (5898,), ()),  # CacheSizeALTERA
        5901: (0, (5898,), ()),  # DontStaticallyCoalesceALTERA
        5902: (0, (5898,), ()),  # PrefetchALTERA
        5905: (0, (5904,), ()),  # StallEnableALTERA
        5907: (0, (5906,), ()),  # FuseLoopsInFunctionALTERA
        5909: (0, (5908,), ()),  # MathOpDSPModeALTERA
        5914: (0, (5910,), ()),  # AliasScopeINTEL
        5915: (0, (5910,), ()),  # NoAliasINTEL
        5917: (0, (5916,), ()),  # InitiationIntervalALTERA
        5918: (0, (5916,), ()),  # MaxConcurrencyALTERA
        5919: (0, (5916,), ()),  # PipelineEnableALTERA
        5921: (0, (5920,), ()),  # BufferLocationALTERA
        5944: (0, (5943,), ()),  # IOPipeStorageALTERA
        6080: (0, (5821,), ()),  # FunctionFloatingPointModeINTEL
        6085: (0, (5617,), ()),  # SingleElementVectorINTEL
        6087: (0, (5617,), ()),  # VectorComputeCallableFunctionINTEL
        6140: (0, (5617,), ()),  # MediaBlockIOINTEL
        6151: (0, (6150,), ()),  # StallFreeALTERA
        6170: (0, (6169,), ()),  # FPMaxErrorDecorationINTEL
        6172: (0, (6171,), ()),  # LatencyControlLabelALTERA
        6173: (0, (6171,), ()),  # LatencyControlConstraintALTERA
        6175: (0, (6174,), ()),  # ConduitKernelArgumentALTERA
        6176: (0, (6174,), ()),  # RegisterMapKernelArgumentALTERA
        6177: (0, (6174,), ()),  # MMHostInterfaceAddressWidthALTERA
        6178: (0, (6174,), ()),  # MMHostInterfaceDataWidthALTERA
        6179: (0, (6174,), ()),  # MMHostInterfaceLatencyALTERA
        6180: (0, (6174,), ()),  # MMHostInterfaceReadWriteModeALTERA
        6181: (0, (6174,), ()),  # MMHostInterfaceMaxBurstALTERA
        6182: (0, (6174,), ()),  # MMHostInterfaceWaitRequestALTERA
        6183: (0, (6174,), ()),  # StableKernelArgumentALTERA
        6188: (0, (6187,), ()),  # HostAccessINTEL
        6190: (0, (6189,), ()),  # InitModeALTERA
        6191: (0, (6189,), ()),  # ImplementInRegisterMapALTERA
        6247: (0, (6245,), ()),  # ConditionalINTEL
        6442: (0, (6441,), ()),  # CacheControlLoadINTEL
        6443: (0, (6441,), ()),  # CacheControlStoreINTEL
    },
    'BuiltIn': {
        0: (0, (1,), ()),  # Position
        5: (0, (1,), ()),  # VertexId
        6: (0, (1,), ()),  # InstanceId
        7: (0, (2, 3, 5340, 4479, 5266, 5283), ()),  # PrimitiveId
        8: (0, (2, 3), ()),  # InvocationId
        9: (0, (2, 69, 5254, 5266, 5283), ()),  # Layer
        10: (0, (57, 70, 5254, 5266, 5283), ()),  # ViewportIndex
        11: (0, (3,), ()),  # TessLevelOuter
        12: (0, (3,), ()),  # TessLevelInner
        13: (0, (3,), ()),  # TessCoord
        14: (0, (3,), ()),  # PatchVertices
        15: (0, (1,), ()),  # FragCoord
        16: (0, (1,), ()),  # PointCoord
        17: (0, (1,), ()),  # FrontFacing
        18: (0, (35,), ()),  # SampleId
        19: (0, (35,), ()),  # SamplePosition
        20: (0, (1,), ()),  # SampleMask
        22: (0, (1,), ()),  # FragDepth
        23: (0, (1,), ()),  # HelperInvocation
        30: (0, (6,), ()),  # WorkDim
        31: (0, (6,), ()),  # GlobalSize
        32: (0, (6,), ()),  # EnqueuedWorkgroupSize
        33: (0, (6,), ()),  # GlobalOffset
        34: (0, (6,), ()),  # GlobalLinearId
        36: (0, (6, 61, 4423), ()),  # SubgroupSize
        37: (0, (6,), ()),  # SubgroupMaxSize
        38: (0, (6, 61), ()),  # NumSubgroups
        39: (0, (6,), ()),  # NumEnqueuedSubgroups
        40: (0, (6, 61), ()),  # SubgroupId
        41: (0, (6, 61, 4423), ()),  # SubgroupLocalInvocationId
        42: (0, (1,), ()),  # VertexIndex
        43: (0, (1,), ()),  # InstanceIndex
        4160: (0, (4165,), ()),  # CoreIDARM
        4161: (0, (4165,), ()),  # CoreCountARM
        4162: (0, (4165,), ()),  # CoreMaxIDARM
        4163: (0, (4165,), ()),  # WarpIDARM
        4164: (0, (4165,), ()),  # WarpMaxIDARM
        4416: (3, (4423, 64), ('SPV_KHR_shader_ballot',)),  # SubgroupEqMask
        4417: (3, (4423, 64), ('SPV_KHR_shader_ballot',)),  # SubgroupGeMask
        4418: (3, (4423, 64), ('SPV_KHR_shader_ballot',)),  # SubgroupGtMask
        4419: (3, (4423, 64), ('SPV_KHR_shader_ballot',)),  # SubgroupLeMask
        4420: (3, (4423, 64), ('SPV_KHR_shader_ballot',)),  # SubgroupLtMask
        4424: (3, (4427,), ('SPV_KHR_shader_draw_parameters',)),  # BaseVertex
        4425: (3, (4427,), ('SPV_KHR_shader_draw_parameters',)),  # BaseInstance
        4426: (3, (4427, 5266, 5283), ('SPV_KHR_shader_draw_parameters', 'SPV_NV_mesh_shader', 'SPV_EXT_mesh_shader')),  # DrawIndex
        4432: (7, (4422,), ('SPV_KHR_fragment_shading_rate',)),  # PrimitiveShadingRateKHR
        4438: (3, (4437,), ('SPV_KHR_device_group',)),  # DeviceIndex
        4440: (3, (4439,), ('SPV_KHR_multiview',)),  # ViewIndex
        4444: (7, (4422,), ('SPV_KHR_fragment_shading_rate',)),  # ShadingRateKHR
        4492: (0, (4495,), ()),  # TileOffsetQCOM
        4493: (0, (4495,), ()),  # TileDimensionQCOM
        4494: (0, (4495,), ()),  # TileApronSizeQCOM
        4992: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # BaryCoordNoPerspAMD
        4993: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # BaryCoordNoPerspCentroidAMD
        4994: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # BaryCoordNoPerspSampleAMD
        4995: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # BaryCoordSmoothAMD
        4996: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # BaryCoordSmoothCentroidAMD
        4997: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # BaryCoordSmoothSampleAMD
        4998: (7, (), ('SPV_AMD_shader_explicit_vertex_parameter',)),  # BaryCoordPullModelAMD
        5014: (7, (5013,), ('SPV_EXT_shader_stencil_export',)),  # FragStencilRefEXT
        5021: (0, (5067,), ()),  # RemainingRecursionLevelsAMDX
        5073: (0, (5067,), ()),  # ShaderIndexAMDX
        5122: (0, (5128,), ()),  # SamplerHeapEXT
        5123: (0, (5128,), ()),  # ResourceHeapEXT
        5253: (7, (5255, 5266), ('SPV_NV_viewport_array2', 'SPV_NV_mesh_shader')),  # ViewportMaskNV
        5257: (7, (5259,), ('SPV_NV_stereo_view_rendering',)),  # SecondaryPositionNV
        5258: (7, (5259,), ('SPV_NV_stereo_view_rendering',)),  # SecondaryViewportMaskNV
        5261: (7, (5260, 5266), ('SPV_NVX_multiview_per_view_attributes', 'SPV_NV_mesh_shader')),  # PositionPerViewNV
        5262: (7, (5260, 5266), ('SPV_NVX_multiview_per_view_attributes', 'SPV_NV_mesh_shader')),  # ViewportMaskPerViewNV
        5264: (7, (5265,), ('SPV_EXT_fragment_fully_covered',)),  # FullyCoveredEXT
        5274: (7, (5266,), ('SPV_NV_mesh_shader',)),  # TaskCountNV
        5275: (7, (5266,), ('SPV_NV_mesh_shader',)),  # PrimitiveCountNV
        5276: (7, (5266,), ('SPV_NV_mesh_shader',)),  # PrimitiveIndicesNV
        5277: (7, (5266,), ('SPV_NV_mesh_shader',)),  # ClipDistancePerViewNV
        5278: (7, (5266,), ('SPV_NV_mesh_shader',)),  # CullDistancePerViewNV
        5279: (7, (5266,), ('SPV_NV_mesh_shader',)),  # LayerPerViewNV
        5280: (7, (5266,), ('SPV_NV_mesh_shader',)),  # MeshViewCountNV
        5281: (7, (5266,), ('SPV_NV_mesh_shader',)),  # MeshViewIndicesNV
        5286: (7, (5284,), ('SPV_NV_fragment_shader_barycentric', 'SPV_KHR_fragment_shader_barycentric')),  # BaryCoordKHR
        5287: (7, (5284,), ('SPV_NV_fragment_shader_barycentric', 'SPV_KHR_fragment_shader_barycentric')),  # BaryCoordNoPerspKHR
        5292: (7, (5291,), ('SPV_EXT_fragment_invocation_density', 'SPV_NV_shading_rate')),  # FragSizeEXT
        5293: (7, (5291,), ('SPV_EXT_fragment_invocation_density', 'SPV_NV_shading_rate')),  # FragInvocationCountEXT
        5294: (7, (5283,), ('SPV_EXT_mesh_shader',)),  # PrimitivePointIndicesEXT
        5295: (7, (5283,), ('SPV_EXT_mesh_shader',)),  # PrimitiveLineIndicesEXT
        5296: (7, (5283,), ('SPV_EXT_mesh_shader',)),  # PrimitiveTriangleIndicesEXT
        5299: (7, (5283,), ('SPV_EXT_mesh_shader',)),  # CullPrimitiveEXT
        5319: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # LaunchIdKHR
        5320: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # LaunchSizeKHR
        5321: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # WorldRayOriginKHR
        5322: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # WorldRayDirectionKHR
        5323: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # ObjectRayOriginKHR
        5324: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # ObjectRayDirectionKHR
        5325: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # RayTminKHR
        5326: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # RayTmaxKHR
        5327: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # InstanceCustomIndexKHR
        5330: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # ObjectToWorldKHR
        5331: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # WorldToObjectKHR
        5332: (7, (5340,), ('SPV_NV_ray_tracing',)),  # HitTNV
        5333: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # HitKindKHR
        5334: (7, (5341,), ('SPV_NV_ray_tracing_motion_blur',)),  # CurrentRayTimeNV
        5335: (0, (5336,), ()),  # HitTriangleVertexPositionsKHR
        5337: (0, (5409,), ()),  # HitMicroTriangleVertexPositionsNV
        5344: (0, (5409,), ()),  # HitMicroTriangleVertexBarycentricsNV
        5351: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # IncomingRayFlagsKHR
        5352: (7, (4479,), ('SPV_KHR_ray_tracing',)),  # RayGeometryIndexKHR
        5359: (7, (5418,), ('SPV_NV_linear_swept_spheres',)),  # HitIsSphereNV
        5360: (7, (5419,), ('SPV_NV_linear_swept_spheres',)),  # HitIsLSSNV
        5361: (7, (5418,), ('SPV_NV_linear_swept_spheres',)),  # HitSpherePositionNV
        5374: (7, (5373,), ('SPV_NV_shader_sm_builtins',)),  # WarpsPerSMNV
        5375: (7, (5373,), ('SPV_NV_shader_sm_builtins',)),  # SMCountNV
        5376: (7, (5373,), ('SPV_NV_shader_sm_builtins',)),  # WarpIDNV
        5377: (7, (5373,), ('SPV_NV_shader_sm_builtins',)),  # SMIDNV
        5396: (7, (5419,), ('SPV_NV_linear_swept_spheres',)),  # HitLSSPositionsNV
        5405: (0, (5409,), ()),  # HitKindFrontFacingMicroTriangleNV
        5406: (0, (5409,), ()),  # HitKindBackFacingMicroTriangleNV
        5420: (7, (5418,), ('SPV_NV_linear_swept_spheres',)),  # HitSphereRadiusNV
        5421: (7, (5419,), ('SPV_NV_linear_swept_spheres',)),  # HitLSSRadiiNV
        5436: (7, (5437,), ('SPV_NV_cluster_acceleration_structure',)),  # ClusterIDNV
        6021: (7, (6020,), ('SPV_KHR_ray_cull_mask',)),  # CullMaskKHR
    },
    'StorageClass': {
        2: (0, (1,), ()),  # Uniform
        3: (0, (1,), ()),  # Output
        6: (0, (1, 5617), ()),  # Private
        8: (0, (38,), ()),  # Generic
        9: (0, (1,), ()),  # PushConstant
        10: (0, (21,), ()),  # AtomicCounter
        12: (3, (1,), ('SPV_KHR_storage_buffer_storage_class', 'SPV_KHR_variable_pointers')),  # StorageBuffer
        4172: (0, (4166,), ()),  # TileImageEXT
        4491: (0, (4495,), ()),  # TileAttachmentQCOM
        5068: (0, (5067,), ()),  # NodePayloadAMDX
        5328: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # CallableDataKHR
        5329: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # IncomingCallableDataKHR
        5338: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # RayPayloadKHR
        5339: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # HitAttributeKHR
        5342: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # IncomingRayPayloadKHR
        5343: (7, (5340, 4479), ('SPV_NV_ray_tracing', 'SPV_KHR_ray_tracing')),  # ShaderRecordBufferKHR
        5349: (5, (5347,), ('SPV_EXT_physical_storage_buffer', 'SPV_KHR_physical_storage_buffer')),  # PhysicalStorageBuffer
        5385: (0, (5383,), ()),  # HitObjectAttributeNV
        5402: (4, (5283,), ('SPV_EXT_mesh_shader',)),  # TaskPayloadWorkgroupEXT
        5411: (0, (5388,), ()),  # HitObjectAttributeEXT
        5605: (7, (5603,), ('SPV_INTEL_function_pointers',)),  # CodeSectionINTEL
        5936: (0, (5935,), ()),  # DeviceOnlyALTERA
        5937: (0, (5935,), ()),  # HostOnlyALTERA
    },
    'Dim': {
        0: (0, (43,), ()),  # 1D
        3: (0, (1,), ()),  # Cube
        4: (0, (37,), ()),  # Rect
        5: (0, (46,), ()),  # Buffer
        6: (0, (40,), ()),  # SubpassData
        4173: (0, (4166,), ()),  # TileImageDataEXT
    },
    'ImageFormat': {
        1: (0, (1,), ()),  # Rgba32f
        2: (0, (1,), ()),  # Rgba16f
        3: (0, (1,), ()),  # R32f
        4: (0, (1,), ()),  # Rgba8
        5: (0, (1,), ()),  # Rgba8Snorm
        6: (0, (49,), ()),  # Rg32f
        7: (0, (49,), ()),  # Rg16f
        8: (0, (49,), ()),  # R11fG11fB10f
        9: (0, (49,), ()),  # R16f
        10: (0, (49,), ()),  # Rgba16
        11: (0, (49,), ()),  # Rgb10A2
        12: (0, (49,), ()),  # Rg16
        13: (0, (49,), ()),  # Rg8
        14: (0, (49,), ()),  # R16
        15: (0, (49,), ()),  # R8
        16: (0, (49,), ()),  # Rgba16Snorm
        17: (0, (49,), ()),  # Rg16Snorm
        18: (0, (49,), ()),  # Rg8Snorm
        19: (0, (49,), ()),  # R16Snorm
        20: (0, (49,), ()),  # R8Snorm
        21: (0, (1,), ()),  # Rgba32i
        22: (0, (1,), ()),  # Rgba16i
        23: (0, (1,), ()),  # Rgba8i
        24: (0, (1,), ()),  # R32i
        25: (0, (49,), ()),  # Rg32i
        26: (0, (49,), ()),  # Rg16i
        27: (0, (49,), ()),  # Rg8i
        28: (0, (49,), ()),  # R16i
        29: (0, (49,), ()),  # R8i
        30: (0, (1,), ()),  # Rgba32ui
        31: (0, (1,), ()),  # Rgba16ui
        32: (0, (1,), ()),  # Rgba8ui
        33: (0, (1,), ()),  # R32ui
        34: (0, (49,), ()),  # Rgb10a2ui
        35: (0, (49,), ()),  # Rg32ui
        36: (0, (49,), ()),  # Rg16ui
        37: (0, (49,), ()),  # Rg8ui
        38: (0, (49,), ()),  # R16ui
        39: (0, (49,), ()),  # R8ui
        40: (0, (5016,), ()),  # R64ui
        41: (0, (5016,), ()),  # R64i
    },
    'ImageOperands': {
        0: (0, (1,), ()),  # Bias
        4: (0, (25,), ()),  # Offset
        5: (0, (25,), ()),  # ConstOffsets
        7: (0, (42,), ()),  # MinLod
        8: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # MakeTexelAvailable
        9: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # MakeTexelVisible
        10: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # NonPrivateTexel
        11: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # VolatileTexel
        12: (4, (), ()),  # SignExtend
        13: (4, (), ()),  # ZeroExtend
        14: (6, (), ()),  # Nontemporal
    },
    'MemoryAccess': {
        3: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # MakePointerAvailable
        4: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # MakePointerVisible
        5: (5, (5345,), ('SPV_KHR_vulkan_memory_model',)),  # NonPrivatePointer
        16: (7, (5910,), ('SPV_INTEL_memory_access_aliasing',)),  # AliasScopeINTELMask
        17: (7, (5910,), ('SPV_INTEL_memory_access_aliasing',)),  # NoAliasINTELMask
    },
    'GroupOperation': {
        0: (0, (6, 63, 64), ()),  # Reduce
        1: (0, (6, 63, 64), ()),  # InclusiveScan
        2: (0, (6, 63, 64), ()),  # ExclusiveScan
        3: (3, (67,), ()),  # ClusteredReduce
        6: (0, (5297,), ()),  # PartitionedReduceEXT
        7: (0, (5297,), ()),  # PartitionedInclusiveScanEXT
        8: (0, (5297,), ()),  # PartitionedExclusiveScanEXT
    },
    'Scope': {
        5: (5, (5345,), ()),  # QueueFamily
        6: (0, (4479,), ()),  # ShaderCallKHR
    },
}
