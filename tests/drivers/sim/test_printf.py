import ctypes

import numpy as np
import pytest

import drivers
from drivers.sim.printf import format_message


def by_c(text, value):
    out = ctypes.create_string_buffer(512)
    ctypes.CDLL(None).snprintf(out, ctypes.c_size_t(512), text.encode(), value)
    return out.value.decode()


@pytest.mark.parametrize("flags", ["", "+", " ", "#", "012", "-12", ".0", "#.0", "9.3", "+015.2"])
def test_conversions_agree_with_the_c_library(flags):
    for kind in ["d", "i", "o", "u", "x", "X", "hhd", "hu"]:
        for number in (0, 7, 200, -5, 2**31 - 1):
            text, bits = f"<%{flags}{kind}>", np.int32([number]).view(np.uint32)
            assert format_message(text, [bits], str, ",") == by_c(text, ctypes.c_int(number))
    for kind in "fFeEgGaA":
        for number in (0.0, -0.0, 1.0, 0.1, -1234.5678, 1.999, 1e-20, 1e20, np.inf, np.nan):
            text, bits = f"<%{flags}{kind}>", np.float64([number]).view(np.uint64)
            assert format_message(text, [bits], str, ",") == by_c(text, ctypes.c_double(number))


def test_debug_printf_speaks_once_for_each_active_invocation(glsl):
    source = """#extension GL_EXT_debug_printf : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = 4) in;
    void main() {
        uint i = gl_LocalInvocationIndex;
        if (i % 2 == 1) debugPrintfEXT("%u%%: (%1.1v2f) %lu %d", i, vec2(i, 0.5), 1ul << 40, -int(i));
    }"""
    messages = []
    drivers.Simulator(printf=messages.append).compile(glsl(source)).dispatch()
    assert messages == ["1%: (1.0, 0.5) 1099511627776 -1", "3%: (3.0, 0.5) 1099511627776 -3"]
