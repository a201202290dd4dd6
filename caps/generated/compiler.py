# Generated from nir/options.py by tools/generate_nir.py.
# fmt: off
"""The values that a profile's compiler options may have."""

ADDRESS_FORMATS = ('32bit_index_offset', '64bit_global', '64bit_bounded_global')
LOWERABLE = """
b2b1 b2b32 b2f16 b2f32 b2f64 b2i16 b2i32 b2i64 b2i8 b32csel ball_fequal16 ball_fequal2 ball_fequal3 ball_fequal4
ball_fequal5 ball_fequal8 ball_iequal16 ball_iequal2 ball_iequal3 ball_iequal4 ball_iequal5 ball_iequal8 bany_fnequal16
bany_fnequal2 bany_fnequal3 bany_fnequal4 bany_fnequal5 bany_fnequal8 bany_inequal16 bany_inequal2 bany_inequal3
bany_inequal4 bany_inequal5 bany_inequal8 bcsel bf2f bfdot16 bfdot2 bfdot2_bfadd bfdot2_fadd bfdot3 bfdot4 bfdot5 bfdot8
bffma bfmul bit_count bitfield_insert bitfield_reverse bitfield_select cube_amd e4m3fn2f e4m3fn_dot4_fadd
e4m3fn_e5m2_dot4_fadd e5m22f e5m2_dot4_fadd elementary extract_i16 extract_i8 extract_u16 extract_u8 f16dot2_fadd f2bf
f2bf_rd f2bf_rtz f2bf_ru f2e4m3fn f2e4m3fn_sat f2e4m3fn_satfn f2e5m2 f2e5m2_sat f2f16 f2f16_rd f2f16_rtne f2f16_rtz
f2f16_ru f2f32 f2f32_rd f2f32_rtne f2f32_rtz f2f32_ru f2f64 f2i16 f2i16_sat f2i32 f2i32_sat f2i64 f2i64_sat f2i8
f2i8_sat f2u16 f2u16_sat f2u32 f2u32_sat f2u64 f2u64_sat f2u8 f2u8_sat fabs facos facosh facospi fadd fasin fasinh
fasinpi fatan fatan2 fatan2pi fatanh fatanpi fcanonicalize fcbrt fceil fcopysign fcos fcosh fcospi fdim fdiv fdot fdot16
fdot2 fdot3 fdot4 fdot5 fdot8 fdph feq feq32 fequ fequ32 ferf ferfc fexp fexp10 fexp2 fexpm1 ffloor ffma ffma_weak
ffract fge fge32 fgeu fgeu32 fhypot filogb find_lsb fisfinite fisfinite32 fisnormal fisnormal32 flgamma flgamma_sign
flog flog10 flog1p flog2 flogb flrp flt flt32 fltu fltu32 fmad fmax fmin fmod fmul fneg fneo fneo32 fneu fneu32
fnextafter ford ford32 fpow fpown fpowr fquantize2f16 frcp frem fremainder fremquo_quo frexp_exp frexp_sig frootn
fround_away fround_even frsq fsat fsign fsin fsinh fsinpi fsqrt fsub fsum2 fsum3 fsum4 ftan ftanh ftanpi ftgamma ftrunc
funord funord32 i2f16 i2f16_rd i2f16_rtne i2f16_rtz i2f16_ru i2f32 i2f32_rd i2f32_rtne i2f32_rtz i2f32_ru i2f64 i2f64_rd
i2f64_rtne i2f64_rtz i2f64_ru i2i16 i2i32 i2i64 i2i8 iabs iadd iadd_sat iand ibitfield_extract idiv ieq ieq32 ifind_msb
ige ige32 ihadd ilt ilt32 imad imax imin imod imul imul24 imul24_relaxed imul_2x32_64 imul_32x16 imul_high ine ine32
ineg inot insert_u16 insert_u8 int64 ior irem irhadd ishl ishr isign isub isub_sat ixor ldexp mov pack_32_2x16
pack_32_2x16_split pack_32_4x8 pack_32_4x8_split pack_64_2x32 pack_64_2x32_split pack_64_4x16 pack_half_2x16
pack_half_2x16_rtz_split pack_half_2x16_split pack_snorm_2x16 pack_snorm_4x8 pack_unorm_2x16 pack_unorm_4x8
sdot_2x16_iadd sdot_2x16_iadd_sat sdot_4x8_iadd sdot_4x8_iadd_sat seq sge slt sne sudot_4x8_iadd sudot_4x8_iadd_sat
u2f16 u2f16_rd u2f16_rtne u2f16_rtz u2f16_ru u2f32 u2f32_rd u2f32_rtne u2f32_rtz u2f32_ru u2f64 u2f64_rd u2f64_rtne
u2f64_rtz u2f64_ru u2u16 u2u32 u2u64 u2u8 uabs_isub uabs_usub uadd_carry uadd_sat ubitfield_extract uclz udiv
udot_2x16_uadd udot_2x16_uadd_sat udot_4x8_uadd udot_4x8_uadd_sat ufind_msb uge uge32 uhadd ult ult32 umad24
umad24_relaxed umax umin umod umul24 umul24_relaxed umul_2x32_64 umul_32x16 umul_high unpack_32_2x16
unpack_32_2x16_split_x unpack_32_2x16_split_y unpack_32_4x8 unpack_64_2x32 unpack_64_2x32_split_x unpack_64_2x32_split_y
unpack_64_4x16 unpack_half_2x16 unpack_snorm_2x16 unpack_snorm_4x8 unpack_unorm_2x16 unpack_unorm_4x8 urhadd urol uror
ushr usub_borrow usub_sat vec16 vec2 vec3 vec4 vec5 vec8 vector_cmp
""".split()  # noqa: SIM905
