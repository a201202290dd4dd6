"""Kernels: arguments, and pointers that are byte addresses."""

from pathlib import Path

import numpy as np
import pytest

import drivers
import nir
import vtn

TEMPLATE = """
shader: MESA_SHADER_KERNEL
workgroup_size: 0, 0, 0 (variable)
ptr_size: {bits}
decl_var system {vector} id (SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
decl_var system {vector} local_id (SYSTEM_VALUE_LOCAL_INVOCATION_ID)
decl_var uniform {pointer} out (location=0)
{declarations}
impl main {{
    {locals}
    %ids_at = deref_var &id
    %ids = @load_deref (%ids_at)
    %id = mov %ids.x
    %out_at = deref_var &out
    %out = @load_deref (%out_at)
    %items = deref_cast (uint *)%out (global uint) (ptr_stride=4)
    %item = deref_ptr_as_array &%items[%id]
    {body}
    @store_deref (%item, %result)
}}
"""


@pytest.fixture(params=[32, 64])
def kernel(request):
    sizes = {"bits": request.param, "pointer": "uint" if request.param == 32 else "uint64_t"}
    sizes["vector"] = "uvec3" if request.param == 32 else "u64vec3"

    def build(body, declarations="", locals="", **options):
        parts = {"body": body, "declarations": declarations, "locals": locals}
        text = TEMPLATE.format(**sizes, **{name: part.format(**sizes) for name, part in parts.items()})
        return drivers.Simulator(**options).load(nir.parse(text))

    return build


def test_values_and_the_global_offset(kernel):
    made = kernel(
        """%scale_at = deref_var &scale
        %scale = @load_deref (%scale_at)
        %shift_at = deref_var &shift
        %shift = @load_deref (%shift_at)
        %x = u2f32 %id
        %y = i2f32 %shift
        %result = ffma %x, %scale.y, %y""",
        "decl_var uniform vec3 scale (location=1)\ndecl_var uniform int8_t shift (location=2)",
    )
    out = np.zeros(5, np.float32)
    made.launch(3, out, (0, 0.5, 0), -2, global_offset=2)
    assert out.tolist() == [0, 0, -1, -0.5, 0]
    made.launch(2, out, np.float32([0, 3, 0, 0]), np.int8(1))
    assert out.tolist() == [1, 4, -1, -0.5, 0]
    for arguments, message in [
        ((out,), "takes 3 arguments, but 1 are given"),
        ((out, 1.0, 0), "argument 1 is 1.0, but the kernel takes a vec3"),
        ((out, (0, 0, 0), 300), "does not fit"),
        ((out, (0, 0, 0), np.int32(1)), "argument 2 has 4 bytes"),
    ]:
        with pytest.raises(drivers.UsageError, match=message):
            made.launch(1, *arguments)
    with pytest.raises(drivers.UsageError, match="not a multiple"):
        made.launch(3, out, (0, 0, 0), 0, local_size=2)
    with pytest.raises(drivers.ExecutionError, match=r"bytes 20 to 23 of argument 0, which has 20, by invocation \(5,"):
        made.launch(6, out, (0, 0, 0), 0)
    with pytest.raises(drivers.ExecutionError, match="null pointer"):
        made.launch(1, None, (0, 0, 0), 0)


def test_a_generic_pointer_leads_each_lane_to_its_own_memory(kernel):
    made = kernel(
        """{bits} %own = deref_var &own
        {bits} %table = deref_var &table
        {bits} %1 = load_const (1)
        {bits} %2 = load_const (2)
        %is_own = ult %id, %1
        %is_table = ult %id, %2
        %far = bcsel %is_table, %table, %item
        %chosen = bcsel %is_own, %own, %far
        %odd = iadd %chosen, %1
        %half = deref_cast (uint16_t *)%odd (generic uint16_t)
        %narrow = @load_deref (%half)
        %result = u2u32 %narrow""",
        "decl_var constant uint table = {{ 0x55667788 }}",
        "decl_var uint own = {{ 0x11223344 }}",
    )
    out = np.uint32([0, 0, 0xAABBCCDD])
    made.launch(3, out)
    assert out.tolist() == [0x2233, 0x6677, 0xBBCC]


def test_local_memory_is_each_workgroups_own(kernel):
    made = kernel(
        """%tile_at = deref_var &tile
        %tile = @load_deref (%tile_at)
        %cells = deref_cast (uint *)%tile (shared uint) (ptr_stride=4)
        %locals_at = deref_var &local_id
        %locals = @load_deref (%locals_at)
        %local = mov %locals.x
        {bits} %1 = load_const (1)
        %other = ixor %local, %1
        %mine = deref_ptr_as_array &%cells[%local]
        %theirs = deref_ptr_as_array &%cells[%other]
        {bits} %4 = load_const (4)
        @memcpy_deref (%mine, %item, %4)
        @barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL, mem_modes=shared)
        %result = @load_deref (%theirs)""",
        "decl_var uniform {pointer} tile (location=1)",
        check=True,
    )
    out = np.arange(6, dtype=np.uint32)
    made.launch(6, out, drivers.LocalMemory(8), local_size=2)
    assert out.tolist() == [1, 0, 3, 2, 5, 4]
    with pytest.raises(drivers.ExecutionError, match="bytes 4 to 7 of argument 1, which has 4"):
        made.launch(6, out, drivers.LocalMemory(4), local_size=2)


def test_program_scope_variables_outlast_a_launch(kernel):
    body = "{bits} %at = deref_var &counter\n%1 = load_const (1)\n%result = @deref_atomic (%at, %1) (atomic_op=iadd)"
    made, out = kernel(body, "decl_var global uint counter = {{ 10 }}"), np.zeros(2, np.uint32)
    made.launch(2, out)
    made.dispatch(2, {0: out})
    assert out.tolist() == [12, 13]


def test_printf_reads_strings_through_pointers(kernel):
    messages = []
    body = '{bits} %text = deref_var &text\n%result = @printf (%text, %ids) (text="[%4s] %v3u\\n")'
    made = kernel(
        body, "decl_var constant uint8_t[3] text = {{ {{ 104 }}, {{ 105 }}, {{ 0 }} }}", printf=messages.append
    )
    made.launch(2, np.zeros(2, np.uint32))
    assert messages == ["[  hi] 0,0,0\n", "[  hi] 1,0,0\n"]


@pytest.mark.parametrize("options", [{}, {"check": True}, {"optimize": True}], ids=str)
def test_structs_by_value_images_and_literal_samplers(options):
    module = vtn.assemble((Path(__file__).parent / "shaders/kernel.spvasm").read_text())
    out, image = np.zeros(3, np.uint32), drivers.Image.of(np.uint32([[[5000, 0], [6000, 0]]]))
    struct = np.uint32([7, 0, 0, 0, 10, 20, 30, 0])
    drivers.Simulator(**options).compile(module).launch(3, out, struct, image)
    assert out.tolist() == [17 + 17 + 5200, 10 + 27 + 6200, 10 + 37 + 200]
