from pathlib import Path

import numpy as np


def test_low_bodies_bounce(simulator):
    kernel = simulator.compile(Path(__file__).with_name("move.comp"), spec_constants={"GRAVITY": 4.0})
    bodies = np.zeros(100, kernel.dtype("Body"))
    bodies["position"][:, 1] = np.arange(100) / 4
    bodies["bounce"] = 0.5

    kernel.dispatch(2, {"Bodies": bodies, "clock": {"step": 0.5}}, push_constants={"count": 100})

    assert bodies["hits"].nonzero()[0].tolist() == [0, 1, 2, 3]
    assert bodies["velocity"][3:5, 1].tolist() == [1, -2]
