# Generated from Khronos's extinst.nonsemantic.shader.debuginfo grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of NonSemantic.Shader.DebugInfo."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Final

DebugInfoNone: Final = 0
DebugCompilationUnit: Final = 1
DebugTypeBasic: Final = 2
DebugTypePointer: Final = 3
DebugTypeQualifier: Final = 4
DebugTypeArray: Final = 5
DebugTypeVector: Final = 6
DebugTypedef: Final = 7
DebugTypeFunction: Final = 8
DebugTypeEnum: Final = 9
DebugTypeComposite: Final = 10
DebugTypeMember: Final = 11
DebugTypeInheritance: Final = 12
DebugTypePtrToMember: Final = 13
DebugTypeTemplate: Final = 14
DebugTypeTemplateParameter: Final = 15
DebugTypeTemplateTemplateParameter: Final = 16
DebugTypeTemplateParameterPack: Final = 17
DebugGlobalVariable: Final = 18
DebugFunctionDeclaration: Final = 19
DebugFunction: Final = 20
DebugLexicalBlock: Final = 21
DebugLexicalBlockDiscriminator: Final = 22
DebugScope: Final = 23
DebugNoScope: Final = 24
DebugInlinedAt: Final = 25
DebugLocalVariable: Final = 26
DebugInlinedVariable: Final = 27
DebugDeclare: Final = 28
DebugValue: Final = 29
DebugOperation: Final = 30
DebugExpression: Final = 31
DebugMacroDef: Final = 32
DebugMacroUndef: Final = 33
DebugImportedEntity: Final = 34
DebugSource: Final = 35
DebugFunctionDefinition: Final = 101
DebugSourceContinued: Final = 102
DebugLine: Final = 103
DebugNoLine: Final = 104
DebugBuildIdentifier: Final = 105
DebugStoragePath: Final = 106
DebugEntryPoint: Final = 107
DebugTypeMatrix: Final = 108
DebugTypeVectorIdEXT: Final = 109
DebugTypeCooperativeMatrixKHR: Final = 110
