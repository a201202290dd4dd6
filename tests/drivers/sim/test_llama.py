"""llama.cpp's matrix multiplies, from the corpus that ../shared/tools/corpus.py makes."""

import os
from pathlib import Path

import numpy as np
import pytest

from drivers import Simulator

LLAMA = Path(os.environ.get("SPIRV_CORPUS", Path.home() / ".cache/spirv-corpus")) / "llama"
M, N, K = 80, 72, 96  # no multiple of a tile, so the edges are clipped
TILE = 64

# Specialisation constants by SpecId: the workgroup's size, its tile, then how subgroups and invocations divide that.
FORMS = {
    "": [128, TILE, TILE, 16, 32, 32, 2, 4, 2, 1, 32],
    "_cm1": [128, TILE, TILE, 16, 32, 32, 2, 16, 16, 16, 32],
    "_cm2": [128, TILE, TILE, 32, 0],
}


def multiply(name, form, a, b, **options):
    """`b` times the transpose of `a`."""
    path = LLAMA / f"{name}{form}.spv"
    if not path.exists():
        pytest.skip("the llama corpus is not made")
    kernel = Simulator(subgroup_size=32, **options).compile(
        path.read_bytes(), spec_constants=dict(enumerate(FORMS[form]))
    )
    result = np.full((N, M), np.nan, np.float32)
    sizes, strides, batch_strides, one_batch = [M, N, K], [K, K, M], [M * K, N * K, M * N], [0, 1, K, 1, 1, 1, 1]
    constants = np.array([*sizes, *strides, *batch_strides, *one_batch, N], np.uint32)
    kernel.dispatch((-(-M // TILE), -(-N // TILE)), {0: a, 1: b, 2: result}, push_constants=constants)
    return result


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_f16_multiply_gives_numpys_answer(form, optimize):
    random = np.random.default_rng(1)
    a, b = (random.uniform(-1, 1, (rows, K)).astype(np.float16) for rows in (M, N))
    result = multiply("matmul_f16", form, a, b, optimize=optimize)
    np.testing.assert_allclose(result, b.astype(np.float64) @ a.astype(np.float64).T, atol=1e-4)


def test_quantised_blocks_are_decoded_by_a_function():
    random = np.random.default_rng(2)
    blocks = np.zeros((M, K // 32), [("scale", np.float16), ("weights", np.int8, 32)])
    blocks["scale"] = 2.0 ** random.integers(-8, -4, blocks.shape)
    blocks["weights"] = random.integers(-127, 128, blocks["weights"].shape)
    b = random.uniform(-1, 1, (N, K)).astype(np.float16)
    a = (blocks["scale"].astype(np.float64)[..., None] * blocks["weights"]).reshape(M, K)
    result = multiply("matmul_q8_0_f16", "_cm2", blocks.view(np.uint8), b)
    np.testing.assert_allclose(result, b.astype(np.float64) @ a.T, atol=1e-3)
