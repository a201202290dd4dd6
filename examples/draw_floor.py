"""Draw a tiled floor on the simulator, and save it as floor.png."""

from pathlib import Path

import numpy as np

import drivers

here = Path(__file__).parent
pipeline = drivers.Simulator("vulkan-1.3").compile_graphics(here / "floor.vert", here / "floor.frag")

squares = np.indices((64, 64)) // 32
colors = np.uint8([[230, 120, 40, 255], [250, 240, 220, 255]])
tiles = drivers.Image.of(colors[squares[0] ^ squares[1]]).with_mips()
smooth = drivers.Sampler(min_filter="linear", mipmap_mode="linear")

target = drivers.Image("R8G8B8A8_UNORM", 320, 200)
target.write([0.6, 0.75, 0.9, 1])
ground = np.float32([[-50, 0.5], [50, 0.5], [-50, 50], [50, 50]])
strip = drivers.State(topology="triangle_strip")
pipeline.draw(target, {"ground": ground}, {"tiles": (tiles, smooth)}, push_constants={"height": 2.5}, state=strip)
target.save_png("floor.png")
