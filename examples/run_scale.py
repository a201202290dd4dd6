"""Run scale.spvasm on the simulated driver."""

from pathlib import Path

import numpy as np

import drivers
import vtn

words = vtn.read_module(Path(__file__).with_name("scale.spvasm"))
data = np.arange(-2, 62, dtype=np.float32)
drivers.Simulator("vulkan-1.3").compile(words, spec_constants={0: 10.0}).dispatch(1, {0: data})
print(data[:6])
