name: toy
description: A scalar machine with 32-bit integers, flat memory and a short list of opcodes
extends: all
limits: {subgroup_size: 16}
options:
  dont_inline: []
  scalar: true
  lower: [int64, fsub, ffma, fdiv, fsqrt, flrp, fmod, frem, fpow, fsat, fsign, elementary, isub, iabs, isign, imod, irem,
          uadd_carry, usub_borrow, bitfield_insert, ibitfield_extract, ubitfield_extract, find_lsb, ifind_msb]
  max_unroll_iterations: 8
  min_ssbo_alignment: 4
  ubo_addr_format: 64bit_global
