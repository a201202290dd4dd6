"""llama.cpp's matrix multiplies, from the corpus that ../shared/tools/corpus.py makes."""

import os
from pathlib import Path

import numpy as np
import pytest

from drivers import Simulator

LLAMA = Path(os.environ.get("SPIRV_CORPUS", Path.home() / ".cache/spirv-corpus")) / "llama"
M, N, K = 80, 72, 96  # no multiple of a tile, so the edges are clipped
TILE = 64

# Most of these modules have no names, so their specialisation constants go by SpecId: the workgroup's size, its tile,
# and then how subgroups and invocations divide that.
TILING = {0: 128, 1: TILE, 2: TILE}
FORMS = {
    "": {**TILING, 4: 32, 5: 32, 6: 2, 7: 4, 8: 2, 10: 32},
    "_cm1": {**TILING, "WM": 32, "WN": 32, "WMITER": 2, "TM": 16, "TN": 16, "TK": 16, "WARP": 32},
    "_cm2": {**TILING, 3: 32, 4: False},
}
# In the shaders' order. Only the last form has padded_N.
PARAMETERS = dict(M=M, N=N, K=K, stride_a=K, stride_b=K, stride_d=M)
PARAMETERS |= dict(batch_stride_a=M * K, batch_stride_b=N * K, batch_stride_d=M * N, base_work_group_z=0, num_batches=1)
PARAMETERS |= dict(k_split=K, ne02=1, ne12=1, broadcast2=1, broadcast3=1, padded_N=N)


def compiled(name, form, **options):
    path = LLAMA / f"{name}{form}.spv"
    if not path.exists():
        pytest.skip("the llama corpus is not made")
    return Simulator(subgroup_size=32, **options).compile(path, spec_constants=FORMS[form])


def multiply(kernel, a, b):
    """`b` times the transpose of `a`."""
    result = np.full((N, M), np.nan, np.float32)
    constants = dict(zip(kernel.dtype("push_constants").names, PARAMETERS.values(), strict=False))
    kernel.dispatch((-(-M // TILE), -(-N // TILE)), {0: a, 1: b, 2: result}, push_constants=constants)
    return result


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_f16_multiply_gives_numpys_answer(form, optimize):
    random = np.random.default_rng(1)
    a, b = (random.uniform(-1, 1, (rows, K)).astype(np.float16) for rows in (M, N))
    result = multiply(compiled("matmul_f16", form, optimize=optimize), a, b)
    np.testing.assert_allclose(result, b.astype(np.float64) @ a.astype(np.float64).T, atol=1e-4)


def test_quantised_blocks_are_decoded_by_a_function():
    random = np.random.default_rng(2)
    kernel = compiled("matmul_q8_0_f16", "_cm2")
    blocks = np.zeros((M, K // 32), kernel.dtype(0))
    scales, weights = (blocks[name] for name in blocks.dtype.names)
    scales[:] = 2.0 ** random.integers(-8, -4, scales.shape)
    weights[:] = random.integers(-127, 128, weights.shape)
    b = random.uniform(-1, 1, (N, K)).astype(np.float16)
    a = (scales.astype(np.float64)[..., None] * weights).reshape(M, K)
    result = multiply(kernel, blocks, b)
    np.testing.assert_allclose(result, b.astype(np.float64) @ a.T, atol=1e-3)
