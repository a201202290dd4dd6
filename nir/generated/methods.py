# Generated from nir/tables/opcodes.py and nir/tables/intrinsics.py by tools/generate_nir.py.
# fmt: off
# ruff: noqa: E501, E741
"""The editor's method for each ALU opcode and intrinsic."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from nir.views.control import Function
from nir.views.nodes import Alu, Instr, Intrinsic, Src

Operand: TypeAlias = Instr | Src | int | float


class Methods:
    def alu(self, op: str, /, *srcs: Operand) -> Alu:
        raise NotImplementedError

    def intrinsic(self, op: str, /, *srcs: Operand | Function, **indices: Any) -> Intrinsic:
        raise NotImplementedError

    def mov(self, a: Operand, /) -> Alu:
        return self.alu("mov", a)
    def vec2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("vec2", a, b)
    def vec3(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("vec3", a, b, c)
    def vec4(self, a: Operand, b: Operand, c: Operand, d: Operand, /) -> Alu:
        return self.alu("vec4", a, b, c, d)
    def vec5(self, a: Operand, b: Operand, c: Operand, d: Operand, e: Operand, /) -> Alu:
        return self.alu("vec5", a, b, c, d, e)
    def vec8(self, a: Operand, b: Operand, c: Operand, d: Operand, e: Operand, f: Operand, g: Operand, h: Operand, /) -> Alu:
        return self.alu("vec8", a, b, c, d, e, f, g, h)
    def vec16(self, a: Operand, b: Operand, c: Operand, d: Operand, e: Operand, f: Operand, g: Operand, h: Operand, i: Operand, j: Operand, k: Operand, l: Operand, m: Operand, n: Operand, o: Operand, p: Operand, /) -> Alu:
        return self.alu("vec16", a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    def bcsel(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("bcsel", a, b, c)
    def ineg(self, a: Operand, /) -> Alu:
        return self.alu("ineg", a)
    def iabs(self, a: Operand, /) -> Alu:
        return self.alu("iabs", a)
    def isign(self, a: Operand, /) -> Alu:
        return self.alu("isign", a)
    def iadd(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("iadd", a, b)
    def isub(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("isub", a, b)
    def imul(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imul", a, b)
    def imad(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("imad", a, b, c)
    def idiv(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("idiv", a, b)
    def udiv(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("udiv", a, b)
    def irem(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("irem", a, b)
    def imod(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imod", a, b)
    def umod(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umod", a, b)
    def uadd_carry(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uadd_carry", a, b)
    def usub_borrow(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("usub_borrow", a, b)
    def iadd_sat(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("iadd_sat", a, b)
    def isub_sat(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("isub_sat", a, b)
    def uadd_sat(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uadd_sat", a, b)
    def usub_sat(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("usub_sat", a, b)
    def imin(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imin", a, b)
    def imax(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imax", a, b)
    def ihadd(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ihadd", a, b)
    def irhadd(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("irhadd", a, b)
    def uabs_isub(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uabs_isub", a, b)
    def imul_high(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imul_high", a, b)
    def imul_2x32_64(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imul_2x32_64", a, b)
    def imul_32x16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imul_32x16", a, b)
    def umin(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umin", a, b)
    def umax(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umax", a, b)
    def uhadd(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uhadd", a, b)
    def urhadd(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("urhadd", a, b)
    def uabs_usub(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uabs_usub", a, b)
    def umul_high(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umul_high", a, b)
    def umul_2x32_64(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umul_2x32_64", a, b)
    def umul_32x16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umul_32x16", a, b)
    def imul24(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imul24", a, b)
    def umul24(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umul24", a, b)
    def umad24(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("umad24", a, b, c)
    def imul24_relaxed(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("imul24_relaxed", a, b)
    def umul24_relaxed(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("umul24_relaxed", a, b)
    def umad24_relaxed(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("umad24_relaxed", a, b, c)
    def inot(self, a: Operand, /) -> Alu:
        return self.alu("inot", a)
    def iand(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("iand", a, b)
    def ior(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ior", a, b)
    def ixor(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ixor", a, b)
    def ishl(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ishl", a, b)
    def ishr(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ishr", a, b)
    def ushr(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ushr", a, b)
    def urol(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("urol", a, b)
    def uror(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uror", a, b)
    def bit_count(self, a: Operand, /) -> Alu:
        return self.alu("bit_count", a)
    def bitfield_reverse(self, a: Operand, /) -> Alu:
        return self.alu("bitfield_reverse", a)
    def find_lsb(self, a: Operand, /) -> Alu:
        return self.alu("find_lsb", a)
    def ufind_msb(self, a: Operand, /) -> Alu:
        return self.alu("ufind_msb", a)
    def ifind_msb(self, a: Operand, /) -> Alu:
        return self.alu("ifind_msb", a)
    def uclz(self, a: Operand, /) -> Alu:
        return self.alu("uclz", a)
    def ubitfield_extract(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("ubitfield_extract", a, b, c)
    def ibitfield_extract(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("ibitfield_extract", a, b, c)
    def bitfield_insert(self, a: Operand, b: Operand, c: Operand, d: Operand, /) -> Alu:
        return self.alu("bitfield_insert", a, b, c, d)
    def bitfield_select(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("bitfield_select", a, b, c)
    def extract_u8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("extract_u8", a, b)
    def extract_i8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("extract_i8", a, b)
    def insert_u8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("insert_u8", a, b)
    def extract_u16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("extract_u16", a, b)
    def extract_i16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("extract_i16", a, b)
    def insert_u16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("insert_u16", a, b)
    def ieq(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ieq", a, b)
    def ine(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ine", a, b)
    def ilt(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ilt", a, b)
    def ige(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ige", a, b)
    def ult(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ult", a, b)
    def uge(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uge", a, b)
    def flt(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("flt", a, b)
    def fge(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fge", a, b)
    def feq(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("feq", a, b)
    def fneo(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fneo", a, b)
    def ford(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ford", a, b)
    def fltu(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fltu", a, b)
    def fgeu(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fgeu", a, b)
    def fequ(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fequ", a, b)
    def fneu(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fneu", a, b)
    def funord(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("funord", a, b)
    def slt(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("slt", a, b)
    def sge(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("sge", a, b)
    def seq(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("seq", a, b)
    def sne(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("sne", a, b)
    def fisfinite(self, a: Operand, /) -> Alu:
        return self.alu("fisfinite", a)
    def fisnormal(self, a: Operand, /) -> Alu:
        return self.alu("fisnormal", a)
    def ball_iequal2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_iequal2", a, b)
    def bany_inequal2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_inequal2", a, b)
    def ball_fequal2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_fequal2", a, b)
    def bany_fnequal2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_fnequal2", a, b)
    def ball_iequal3(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_iequal3", a, b)
    def bany_inequal3(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_inequal3", a, b)
    def ball_fequal3(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_fequal3", a, b)
    def bany_fnequal3(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_fnequal3", a, b)
    def ball_iequal4(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_iequal4", a, b)
    def bany_inequal4(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_inequal4", a, b)
    def ball_fequal4(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_fequal4", a, b)
    def bany_fnequal4(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_fnequal4", a, b)
    def ball_iequal5(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_iequal5", a, b)
    def bany_inequal5(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_inequal5", a, b)
    def ball_fequal5(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_fequal5", a, b)
    def bany_fnequal5(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_fnequal5", a, b)
    def ball_iequal8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_iequal8", a, b)
    def bany_inequal8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_inequal8", a, b)
    def ball_fequal8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_fequal8", a, b)
    def bany_fnequal8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_fnequal8", a, b)
    def ball_iequal16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_iequal16", a, b)
    def bany_inequal16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_inequal16", a, b)
    def ball_fequal16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ball_fequal16", a, b)
    def bany_fnequal16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bany_fnequal16", a, b)
    def fneg(self, a: Operand, /) -> Alu:
        return self.alu("fneg", a)
    def fabs(self, a: Operand, /) -> Alu:
        return self.alu("fabs", a)
    def fcopysign(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fcopysign", a, b)
    def fcanonicalize(self, a: Operand, /) -> Alu:
        return self.alu("fcanonicalize", a)
    def fsign(self, a: Operand, /) -> Alu:
        return self.alu("fsign", a)
    def fsat(self, a: Operand, /) -> Alu:
        return self.alu("fsat", a)
    def fmin(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fmin", a, b)
    def fmax(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fmax", a, b)
    def fadd(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fadd", a, b)
    def fsub(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fsub", a, b)
    def fmul(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fmul", a, b)
    def fdiv(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdiv", a, b)
    def frcp(self, a: Operand, /) -> Alu:
        return self.alu("frcp", a)
    def fsqrt(self, a: Operand, /) -> Alu:
        return self.alu("fsqrt", a)
    def frsq(self, a: Operand, /) -> Alu:
        return self.alu("frsq", a)
    def ffma(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("ffma", a, b, c)
    def fmad(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("fmad", a, b, c)
    def ffma_weak(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("ffma_weak", a, b, c)
    def flrp(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("flrp", a, b, c)
    def frem(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("frem", a, b)
    def fmod(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fmod", a, b)
    def ftrunc(self, a: Operand, /) -> Alu:
        return self.alu("ftrunc", a)
    def ffloor(self, a: Operand, /) -> Alu:
        return self.alu("ffloor", a)
    def fceil(self, a: Operand, /) -> Alu:
        return self.alu("fceil", a)
    def fround_even(self, a: Operand, /) -> Alu:
        return self.alu("fround_even", a)
    def ffract(self, a: Operand, /) -> Alu:
        return self.alu("ffract", a)
    def ldexp(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ldexp", a, b)
    def frexp_sig(self, a: Operand, /) -> Alu:
        return self.alu("frexp_sig", a)
    def frexp_exp(self, a: Operand, /) -> Alu:
        return self.alu("frexp_exp", a)
    def fquantize2f16(self, a: Operand, /) -> Alu:
        return self.alu("fquantize2f16", a)
    def cube_amd(self, a: Operand, /) -> Alu:
        return self.alu("cube_amd", a)
    def fsin(self, a: Operand, /) -> Alu:
        return self.alu("fsin", a)
    def fcos(self, a: Operand, /) -> Alu:
        return self.alu("fcos", a)
    def fexp2(self, a: Operand, /) -> Alu:
        return self.alu("fexp2", a)
    def flog2(self, a: Operand, /) -> Alu:
        return self.alu("flog2", a)
    def fpow(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fpow", a, b)
    def ftan(self, a: Operand, /) -> Alu:
        return self.alu("ftan", a)
    def fasin(self, a: Operand, /) -> Alu:
        return self.alu("fasin", a)
    def facos(self, a: Operand, /) -> Alu:
        return self.alu("facos", a)
    def fatan(self, a: Operand, /) -> Alu:
        return self.alu("fatan", a)
    def fsinh(self, a: Operand, /) -> Alu:
        return self.alu("fsinh", a)
    def fcosh(self, a: Operand, /) -> Alu:
        return self.alu("fcosh", a)
    def ftanh(self, a: Operand, /) -> Alu:
        return self.alu("ftanh", a)
    def fasinh(self, a: Operand, /) -> Alu:
        return self.alu("fasinh", a)
    def facosh(self, a: Operand, /) -> Alu:
        return self.alu("facosh", a)
    def fatanh(self, a: Operand, /) -> Alu:
        return self.alu("fatanh", a)
    def fexp(self, a: Operand, /) -> Alu:
        return self.alu("fexp", a)
    def fexpm1(self, a: Operand, /) -> Alu:
        return self.alu("fexpm1", a)
    def flog(self, a: Operand, /) -> Alu:
        return self.alu("flog", a)
    def flog10(self, a: Operand, /) -> Alu:
        return self.alu("flog10", a)
    def flog1p(self, a: Operand, /) -> Alu:
        return self.alu("flog1p", a)
    def flogb(self, a: Operand, /) -> Alu:
        return self.alu("flogb", a)
    def fcbrt(self, a: Operand, /) -> Alu:
        return self.alu("fcbrt", a)
    def ferf(self, a: Operand, /) -> Alu:
        return self.alu("ferf", a)
    def ferfc(self, a: Operand, /) -> Alu:
        return self.alu("ferfc", a)
    def ftgamma(self, a: Operand, /) -> Alu:
        return self.alu("ftgamma", a)
    def flgamma(self, a: Operand, /) -> Alu:
        return self.alu("flgamma", a)
    def fatan2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fatan2", a, b)
    def fhypot(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fhypot", a, b)
    def fremainder(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fremainder", a, b)
    def fasinpi(self, a: Operand, /) -> Alu:
        return self.alu("fasinpi", a)
    def facospi(self, a: Operand, /) -> Alu:
        return self.alu("facospi", a)
    def fatanpi(self, a: Operand, /) -> Alu:
        return self.alu("fatanpi", a)
    def fatan2pi(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fatan2pi", a, b)
    def fsinpi(self, a: Operand, /) -> Alu:
        return self.alu("fsinpi", a)
    def fcospi(self, a: Operand, /) -> Alu:
        return self.alu("fcospi", a)
    def ftanpi(self, a: Operand, /) -> Alu:
        return self.alu("ftanpi", a)
    def fexp10(self, a: Operand, /) -> Alu:
        return self.alu("fexp10", a)
    def fdim(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdim", a, b)
    def fnextafter(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fnextafter", a, b)
    def fround_away(self, a: Operand, /) -> Alu:
        return self.alu("fround_away", a)
    def fpown(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fpown", a, b)
    def frootn(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("frootn", a, b)
    def fpowr(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fpowr", a, b)
    def filogb(self, a: Operand, /) -> Alu:
        return self.alu("filogb", a)
    def fremquo_quo(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fremquo_quo", a, b)
    def flgamma_sign(self, a: Operand, /) -> Alu:
        return self.alu("flgamma_sign", a)
    def fdot2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdot2", a, b)
    def fdot3(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdot3", a, b)
    def fdot4(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdot4", a, b)
    def fdot5(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdot5", a, b)
    def fdot8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdot8", a, b)
    def fdot16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdot16", a, b)
    def fsum2(self, a: Operand, /) -> Alu:
        return self.alu("fsum2", a)
    def fsum3(self, a: Operand, /) -> Alu:
        return self.alu("fsum3", a)
    def fsum4(self, a: Operand, /) -> Alu:
        return self.alu("fsum4", a)
    def fdph(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fdph", a, b)
    def sdot_4x8_iadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("sdot_4x8_iadd", a, b, c)
    def sdot_4x8_iadd_sat(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("sdot_4x8_iadd_sat", a, b, c)
    def udot_4x8_uadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("udot_4x8_uadd", a, b, c)
    def udot_4x8_uadd_sat(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("udot_4x8_uadd_sat", a, b, c)
    def sudot_4x8_iadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("sudot_4x8_iadd", a, b, c)
    def sudot_4x8_iadd_sat(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("sudot_4x8_iadd_sat", a, b, c)
    def sdot_2x16_iadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("sdot_2x16_iadd", a, b, c)
    def sdot_2x16_iadd_sat(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("sdot_2x16_iadd_sat", a, b, c)
    def udot_2x16_uadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("udot_2x16_uadd", a, b, c)
    def udot_2x16_uadd_sat(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("udot_2x16_uadd_sat", a, b, c)
    def i2i8(self, a: Operand, /) -> Alu:
        return self.alu("i2i8", a)
    def u2u8(self, a: Operand, /) -> Alu:
        return self.alu("u2u8", a)
    def b2i8(self, a: Operand, /) -> Alu:
        return self.alu("b2i8", a)
    def f2i8(self, a: Operand, /) -> Alu:
        return self.alu("f2i8", a)
    def f2i8_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2i8_sat", a)
    def f2u8(self, a: Operand, /) -> Alu:
        return self.alu("f2u8", a)
    def f2u8_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2u8_sat", a)
    def i2i16(self, a: Operand, /) -> Alu:
        return self.alu("i2i16", a)
    def u2u16(self, a: Operand, /) -> Alu:
        return self.alu("u2u16", a)
    def b2i16(self, a: Operand, /) -> Alu:
        return self.alu("b2i16", a)
    def f2i16(self, a: Operand, /) -> Alu:
        return self.alu("f2i16", a)
    def f2i16_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2i16_sat", a)
    def f2u16(self, a: Operand, /) -> Alu:
        return self.alu("f2u16", a)
    def f2u16_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2u16_sat", a)
    def i2i32(self, a: Operand, /) -> Alu:
        return self.alu("i2i32", a)
    def u2u32(self, a: Operand, /) -> Alu:
        return self.alu("u2u32", a)
    def b2i32(self, a: Operand, /) -> Alu:
        return self.alu("b2i32", a)
    def f2i32(self, a: Operand, /) -> Alu:
        return self.alu("f2i32", a)
    def f2i32_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2i32_sat", a)
    def f2u32(self, a: Operand, /) -> Alu:
        return self.alu("f2u32", a)
    def f2u32_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2u32_sat", a)
    def i2i64(self, a: Operand, /) -> Alu:
        return self.alu("i2i64", a)
    def u2u64(self, a: Operand, /) -> Alu:
        return self.alu("u2u64", a)
    def b2i64(self, a: Operand, /) -> Alu:
        return self.alu("b2i64", a)
    def f2i64(self, a: Operand, /) -> Alu:
        return self.alu("f2i64", a)
    def f2i64_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2i64_sat", a)
    def f2u64(self, a: Operand, /) -> Alu:
        return self.alu("f2u64", a)
    def f2u64_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2u64_sat", a)
    def b2f16(self, a: Operand, /) -> Alu:
        return self.alu("b2f16", a)
    def f2f16(self, a: Operand, /) -> Alu:
        return self.alu("f2f16", a)
    def f2f16_rtne(self, a: Operand, /) -> Alu:
        return self.alu("f2f16_rtne", a)
    def f2f16_rtz(self, a: Operand, /) -> Alu:
        return self.alu("f2f16_rtz", a)
    def f2f16_ru(self, a: Operand, /) -> Alu:
        return self.alu("f2f16_ru", a)
    def f2f16_rd(self, a: Operand, /) -> Alu:
        return self.alu("f2f16_rd", a)
    def i2f16(self, a: Operand, /) -> Alu:
        return self.alu("i2f16", a)
    def i2f16_rtne(self, a: Operand, /) -> Alu:
        return self.alu("i2f16_rtne", a)
    def i2f16_rtz(self, a: Operand, /) -> Alu:
        return self.alu("i2f16_rtz", a)
    def i2f16_ru(self, a: Operand, /) -> Alu:
        return self.alu("i2f16_ru", a)
    def i2f16_rd(self, a: Operand, /) -> Alu:
        return self.alu("i2f16_rd", a)
    def u2f16(self, a: Operand, /) -> Alu:
        return self.alu("u2f16", a)
    def u2f16_rtne(self, a: Operand, /) -> Alu:
        return self.alu("u2f16_rtne", a)
    def u2f16_rtz(self, a: Operand, /) -> Alu:
        return self.alu("u2f16_rtz", a)
    def u2f16_ru(self, a: Operand, /) -> Alu:
        return self.alu("u2f16_ru", a)
    def u2f16_rd(self, a: Operand, /) -> Alu:
        return self.alu("u2f16_rd", a)
    def b2f32(self, a: Operand, /) -> Alu:
        return self.alu("b2f32", a)
    def f2f32(self, a: Operand, /) -> Alu:
        return self.alu("f2f32", a)
    def f2f32_rtne(self, a: Operand, /) -> Alu:
        return self.alu("f2f32_rtne", a)
    def f2f32_rtz(self, a: Operand, /) -> Alu:
        return self.alu("f2f32_rtz", a)
    def f2f32_ru(self, a: Operand, /) -> Alu:
        return self.alu("f2f32_ru", a)
    def f2f32_rd(self, a: Operand, /) -> Alu:
        return self.alu("f2f32_rd", a)
    def i2f32(self, a: Operand, /) -> Alu:
        return self.alu("i2f32", a)
    def i2f32_rtne(self, a: Operand, /) -> Alu:
        return self.alu("i2f32_rtne", a)
    def i2f32_rtz(self, a: Operand, /) -> Alu:
        return self.alu("i2f32_rtz", a)
    def i2f32_ru(self, a: Operand, /) -> Alu:
        return self.alu("i2f32_ru", a)
    def i2f32_rd(self, a: Operand, /) -> Alu:
        return self.alu("i2f32_rd", a)
    def u2f32(self, a: Operand, /) -> Alu:
        return self.alu("u2f32", a)
    def u2f32_rtne(self, a: Operand, /) -> Alu:
        return self.alu("u2f32_rtne", a)
    def u2f32_rtz(self, a: Operand, /) -> Alu:
        return self.alu("u2f32_rtz", a)
    def u2f32_ru(self, a: Operand, /) -> Alu:
        return self.alu("u2f32_ru", a)
    def u2f32_rd(self, a: Operand, /) -> Alu:
        return self.alu("u2f32_rd", a)
    def b2f64(self, a: Operand, /) -> Alu:
        return self.alu("b2f64", a)
    def f2f64(self, a: Operand, /) -> Alu:
        return self.alu("f2f64", a)
    def i2f64(self, a: Operand, /) -> Alu:
        return self.alu("i2f64", a)
    def i2f64_rtne(self, a: Operand, /) -> Alu:
        return self.alu("i2f64_rtne", a)
    def i2f64_rtz(self, a: Operand, /) -> Alu:
        return self.alu("i2f64_rtz", a)
    def i2f64_ru(self, a: Operand, /) -> Alu:
        return self.alu("i2f64_ru", a)
    def i2f64_rd(self, a: Operand, /) -> Alu:
        return self.alu("i2f64_rd", a)
    def u2f64(self, a: Operand, /) -> Alu:
        return self.alu("u2f64", a)
    def u2f64_rtne(self, a: Operand, /) -> Alu:
        return self.alu("u2f64_rtne", a)
    def u2f64_rtz(self, a: Operand, /) -> Alu:
        return self.alu("u2f64_rtz", a)
    def u2f64_ru(self, a: Operand, /) -> Alu:
        return self.alu("u2f64_ru", a)
    def u2f64_rd(self, a: Operand, /) -> Alu:
        return self.alu("u2f64_rd", a)
    def bf2f(self, a: Operand, /) -> Alu:
        return self.alu("bf2f", a)
    def f2bf(self, a: Operand, /) -> Alu:
        return self.alu("f2bf", a)
    def f2bf_rtz(self, a: Operand, /) -> Alu:
        return self.alu("f2bf_rtz", a)
    def f2bf_ru(self, a: Operand, /) -> Alu:
        return self.alu("f2bf_ru", a)
    def f2bf_rd(self, a: Operand, /) -> Alu:
        return self.alu("f2bf_rd", a)
    def bfmul(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bfmul", a, b)
    def bffma(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("bffma", a, b, c)
    def bfdot2(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bfdot2", a, b)
    def bfdot3(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bfdot3", a, b)
    def bfdot4(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bfdot4", a, b)
    def bfdot5(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bfdot5", a, b)
    def bfdot8(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bfdot8", a, b)
    def bfdot16(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("bfdot16", a, b)
    def e4m3fn2f(self, a: Operand, /) -> Alu:
        return self.alu("e4m3fn2f", a)
    def f2e4m3fn(self, a: Operand, /) -> Alu:
        return self.alu("f2e4m3fn", a)
    def f2e4m3fn_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2e4m3fn_sat", a)
    def e5m22f(self, a: Operand, /) -> Alu:
        return self.alu("e5m22f", a)
    def f2e5m2(self, a: Operand, /) -> Alu:
        return self.alu("f2e5m2", a)
    def f2e5m2_sat(self, a: Operand, /) -> Alu:
        return self.alu("f2e5m2_sat", a)
    def f2e4m3fn_satfn(self, a: Operand, /) -> Alu:
        return self.alu("f2e4m3fn_satfn", a)
    def f16dot2_fadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("f16dot2_fadd", a, b, c)
    def bfdot2_fadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("bfdot2_fadd", a, b, c)
    def bfdot2_bfadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("bfdot2_bfadd", a, b, c)
    def e4m3fn_dot4_fadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("e4m3fn_dot4_fadd", a, b, c)
    def e5m2_dot4_fadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("e5m2_dot4_fadd", a, b, c)
    def e4m3fn_e5m2_dot4_fadd(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("e4m3fn_e5m2_dot4_fadd", a, b, c)
    def pack_32_2x16(self, a: Operand, /) -> Alu:
        return self.alu("pack_32_2x16", a)
    def unpack_32_2x16(self, a: Operand, /) -> Alu:
        return self.alu("unpack_32_2x16", a)
    def pack_32_2x16_split(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("pack_32_2x16_split", a, b)
    def unpack_32_2x16_split_x(self, a: Operand, /) -> Alu:
        return self.alu("unpack_32_2x16_split_x", a)
    def unpack_32_2x16_split_y(self, a: Operand, /) -> Alu:
        return self.alu("unpack_32_2x16_split_y", a)
    def pack_32_4x8(self, a: Operand, /) -> Alu:
        return self.alu("pack_32_4x8", a)
    def unpack_32_4x8(self, a: Operand, /) -> Alu:
        return self.alu("unpack_32_4x8", a)
    def pack_64_2x32(self, a: Operand, /) -> Alu:
        return self.alu("pack_64_2x32", a)
    def unpack_64_2x32(self, a: Operand, /) -> Alu:
        return self.alu("unpack_64_2x32", a)
    def pack_64_2x32_split(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("pack_64_2x32_split", a, b)
    def unpack_64_2x32_split_x(self, a: Operand, /) -> Alu:
        return self.alu("unpack_64_2x32_split_x", a)
    def unpack_64_2x32_split_y(self, a: Operand, /) -> Alu:
        return self.alu("unpack_64_2x32_split_y", a)
    def pack_64_4x16(self, a: Operand, /) -> Alu:
        return self.alu("pack_64_4x16", a)
    def unpack_64_4x16(self, a: Operand, /) -> Alu:
        return self.alu("unpack_64_4x16", a)
    def pack_32_4x8_split(self, a: Operand, b: Operand, c: Operand, d: Operand, /) -> Alu:
        return self.alu("pack_32_4x8_split", a, b, c, d)
    def pack_snorm_2x16(self, a: Operand, /) -> Alu:
        return self.alu("pack_snorm_2x16", a)
    def unpack_snorm_2x16(self, a: Operand, /) -> Alu:
        return self.alu("unpack_snorm_2x16", a)
    def pack_unorm_2x16(self, a: Operand, /) -> Alu:
        return self.alu("pack_unorm_2x16", a)
    def unpack_unorm_2x16(self, a: Operand, /) -> Alu:
        return self.alu("unpack_unorm_2x16", a)
    def pack_snorm_4x8(self, a: Operand, /) -> Alu:
        return self.alu("pack_snorm_4x8", a)
    def unpack_snorm_4x8(self, a: Operand, /) -> Alu:
        return self.alu("unpack_snorm_4x8", a)
    def pack_unorm_4x8(self, a: Operand, /) -> Alu:
        return self.alu("pack_unorm_4x8", a)
    def unpack_unorm_4x8(self, a: Operand, /) -> Alu:
        return self.alu("unpack_unorm_4x8", a)
    def pack_half_2x16(self, a: Operand, /) -> Alu:
        return self.alu("pack_half_2x16", a)
    def pack_half_2x16_split(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("pack_half_2x16_split", a, b)
    def pack_half_2x16_rtz_split(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("pack_half_2x16_rtz_split", a, b)
    def unpack_half_2x16(self, a: Operand, /) -> Alu:
        return self.alu("unpack_half_2x16", a)
    def b2b1(self, a: Operand, /) -> Alu:
        return self.alu("b2b1", a)
    def b2b32(self, a: Operand, /) -> Alu:
        return self.alu("b2b32", a)
    def b32csel(self, a: Operand, b: Operand, c: Operand, /) -> Alu:
        return self.alu("b32csel", a, b, c)
    def ieq32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ieq32", a, b)
    def ine32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ine32", a, b)
    def ilt32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ilt32", a, b)
    def ige32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ige32", a, b)
    def ult32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ult32", a, b)
    def uge32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("uge32", a, b)
    def flt32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("flt32", a, b)
    def fge32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fge32", a, b)
    def feq32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("feq32", a, b)
    def fneo32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fneo32", a, b)
    def ford32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("ford32", a, b)
    def fltu32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fltu32", a, b)
    def fgeu32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fgeu32", a, b)
    def fequ32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fequ32", a, b)
    def fneu32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("fneu32", a, b)
    def funord32(self, a: Operand, b: Operand, /) -> Alu:
        return self.alu("funord32", a, b)
    def fisfinite32(self, a: Operand, /) -> Alu:
        return self.alu("fisfinite32", a)
    def fisnormal32(self, a: Operand, /) -> Alu:
        return self.alu("fisnormal32", a)
    def load_deref(self, deref: Operand, *, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("load_deref", deref, access=access)
    def store_deref(self, deref: Operand, value: Operand, *, wrmask: int | None = None, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("store_deref", deref, value, wrmask=wrmask, access=access)
    def copy_deref(self, dst: Operand, src: Operand, *, dst_access: Iterable[str] | None = None, src_access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("copy_deref", dst, src, dst_access=dst_access, src_access=src_access)
    def memcpy_deref(self, dst: Operand, src: Operand, size: Operand, *, dst_access: Iterable[str] | None = None, src_access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("memcpy_deref", dst, src, size, dst_access=dst_access, src_access=src_access)
    def load_param(self, *, param_idx: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_param", param_idx=param_idx, bit_size=bit_size, num_components=num_components)
    def deref_atomic(self, deref: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("deref_atomic", deref, data, access=access, atomic_op=atomic_op)
    def deref_atomic_swap(self, deref: Operand, compare: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("deref_atomic_swap", deref, compare, data, access=access, atomic_op=atomic_op)
    def deref_buffer_array_length(self, deref: Operand, *, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("deref_buffer_array_length", deref, access=access, bit_size=bit_size)
    def deref_mode_is(self, deref: Operand, *, mem_modes: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("deref_mode_is", deref, mem_modes=mem_modes)
    def vulkan_resource_index(self, index: Operand, *, desc_set: int | None = None, binding: int | None = None, desc_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("vulkan_resource_index", index, desc_set=desc_set, binding=binding, desc_type=desc_type, bit_size=bit_size, num_components=num_components)
    def vulkan_resource_reindex(self, resource: Operand, delta: Operand, *, desc_type: str | None = None) -> Intrinsic:
        return self.intrinsic("vulkan_resource_reindex", resource, delta, desc_type=desc_type)
    def load_vulkan_descriptor(self, resource: Operand, *, desc_type: str | None = None) -> Intrinsic:
        return self.intrinsic("load_vulkan_descriptor", resource, desc_type=desc_type)
    def barrier(self, *, execution_scope: str | None = None, memory_scope: str | None = None, mem_semantics: Iterable[str] | None = None, mem_modes: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("barrier", execution_scope=execution_scope, memory_scope=memory_scope, mem_semantics=mem_semantics, mem_modes=mem_modes)
    def atomic_counter_read_deref(self, counter: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_read_deref", counter)
    def atomic_counter_inc_deref(self, counter: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_inc_deref", counter)
    def atomic_counter_post_dec_deref(self, counter: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_post_dec_deref", counter)
    def atomic_counter_add_deref(self, counter: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_add_deref", counter, data)
    def atomic_counter_min_deref(self, counter: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_min_deref", counter, data)
    def atomic_counter_max_deref(self, counter: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_max_deref", counter, data)
    def atomic_counter_and_deref(self, counter: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_and_deref", counter, data)
    def atomic_counter_or_deref(self, counter: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_or_deref", counter, data)
    def atomic_counter_xor_deref(self, counter: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_xor_deref", counter, data)
    def atomic_counter_exchange_deref(self, counter: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_exchange_deref", counter, data)
    def atomic_counter_comp_swap_deref(self, counter: Operand, compare: Operand, data: Operand) -> Intrinsic:
        return self.intrinsic("atomic_counter_comp_swap_deref", counter, compare, data)
    def convert_alu_types(self, value: Operand, *, src_type: str | None = None, dest_type: str | None = None, rounding_mode: str | None = None, saturate: bool | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("convert_alu_types", value, src_type=src_type, dest_type=dest_type, rounding_mode=rounding_mode, saturate=saturate, bit_size=bit_size, num_components=num_components)
    def image_deref_load(self, image: Operand, coord: Operand, sample: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_load", image, coord, sample, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def image_deref_sparse_load(self, image: Operand, coord: Operand, sample: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_sparse_load", image, coord, sample, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def image_deref_store(self, image: Operand, coord: Operand, sample: Operand, value: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, src_type: str | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_store", image, coord, sample, value, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, src_type=src_type)
    def image_deref_atomic(self, image: Operand, coord: Operand, sample: Operand, data: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_atomic", image, coord, sample, data, image_dim=image_dim, image_array=image_array, format=format, access=access, atomic_op=atomic_op)
    def image_deref_atomic_swap(self, image: Operand, coord: Operand, sample: Operand, compare: Operand, data: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_atomic_swap", image, coord, sample, compare, data, image_dim=image_dim, image_array=image_array, format=format, access=access, atomic_op=atomic_op)
    def image_deref_size(self, image: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_size", image, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size, num_components=num_components)
    def image_deref_samples(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_samples", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def image_deref_levels(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_levels", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def image_deref_format(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_format", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def image_deref_order(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_deref_order", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def is_sparse_texels_resident(self, code: Operand) -> Intrinsic:
        return self.intrinsic("is_sparse_texels_resident", code)
    def ddx(self, value: Operand) -> Intrinsic:
        return self.intrinsic("ddx", value)
    def ddy(self, value: Operand) -> Intrinsic:
        return self.intrinsic("ddy", value)
    def ddx_fine(self, value: Operand) -> Intrinsic:
        return self.intrinsic("ddx_fine", value)
    def ddy_fine(self, value: Operand) -> Intrinsic:
        return self.intrinsic("ddy_fine", value)
    def ddx_coarse(self, value: Operand) -> Intrinsic:
        return self.intrinsic("ddx_coarse", value)
    def ddy_coarse(self, value: Operand) -> Intrinsic:
        return self.intrinsic("ddy_coarse", value)
    def demote(self) -> Intrinsic:
        return self.intrinsic("demote")
    def terminate(self) -> Intrinsic:
        return self.intrinsic("terminate")
    def begin_invocation_interlock(self) -> Intrinsic:
        return self.intrinsic("begin_invocation_interlock")
    def end_invocation_interlock(self) -> Intrinsic:
        return self.intrinsic("end_invocation_interlock")
    def is_helper_invocation(self) -> Intrinsic:
        return self.intrinsic("is_helper_invocation")
    def interp_deref_at_centroid(self, deref: Operand) -> Intrinsic:
        return self.intrinsic("interp_deref_at_centroid", deref)
    def interp_deref_at_sample(self, deref: Operand, sample: Operand) -> Intrinsic:
        return self.intrinsic("interp_deref_at_sample", deref, sample)
    def interp_deref_at_offset(self, deref: Operand, offset: Operand) -> Intrinsic:
        return self.intrinsic("interp_deref_at_offset", deref, offset)
    def interp_deref_at_vertex(self, deref: Operand, vertex: Operand) -> Intrinsic:
        return self.intrinsic("interp_deref_at_vertex", deref, vertex)
    def emit_vertex(self, *, stream_id: int | None = None) -> Intrinsic:
        return self.intrinsic("emit_vertex", stream_id=stream_id)
    def end_primitive(self, *, stream_id: int | None = None) -> Intrinsic:
        return self.intrinsic("end_primitive", stream_id=stream_id)
    def elect(self) -> Intrinsic:
        return self.intrinsic("elect")
    def vote_all(self, value: Operand) -> Intrinsic:
        return self.intrinsic("vote_all", value)
    def vote_any(self, value: Operand) -> Intrinsic:
        return self.intrinsic("vote_any", value)
    def quad_vote_all(self, value: Operand) -> Intrinsic:
        return self.intrinsic("quad_vote_all", value)
    def quad_vote_any(self, value: Operand) -> Intrinsic:
        return self.intrinsic("quad_vote_any", value)
    def vote_ieq(self, value: Operand) -> Intrinsic:
        return self.intrinsic("vote_ieq", value)
    def vote_feq(self, value: Operand) -> Intrinsic:
        return self.intrinsic("vote_feq", value)
    def ballot(self, value: Operand, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("ballot", value, bit_size=bit_size, num_components=num_components)
    def inverse_ballot(self, mask: Operand) -> Intrinsic:
        return self.intrinsic("inverse_ballot", mask)
    def ballot_bitfield_extract(self, mask: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("ballot_bitfield_extract", mask, index)
    def ballot_bit_count_reduce(self, mask: Operand) -> Intrinsic:
        return self.intrinsic("ballot_bit_count_reduce", mask)
    def ballot_bit_count_inclusive(self, mask: Operand) -> Intrinsic:
        return self.intrinsic("ballot_bit_count_inclusive", mask)
    def ballot_find_lsb(self, mask: Operand) -> Intrinsic:
        return self.intrinsic("ballot_find_lsb", mask)
    def ballot_find_msb(self, mask: Operand) -> Intrinsic:
        return self.intrinsic("ballot_find_msb", mask)
    def ballot_bit_count_exclusive(self, mask: Operand) -> Intrinsic:
        return self.intrinsic("ballot_bit_count_exclusive", mask)
    def read_first_invocation(self, value: Operand) -> Intrinsic:
        return self.intrinsic("read_first_invocation", value)
    def read_invocation(self, value: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("read_invocation", value, index)
    def quad_broadcast(self, value: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("quad_broadcast", value, index)
    def shuffle(self, value: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("shuffle", value, index)
    def shuffle_xor(self, value: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("shuffle_xor", value, index)
    def shuffle_up(self, value: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("shuffle_up", value, index)
    def shuffle_down(self, value: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("shuffle_down", value, index)
    def rotate(self, value: Operand, delta: Operand, *, cluster_size: int | None = None) -> Intrinsic:
        return self.intrinsic("rotate", value, delta, cluster_size=cluster_size)
    def quad_swap_horizontal(self, value: Operand) -> Intrinsic:
        return self.intrinsic("quad_swap_horizontal", value)
    def quad_swap_vertical(self, value: Operand) -> Intrinsic:
        return self.intrinsic("quad_swap_vertical", value)
    def quad_swap_diagonal(self, value: Operand) -> Intrinsic:
        return self.intrinsic("quad_swap_diagonal", value)
    def reduce(self, value: Operand, *, reduction_op: str | None = None, cluster_size: int | None = None) -> Intrinsic:
        return self.intrinsic("reduce", value, reduction_op=reduction_op, cluster_size=cluster_size)
    def inclusive_scan(self, value: Operand, *, reduction_op: str | None = None) -> Intrinsic:
        return self.intrinsic("inclusive_scan", value, reduction_op=reduction_op)
    def exclusive_scan(self, value: Operand, *, reduction_op: str | None = None) -> Intrinsic:
        return self.intrinsic("exclusive_scan", value, reduction_op=reduction_op)
    def load_subgroup_size(self) -> Intrinsic:
        return self.intrinsic("load_subgroup_size")
    def load_subgroup_invocation(self) -> Intrinsic:
        return self.intrinsic("load_subgroup_invocation")
    def printf(self, *more: Operand, text: str | None = None) -> Intrinsic:
        return self.intrinsic("printf", *more, text=text)
    def debug_break(self) -> Intrinsic:
        return self.intrinsic("debug_break")
    def unreachable(self) -> Intrinsic:
        return self.intrinsic("unreachable")
    def shader_clock(self, *, memory_scope: str | None = None) -> Intrinsic:
        return self.intrinsic("shader_clock", memory_scope=memory_scope)
    def load_ubo(self, block: Operand, offset: Operand, *, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None, range_base: int | None = None, range: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ubo", block, offset, access=access, align_mul=align_mul, align_offset=align_offset, range_base=range_base, range=range, bit_size=bit_size, num_components=num_components)
    def load_global_constant(self, address: Operand, *, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_global_constant", address, access=access, align_mul=align_mul, align_offset=align_offset, bit_size=bit_size, num_components=num_components)
    def load_ubo_address(self, block: Operand, offset: Operand) -> Intrinsic:
        return self.intrinsic("load_ubo_address", block, offset)
    def load_ssbo_address(self, block: Operand, offset: Operand) -> Intrinsic:
        return self.intrinsic("load_ssbo_address", block, offset)
    def get_ubo_size(self, block: Operand, *, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("get_ubo_size", block, access=access)
    def load_scratch(self, offset: Operand, *, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_scratch", offset, access=access, align_mul=align_mul, align_offset=align_offset, bit_size=bit_size, num_components=num_components)
    def store_scratch(self, value: Operand, offset: Operand, *, wrmask: int | None = None, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None) -> Intrinsic:
        return self.intrinsic("store_scratch", value, offset, wrmask=wrmask, access=access, align_mul=align_mul, align_offset=align_offset)
    def load_push_constant(self, offset: Operand, *, align_mul: int | None = None, align_offset: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_push_constant", offset, align_mul=align_mul, align_offset=align_offset, bit_size=bit_size, num_components=num_components)
    def get_ssbo_size(self, block: Operand, *, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("get_ssbo_size", block, access=access)
    def load_ssbo(self, block: Operand, offset: Operand, *, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ssbo", block, offset, access=access, align_mul=align_mul, align_offset=align_offset, bit_size=bit_size, num_components=num_components)
    def store_ssbo(self, value: Operand, block: Operand, offset: Operand, *, wrmask: int | None = None, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None) -> Intrinsic:
        return self.intrinsic("store_ssbo", value, block, offset, wrmask=wrmask, access=access, align_mul=align_mul, align_offset=align_offset)
    def ssbo_atomic(self, block: Operand, offset: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("ssbo_atomic", block, offset, data, access=access, atomic_op=atomic_op)
    def ssbo_atomic_swap(self, block: Operand, offset: Operand, compare: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("ssbo_atomic_swap", block, offset, compare, data, access=access, atomic_op=atomic_op)
    def load_shared(self, offset: Operand, *, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_shared", offset, access=access, align_mul=align_mul, align_offset=align_offset, bit_size=bit_size, num_components=num_components)
    def store_shared(self, value: Operand, offset: Operand, *, wrmask: int | None = None, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None) -> Intrinsic:
        return self.intrinsic("store_shared", value, offset, wrmask=wrmask, access=access, align_mul=align_mul, align_offset=align_offset)
    def shared_atomic(self, offset: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("shared_atomic", offset, data, access=access, atomic_op=atomic_op)
    def shared_atomic_swap(self, offset: Operand, compare: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("shared_atomic_swap", offset, compare, data, access=access, atomic_op=atomic_op)
    def load_task_payload(self, offset: Operand, *, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_task_payload", offset, access=access, align_mul=align_mul, align_offset=align_offset, bit_size=bit_size, num_components=num_components)
    def store_task_payload(self, value: Operand, offset: Operand, *, wrmask: int | None = None, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None) -> Intrinsic:
        return self.intrinsic("store_task_payload", value, offset, wrmask=wrmask, access=access, align_mul=align_mul, align_offset=align_offset)
    def task_payload_atomic(self, offset: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("task_payload_atomic", offset, data, access=access, atomic_op=atomic_op)
    def task_payload_atomic_swap(self, offset: Operand, compare: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("task_payload_atomic_swap", offset, compare, data, access=access, atomic_op=atomic_op)
    def load_global(self, address: Operand, *, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_global", address, access=access, align_mul=align_mul, align_offset=align_offset, bit_size=bit_size, num_components=num_components)
    def store_global(self, value: Operand, address: Operand, *, wrmask: int | None = None, access: Iterable[str] | None = None, align_mul: int | None = None, align_offset: int | None = None) -> Intrinsic:
        return self.intrinsic("store_global", value, address, wrmask=wrmask, access=access, align_mul=align_mul, align_offset=align_offset)
    def global_atomic(self, address: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("global_atomic", address, data, access=access, atomic_op=atomic_op)
    def global_atomic_swap(self, address: Operand, compare: Operand, data: Operand, *, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("global_atomic_swap", address, compare, data, access=access, atomic_op=atomic_op)
    def load_input(self, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_input", offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def load_per_primitive_input(self, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_per_primitive_input", offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def load_per_vertex_input(self, vertex: Operand, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_per_vertex_input", vertex, offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def load_input_vertex(self, vertex: Operand, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_input_vertex", vertex, offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def load_interpolated_input(self, barycentric: Operand, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_interpolated_input", barycentric, offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def load_barycentric_pixel(self, *, interp_mode: str | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_pixel", interp_mode=interp_mode)
    def load_barycentric_centroid(self, *, interp_mode: str | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_centroid", interp_mode=interp_mode)
    def load_barycentric_sample(self, *, interp_mode: str | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_sample", interp_mode=interp_mode)
    def load_barycentric_at_sample(self, sample: Operand, *, interp_mode: str | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_at_sample", sample, interp_mode=interp_mode)
    def load_barycentric_at_offset(self, offset: Operand, *, interp_mode: str | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_at_offset", offset, interp_mode=interp_mode)
    def load_output(self, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, blend_index: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_output", offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, blend_index=blend_index, bit_size=bit_size, num_components=num_components)
    def store_output(self, value: Operand, offset: Operand, *, wrmask: int | None = None, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, src_type: str | None = None, blend_index: int | None = None) -> Intrinsic:
        return self.intrinsic("store_output", value, offset, wrmask=wrmask, slot=slot, location=location, component=component, range=range, src_type=src_type, blend_index=blend_index)
    def load_per_vertex_output(self, vertex: Operand, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_per_vertex_output", vertex, offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def store_per_vertex_output(self, value: Operand, vertex: Operand, offset: Operand, *, wrmask: int | None = None, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, src_type: str | None = None) -> Intrinsic:
        return self.intrinsic("store_per_vertex_output", value, vertex, offset, wrmask=wrmask, slot=slot, location=location, component=component, range=range, src_type=src_type)
    def load_per_primitive_output(self, primitive: Operand, offset: Operand, *, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_per_primitive_output", primitive, offset, slot=slot, location=location, component=component, range=range, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def store_per_primitive_output(self, value: Operand, primitive: Operand, offset: Operand, *, wrmask: int | None = None, slot: str | None = None, location: int | None = None, component: int | None = None, range: int | None = None, src_type: str | None = None) -> Intrinsic:
        return self.intrinsic("store_per_primitive_output", value, primitive, offset, wrmask=wrmask, slot=slot, location=location, component=component, range=range, src_type=src_type)
    def cmat_construct(self, dst: Operand, value: Operand) -> Intrinsic:
        return self.intrinsic("cmat_construct", dst, value)
    def cmat_copy(self, dst: Operand, src: Operand) -> Intrinsic:
        return self.intrinsic("cmat_copy", dst, src)
    def cmat_bitcast(self, dst: Operand, src: Operand) -> Intrinsic:
        return self.intrinsic("cmat_bitcast", dst, src)
    def cmat_load(self, dst: Operand, memory: Operand, stride: Operand, *, matrix_layout: str | None = None, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("cmat_load", dst, memory, stride, matrix_layout=matrix_layout, access=access)
    def cmat_store(self, memory: Operand, src: Operand, stride: Operand, *, matrix_layout: str | None = None, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("cmat_store", memory, src, stride, matrix_layout=matrix_layout, access=access)
    def cmat_length(self, *, cmat_desc: int | None = None) -> Intrinsic:
        return self.intrinsic("cmat_length", cmat_desc=cmat_desc)
    def cmat_muladd(self, dst: Operand, a: Operand, b: Operand, c: Operand, *, saturate: bool | None = None, cmat_signed: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("cmat_muladd", dst, a, b, c, saturate=saturate, cmat_signed=cmat_signed)
    def cmat_convert(self, dst: Operand, src: Operand, *, saturate: bool | None = None, cmat_signed: Iterable[str] | None = None, rounding_mode: str | None = None) -> Intrinsic:
        return self.intrinsic("cmat_convert", dst, src, saturate=saturate, cmat_signed=cmat_signed, rounding_mode=rounding_mode)
    def cmat_transpose(self, dst: Operand, src: Operand, *, saturate: bool | None = None, cmat_signed: Iterable[str] | None = None, rounding_mode: str | None = None) -> Intrinsic:
        return self.intrinsic("cmat_transpose", dst, src, saturate=saturate, cmat_signed=cmat_signed, rounding_mode=rounding_mode)
    def cmat_unary_op(self, dst: Operand, a: Operand, *, alu_op: str | None = None) -> Intrinsic:
        return self.intrinsic("cmat_unary_op", dst, a, alu_op=alu_op)
    def cmat_binary_op(self, dst: Operand, a: Operand, b: Operand, *, alu_op: str | None = None) -> Intrinsic:
        return self.intrinsic("cmat_binary_op", dst, a, b, alu_op=alu_op)
    def cmat_scalar_op(self, dst: Operand, a: Operand, b: Operand, *, alu_op: str | None = None) -> Intrinsic:
        return self.intrinsic("cmat_scalar_op", dst, a, b, alu_op=alu_op)
    def cmat_extract(self, src: Operand, index: Operand, *, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("cmat_extract", src, index, bit_size=bit_size)
    def cmat_insert(self, dst: Operand, value: Operand, src: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("cmat_insert", dst, value, src, index)
    def cmat_reduce(self, dst: Operand, src: Operand, function: Function, *, reduce: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("cmat_reduce", dst, src, function, reduce=reduce)
    def cmat_per_element_op(self, dst: Operand, src: Operand, function: Function, *more: Operand) -> Intrinsic:
        return self.intrinsic("cmat_per_element_op", dst, src, function, *more)
    def cmat_from_array_qcom(self, dst: Operand, array: Operand) -> Intrinsic:
        return self.intrinsic("cmat_from_array_qcom", dst, array)
    def cmat_to_array_qcom(self, array: Operand, src: Operand) -> Intrinsic:
        return self.intrinsic("cmat_to_array_qcom", array, src)
    def cmat_load_tensor(self, dst: Operand, memory: Operand, src: Operand, block_size: Operand, dims: Operand, strides: Operand, offsets: Operand, spans: Operand, clamp_value: Operand, view_dims: Operand, view_strides: Operand, clip: Operand, *, clamp_mode: str | None = None, view_has_dims: bool | None = None, permutation: int | None = None, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("cmat_load_tensor", dst, memory, src, block_size, dims, strides, offsets, spans, clamp_value, view_dims, view_strides, clip, clamp_mode=clamp_mode, view_has_dims=view_has_dims, permutation=permutation, access=access)
    def cmat_decode_tensor(self, dst: Operand, memory: Operand, src: Operand, block_size: Operand, dims: Operand, strides: Operand, offsets: Operand, spans: Operand, clamp_value: Operand, view_dims: Operand, view_strides: Operand, clip: Operand, function: Function, *, clamp_mode: str | None = None, view_has_dims: bool | None = None, permutation: int | None = None, access: Iterable[str] | None = None, block_type: Any | None = None) -> Intrinsic:
        return self.intrinsic("cmat_decode_tensor", dst, memory, src, block_size, dims, strides, offsets, spans, clamp_value, view_dims, view_strides, clip, function, clamp_mode=clamp_mode, view_has_dims=view_has_dims, permutation=permutation, access=access, block_type=block_type)
    def cmat_store_tensor(self, memory: Operand, src: Operand, block_size: Operand, dims: Operand, strides: Operand, offsets: Operand, spans: Operand, clamp_value: Operand, view_dims: Operand, view_strides: Operand, clip: Operand, *, clamp_mode: str | None = None, view_has_dims: bool | None = None, permutation: int | None = None, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("cmat_store_tensor", memory, src, block_size, dims, strides, offsets, spans, clamp_value, view_dims, view_strides, clip, clamp_mode=clamp_mode, view_has_dims=view_has_dims, permutation=permutation, access=access)
    def cvec_mul(self, dst: Operand, src: Operand, matrix: Operand, offset: Operand, stride: Operand, *, columns: int | None = None, weight_layout: str | None = None, transpose: bool | None = None, cmat_signed: Iterable[str] | None = None, input_as: str | None = None, matrix_as: str | None = None) -> Intrinsic:
        return self.intrinsic("cvec_mul", dst, src, matrix, offset, stride, columns=columns, weight_layout=weight_layout, transpose=transpose, cmat_signed=cmat_signed, input_as=input_as, matrix_as=matrix_as)
    def cvec_muladd(self, dst: Operand, src: Operand, matrix: Operand, offset: Operand, stride: Operand, bias: Operand, bias_offset: Operand, *, columns: int | None = None, weight_layout: str | None = None, transpose: bool | None = None, cmat_signed: Iterable[str] | None = None, input_as: str | None = None, matrix_as: str | None = None, bias_as: str | None = None) -> Intrinsic:
        return self.intrinsic("cvec_muladd", dst, src, matrix, offset, stride, bias, bias_offset, columns=columns, weight_layout=weight_layout, transpose=transpose, cmat_signed=cmat_signed, input_as=input_as, matrix_as=matrix_as, bias_as=bias_as)
    def cvec_outer_product_accumulate(self, a: Operand, b: Operand, matrix: Operand, offset: Operand, stride: Operand, *, weight_layout: str | None = None, matrix_as: str | None = None) -> Intrinsic:
        return self.intrinsic("cvec_outer_product_accumulate", a, b, matrix, offset, stride, weight_layout=weight_layout, matrix_as=matrix_as)
    def cvec_reduce_sum_accumulate(self, src: Operand, memory: Operand, offset: Operand) -> Intrinsic:
        return self.intrinsic("cvec_reduce_sum_accumulate", src, memory, offset)
    def trace_ray(self, accel: Operand, flags: Operand, cull_mask: Operand, sbt_offset: Operand, sbt_stride: Operand, miss_index: Operand, origin: Operand, tmin: Operand, direction: Operand, tmax: Operand, payload: Operand) -> Intrinsic:
        return self.intrinsic("trace_ray", accel, flags, cull_mask, sbt_offset, sbt_stride, miss_index, origin, tmin, direction, tmax, payload)
    def trace_ray_motion(self, accel: Operand, flags: Operand, cull_mask: Operand, sbt_offset: Operand, sbt_stride: Operand, miss_index: Operand, origin: Operand, tmin: Operand, direction: Operand, tmax: Operand, time: Operand, payload: Operand) -> Intrinsic:
        return self.intrinsic("trace_ray_motion", accel, flags, cull_mask, sbt_offset, sbt_stride, miss_index, origin, tmin, direction, tmax, time, payload)
    def execute_callable(self, sbt_index: Operand, payload: Operand) -> Intrinsic:
        return self.intrinsic("execute_callable", sbt_index, payload)
    def report_ray_intersection(self, t: Operand, kind: Operand) -> Intrinsic:
        return self.intrinsic("report_ray_intersection", t, kind)
    def ignore_ray_intersection(self) -> Intrinsic:
        return self.intrinsic("ignore_ray_intersection")
    def terminate_ray(self) -> Intrinsic:
        return self.intrinsic("terminate_ray")
    def load_shader_record_ptr(self) -> Intrinsic:
        return self.intrinsic("load_shader_record_ptr")
    def fetch_micro_triangle_position_nv(self, accel: Operand, instance: Operand, geometry: Operand, primitive: Operand, barycentric: Operand) -> Intrinsic:
        return self.intrinsic("fetch_micro_triangle_position_nv", accel, instance, geometry, primitive, barycentric)
    def fetch_micro_triangle_barycentric_nv(self, accel: Operand, instance: Operand, geometry: Operand, primitive: Operand, barycentric: Operand) -> Intrinsic:
        return self.intrinsic("fetch_micro_triangle_barycentric_nv", accel, instance, geometry, primitive, barycentric)
    def rq_initialize(self, query: Operand, accel: Operand, flags: Operand, cull_mask: Operand, origin: Operand, tmin: Operand, direction: Operand, tmax: Operand) -> Intrinsic:
        return self.intrinsic("rq_initialize", query, accel, flags, cull_mask, origin, tmin, direction, tmax)
    def rq_terminate(self, query: Operand) -> Intrinsic:
        return self.intrinsic("rq_terminate", query)
    def rq_confirm_intersection(self, query: Operand) -> Intrinsic:
        return self.intrinsic("rq_confirm_intersection", query)
    def rq_proceed(self, query: Operand) -> Intrinsic:
        return self.intrinsic("rq_proceed", query)
    def rq_generate_intersection(self, query: Operand, t: Operand) -> Intrinsic:
        return self.intrinsic("rq_generate_intersection", query, t)
    def rq_load(self, query: Operand, *, ray_query_value: str | None = None, committed: bool | None = None, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("rq_load", query, ray_query_value=ray_query_value, committed=committed, column=column, bit_size=bit_size, num_components=num_components)
    def hit_object_trace_ray(self, hit: Operand, accel: Operand, flags: Operand, cull_mask: Operand, sbt_offset: Operand, sbt_stride: Operand, miss_index: Operand, origin: Operand, tmin: Operand, direction: Operand, tmax: Operand, time: Operand, payload: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_trace_ray", hit, accel, flags, cull_mask, sbt_offset, sbt_stride, miss_index, origin, tmin, direction, tmax, time, payload)
    def hit_object_record_hit(self, hit: Operand, accel: Operand, instance: Operand, primitive: Operand, geometry: Operand, kind: Operand, sbt_offset: Operand, sbt_stride: Operand, origin: Operand, tmin: Operand, direction: Operand, tmax: Operand, time: Operand, attributes: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_record_hit", hit, accel, instance, primitive, geometry, kind, sbt_offset, sbt_stride, origin, tmin, direction, tmax, time, attributes)
    def hit_object_record_hit_with_index(self, hit: Operand, accel: Operand, instance: Operand, primitive: Operand, geometry: Operand, kind: Operand, sbt_index: Operand, origin: Operand, tmin: Operand, direction: Operand, tmax: Operand, time: Operand, attributes: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_record_hit_with_index", hit, accel, instance, primitive, geometry, kind, sbt_index, origin, tmin, direction, tmax, time, attributes)
    def hit_object_record_from_query(self, hit: Operand, query: Operand, sbt_index: Operand, attributes: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_record_from_query", hit, query, sbt_index, attributes)
    def hit_object_record_miss(self, hit: Operand, flags: Operand, miss_index: Operand, origin: Operand, tmin: Operand, direction: Operand, tmax: Operand, time: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_record_miss", hit, flags, miss_index, origin, tmin, direction, tmax, time)
    def hit_object_record_empty(self, hit: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_record_empty", hit)
    def hit_object_set_sbt_index(self, hit: Operand, sbt_index: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_set_sbt_index", hit, sbt_index)
    def hit_object_execute_shader(self, hit: Operand, payload: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_execute_shader", hit, payload)
    def hit_object_get_attributes(self, hit: Operand, attributes: Operand) -> Intrinsic:
        return self.intrinsic("hit_object_get_attributes", hit, attributes)
    def hit_object_load(self, hit: Operand, *, hit_object_value: str | None = None, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("hit_object_load", hit, hit_object_value=hit_object_value, column=column, bit_size=bit_size, num_components=num_components)
    def reorder_thread(self, hint: Operand, bits: Operand) -> Intrinsic:
        return self.intrinsic("reorder_thread", hint, bits)
    def reorder_thread_with_hit_object(self, hit: Operand, hint: Operand, bits: Operand) -> Intrinsic:
        return self.intrinsic("reorder_thread_with_hit_object", hit, hint, bits)
    def set_vertex_and_primitive_count(self, vertices: Operand, primitives: Operand, decomposed: Operand, *, stream_id: int | None = None) -> Intrinsic:
        return self.intrinsic("set_vertex_and_primitive_count", vertices, primitives, decomposed, stream_id=stream_id)
    def launch_mesh_workgroups(self, groups: Operand) -> Intrinsic:
        return self.intrinsic("launch_mesh_workgroups", groups)
    def launch_mesh_workgroups_with_payload_deref(self, groups: Operand, payload: Operand) -> Intrinsic:
        return self.intrinsic("launch_mesh_workgroups_with_payload_deref", groups, payload)
    def allocate_node_payloads(self, count: Operand, index: Operand, *, text: str | None = None, base: int | None = None, range: int | None = None, sparse: bool | None = None, memory_scope: str | None = None, max_payloads: int | None = None, dispatch_member: int | None = None, track_finish_writing: bool | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("allocate_node_payloads", count, index, text=text, base=base, range=range, sparse=sparse, memory_scope=memory_scope, max_payloads=max_payloads, dispatch_member=dispatch_member, track_finish_writing=track_finish_writing, bit_size=bit_size)
    def is_node_payload_valid(self, index: Operand, *, text: str | None = None, base: int | None = None, range: int | None = None, sparse: bool | None = None) -> Intrinsic:
        return self.intrinsic("is_node_payload_valid", index, text=text, base=base, range=range, sparse=sparse)
    def enqueue_node_payloads(self, payloads: Operand) -> Intrinsic:
        return self.intrinsic("enqueue_node_payloads", payloads)
    def node_payload_array_length(self, payloads: Operand) -> Intrinsic:
        return self.intrinsic("node_payload_array_length", payloads)
    def finalize_incoming_node_payload(self, payloads: Operand) -> Intrinsic:
        return self.intrinsic("finalize_incoming_node_payload", payloads)
    def image_heap_load(self, image: Operand, coord: Operand, sample: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_load", image, coord, sample, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def image_heap_sparse_load(self, image: Operand, coord: Operand, sample: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_sparse_load", image, coord, sample, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def image_heap_store(self, image: Operand, coord: Operand, sample: Operand, value: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, src_type: str | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_store", image, coord, sample, value, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, src_type=src_type)
    def image_heap_atomic(self, image: Operand, coord: Operand, sample: Operand, data: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_atomic", image, coord, sample, data, image_dim=image_dim, image_array=image_array, format=format, access=access, atomic_op=atomic_op)
    def image_heap_atomic_swap(self, image: Operand, coord: Operand, sample: Operand, compare: Operand, data: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, atomic_op: str | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_atomic_swap", image, coord, sample, compare, data, image_dim=image_dim, image_array=image_array, format=format, access=access, atomic_op=atomic_op)
    def image_heap_size(self, image: Operand, lod: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_size", image, lod, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size, num_components=num_components)
    def image_heap_samples(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_samples", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def image_heap_levels(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_levels", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def image_heap_format(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_format", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def image_heap_order(self, image: Operand, *, image_dim: str | None = None, image_array: bool | None = None, format: str | None = None, access: Iterable[str] | None = None, bit_size: int | None = None) -> Intrinsic:
        return self.intrinsic("image_heap_order", image, image_dim=image_dim, image_array=image_array, format=format, access=access, bit_size=bit_size)
    def load_buffer_ptr_deref(self, descriptor: Operand, *, access: Iterable[str] | None = None, desc_type: str | None = None) -> Intrinsic:
        return self.intrinsic("load_buffer_ptr_deref", descriptor, access=access, desc_type=desc_type)
    def abort(self, message: Operand) -> Intrinsic:
        return self.intrinsic("abort", message)
    def undefined_if(self, value: Operand, condition: Operand, *, text: str | None = None) -> Intrinsic:
        return self.intrinsic("undefined_if", value, condition, text=text)
    def arithmetic_fence(self, value: Operand) -> Intrinsic:
        return self.intrinsic("arithmetic_fence", value)
    def freeze(self, value: Operand) -> Intrinsic:
        return self.intrinsic("freeze", value)
    def load_tile_image(self, sample: Operand, *more: Operand, slot: str | None = None, dest_type: str | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_tile_image", sample, *more, slot=slot, dest_type=dest_type, bit_size=bit_size, num_components=num_components)
    def texture_footprint_nv(self, texture: Operand, sampler: Operand, coord: Operand, granularity: Operand, min_lod: Operand, *more: Operand, tex_op: str | None = None, coarse: bool | None = None, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("texture_footprint_nv", texture, sampler, coord, granularity, min_lod, *more, tex_op=tex_op, coarse=coarse, access=access)
    def partition(self, value: Operand) -> Intrinsic:
        return self.intrinsic("partition", value)
    def partition_float(self, value: Operand) -> Intrinsic:
        return self.intrinsic("partition_float", value)
    def partitioned_reduce(self, value: Operand, mask: Operand, *, reduction_op: str | None = None) -> Intrinsic:
        return self.intrinsic("partitioned_reduce", value, mask, reduction_op=reduction_op)
    def partitioned_inclusive_scan(self, value: Operand, mask: Operand, *, reduction_op: str | None = None) -> Intrinsic:
        return self.intrinsic("partitioned_inclusive_scan", value, mask, reduction_op=reduction_op)
    def partitioned_exclusive_scan(self, value: Operand, mask: Operand, *, reduction_op: str | None = None) -> Intrinsic:
        return self.intrinsic("partitioned_exclusive_scan", value, mask, reduction_op=reduction_op)
    def quad_swizzle_amd(self, value: Operand, *, swizzle_mask: int | None = None) -> Intrinsic:
        return self.intrinsic("quad_swizzle_amd", value, swizzle_mask=swizzle_mask)
    def masked_swizzle_amd(self, value: Operand, *, swizzle_mask: int | None = None) -> Intrinsic:
        return self.intrinsic("masked_swizzle_amd", value, swizzle_mask=swizzle_mask)
    def write_invocation_amd(self, value: Operand, written: Operand, index: Operand) -> Intrinsic:
        return self.intrinsic("write_invocation_amd", value, written, index)
    def mbcnt_amd(self, mask: Operand, addend: Operand) -> Intrinsic:
        return self.intrinsic("mbcnt_amd", mask, addend)
    def shuffle_up_intel(self, low: Operand, high: Operand, delta: Operand) -> Intrinsic:
        return self.intrinsic("shuffle_up_intel", low, high, delta)
    def shuffle_down_intel(self, low: Operand, high: Operand, delta: Operand) -> Intrinsic:
        return self.intrinsic("shuffle_down_intel", low, high, delta)
    def load_deref_block_intel(self, deref: Operand, *, access: Iterable[str] | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_deref_block_intel", deref, access=access, bit_size=bit_size, num_components=num_components)
    def store_deref_block_intel(self, deref: Operand, value: Operand, *, access: Iterable[str] | None = None) -> Intrinsic:
        return self.intrinsic("store_deref_block_intel", deref, value, access=access)
    def decl_reg(self, *, num_components: int | None = None, num_array_elems: int | None = None, bit_size: int | None = None, divergent: bool | None = None) -> Intrinsic:
        return self.intrinsic("decl_reg", num_components=num_components, num_array_elems=num_array_elems, bit_size=bit_size, divergent=divergent)
    def load_reg(self, register: Operand, *, base: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_reg", register, base=base, bit_size=bit_size, num_components=num_components)
    def store_reg(self, value: Operand, register: Operand, *, base: int | None = None, wrmask: int | None = None) -> Intrinsic:
        return self.intrinsic("store_reg", value, register, base=base, wrmask=wrmask)
    def load_subgroup_eq_mask(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_subgroup_eq_mask", bit_size=bit_size, num_components=num_components)
    def load_subgroup_ge_mask(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_subgroup_ge_mask", bit_size=bit_size, num_components=num_components)
    def load_subgroup_gt_mask(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_subgroup_gt_mask", bit_size=bit_size, num_components=num_components)
    def load_subgroup_le_mask(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_subgroup_le_mask", bit_size=bit_size, num_components=num_components)
    def load_subgroup_lt_mask(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_subgroup_lt_mask", bit_size=bit_size, num_components=num_components)
    def load_num_subgroups(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_num_subgroups", bit_size=bit_size, num_components=num_components)
    def load_subgroup_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_subgroup_id", bit_size=bit_size, num_components=num_components)
    def load_vertex_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_vertex_id", bit_size=bit_size, num_components=num_components)
    def load_instance_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_instance_id", bit_size=bit_size, num_components=num_components)
    def load_base_vertex(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_base_vertex", bit_size=bit_size, num_components=num_components)
    def load_first_vertex(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_first_vertex", bit_size=bit_size, num_components=num_components)
    def load_base_instance(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_base_instance", bit_size=bit_size, num_components=num_components)
    def load_draw_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_draw_id", bit_size=bit_size, num_components=num_components)
    def load_invocation_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_invocation_id", bit_size=bit_size, num_components=num_components)
    def load_frag_coord(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_frag_coord", bit_size=bit_size, num_components=num_components)
    def load_front_face(self) -> Intrinsic:
        return self.intrinsic("load_front_face")
    def load_sample_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_sample_id", bit_size=bit_size, num_components=num_components)
    def load_sample_pos(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_sample_pos", bit_size=bit_size, num_components=num_components)
    def load_sample_mask_in(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_sample_mask_in", bit_size=bit_size, num_components=num_components)
    def load_layer_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_layer_id", bit_size=bit_size, num_components=num_components)
    def load_helper_invocation(self) -> Intrinsic:
        return self.intrinsic("load_helper_invocation")
    def load_tess_coord(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_tess_coord", bit_size=bit_size, num_components=num_components)
    def load_patch_vertices_in(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_patch_vertices_in", bit_size=bit_size, num_components=num_components)
    def load_primitive_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_primitive_id", bit_size=bit_size, num_components=num_components)
    def load_local_invocation_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_local_invocation_id", bit_size=bit_size, num_components=num_components)
    def load_local_invocation_index(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_local_invocation_index", bit_size=bit_size, num_components=num_components)
    def load_global_invocation_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_global_invocation_id", bit_size=bit_size, num_components=num_components)
    def load_base_global_invocation_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_base_global_invocation_id", bit_size=bit_size, num_components=num_components)
    def load_global_invocation_index(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_global_invocation_index", bit_size=bit_size, num_components=num_components)
    def load_workgroup_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_workgroup_id", bit_size=bit_size, num_components=num_components)
    def load_num_workgroups(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_num_workgroups", bit_size=bit_size, num_components=num_components)
    def load_workgroup_size(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_workgroup_size", bit_size=bit_size, num_components=num_components)
    def load_global_size(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_global_size", bit_size=bit_size, num_components=num_components)
    def load_work_dim(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_work_dim", bit_size=bit_size, num_components=num_components)
    def load_device_index(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_device_index", bit_size=bit_size, num_components=num_components)
    def load_view_index(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_view_index", bit_size=bit_size, num_components=num_components)
    def load_barycentric_persp_pixel(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_persp_pixel", bit_size=bit_size, num_components=num_components)
    def load_barycentric_persp_sample(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_persp_sample", bit_size=bit_size, num_components=num_components)
    def load_barycentric_persp_centroid(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_persp_centroid", bit_size=bit_size, num_components=num_components)
    def load_barycentric_linear_pixel(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_linear_pixel", bit_size=bit_size, num_components=num_components)
    def load_barycentric_linear_centroid(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_linear_centroid", bit_size=bit_size, num_components=num_components)
    def load_barycentric_linear_sample(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_linear_sample", bit_size=bit_size, num_components=num_components)
    def load_barycentric_pull_model(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_pull_model", bit_size=bit_size, num_components=num_components)
    def load_barycentric_persp_coord(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_persp_coord", bit_size=bit_size, num_components=num_components)
    def load_barycentric_linear_coord(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_barycentric_linear_coord", bit_size=bit_size, num_components=num_components)
    def load_ray_launch_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_launch_id", bit_size=bit_size, num_components=num_components)
    def load_ray_launch_size(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_launch_size", bit_size=bit_size, num_components=num_components)
    def load_ray_world_origin(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_world_origin", bit_size=bit_size, num_components=num_components)
    def load_ray_world_direction(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_world_direction", bit_size=bit_size, num_components=num_components)
    def load_ray_object_origin(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_object_origin", bit_size=bit_size, num_components=num_components)
    def load_ray_object_direction(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_object_direction", bit_size=bit_size, num_components=num_components)
    def load_ray_t_min(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_t_min", bit_size=bit_size, num_components=num_components)
    def load_ray_t_max(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_t_max", bit_size=bit_size, num_components=num_components)
    def load_ray_object_to_world(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_object_to_world", column=column, bit_size=bit_size, num_components=num_components)
    def load_ray_world_to_object(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_world_to_object", column=column, bit_size=bit_size, num_components=num_components)
    def load_ray_hit_kind(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_hit_kind", bit_size=bit_size, num_components=num_components)
    def load_ray_flags(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_flags", bit_size=bit_size, num_components=num_components)
    def load_ray_geometry_index(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_geometry_index", bit_size=bit_size, num_components=num_components)
    def load_ray_instance_custom_index(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_instance_custom_index", bit_size=bit_size, num_components=num_components)
    def load_cull_mask(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_cull_mask", bit_size=bit_size, num_components=num_components)
    def load_ray_triangle_vertex_positions(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_triangle_vertex_positions", column=column, bit_size=bit_size, num_components=num_components)
    def load_mesh_view_count(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_mesh_view_count", bit_size=bit_size, num_components=num_components)
    def load_mesh_view_indices(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_mesh_view_indices", column=column, bit_size=bit_size, num_components=num_components)
    def load_frag_shading_rate(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_frag_shading_rate", bit_size=bit_size, num_components=num_components)
    def load_fully_covered(self) -> Intrinsic:
        return self.intrinsic("load_fully_covered")
    def load_frag_size(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_frag_size", bit_size=bit_size, num_components=num_components)
    def load_frag_invocation_count(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_frag_invocation_count", bit_size=bit_size, num_components=num_components)
    def load_shader_index(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_shader_index", bit_size=bit_size, num_components=num_components)
    def load_warps_per_sm_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_warps_per_sm_nv", bit_size=bit_size, num_components=num_components)
    def load_sm_count_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_sm_count_nv", bit_size=bit_size, num_components=num_components)
    def load_warp_id_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_warp_id_nv", bit_size=bit_size, num_components=num_components)
    def load_sm_id_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_sm_id_nv", bit_size=bit_size, num_components=num_components)
    def load_core_id(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_core_id", bit_size=bit_size, num_components=num_components)
    def load_core_count_arm(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_core_count_arm", bit_size=bit_size, num_components=num_components)
    def load_core_max_id_arm(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_core_max_id_arm", bit_size=bit_size, num_components=num_components)
    def load_warp_id_arm(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_warp_id_arm", bit_size=bit_size, num_components=num_components)
    def load_warp_max_id_arm(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_warp_max_id_arm", bit_size=bit_size, num_components=num_components)
    def load_ray_time_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_time_nv", bit_size=bit_size, num_components=num_components)
    def load_ray_cluster_id_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_cluster_id_nv", bit_size=bit_size, num_components=num_components)
    def load_ray_is_sphere_nv(self) -> Intrinsic:
        return self.intrinsic("load_ray_is_sphere_nv")
    def load_ray_sphere_position_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_sphere_position_nv", bit_size=bit_size, num_components=num_components)
    def load_ray_sphere_radius_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_sphere_radius_nv", bit_size=bit_size, num_components=num_components)
    def load_ray_is_lss_nv(self) -> Intrinsic:
        return self.intrinsic("load_ray_is_lss_nv")
    def load_ray_lss_positions_nv(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_lss_positions_nv", column=column, bit_size=bit_size, num_components=num_components)
    def load_ray_lss_radii_nv(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_lss_radii_nv", column=column, bit_size=bit_size, num_components=num_components)
    def load_ray_micro_triangle_positions_nv(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_micro_triangle_positions_nv", column=column, bit_size=bit_size, num_components=num_components)
    def load_ray_micro_triangle_barycentrics_nv(self, *, column: int | None = None, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_ray_micro_triangle_barycentrics_nv", column=column, bit_size=bit_size, num_components=num_components)
    def load_hit_kind_front_micro_triangle_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_hit_kind_front_micro_triangle_nv", bit_size=bit_size, num_components=num_components)
    def load_hit_kind_back_micro_triangle_nv(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_hit_kind_back_micro_triangle_nv", bit_size=bit_size, num_components=num_components)
    def load_remaining_recursion_levels(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_remaining_recursion_levels", bit_size=bit_size, num_components=num_components)
    def load_tile_offset_qcom(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_tile_offset_qcom", bit_size=bit_size, num_components=num_components)
    def load_tile_dimension_qcom(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_tile_dimension_qcom", bit_size=bit_size, num_components=num_components)
    def load_tile_apron_size_qcom(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_tile_apron_size_qcom", bit_size=bit_size, num_components=num_components)
    def load_point_coord(self, *, bit_size: int | None = None, num_components: int | None = None) -> Intrinsic:
        return self.intrinsic("load_point_coord", bit_size=bit_size, num_components=num_components)
