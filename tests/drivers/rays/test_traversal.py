"""The rules of traversal, and what acceleration structures refuse. No shader runs here."""

import re

import numpy as np
import pytest

import drivers
from drivers import BottomLevel, Boxes, Instance, TopLevel, Triangles
from drivers.sim.rays import scene, tree

TRIANGLE = [[0, 0, 1], [1, 0, 1], [0, 1, 1]]


def candidates(top, origins, directions=(0, 0, 1), tmin=0, tmax=np.inf):
    rays = np.zeros(len(origins), scene.RAY)
    rays["origin"], rays["direction"], rays["tmin"], rays["tmax"], rays["cull_mask"] = (
        origins,
        directions,
        tmin,
        tmax,
        1,
    )
    with np.errstate(all="ignore"):
        return scene.Scene(top).candidates(rays, accepts_all=False)


def test_the_range_is_open_for_triangles_and_closed_for_boxes():
    limits = dict(tmin=[0, 1, 0, 0], tmax=[1, 2, 2, 0.5])
    origins = [[0.25, 0.25, 0]] * 4
    assert candidates(TopLevel(Triangles(TRIANGLE)), origins, **limits)[0].tolist() == [2]
    assert candidates(TopLevel(Boxes([0, 0, 1, 1, 1, 1])), origins, **limits)[0].tolist() == [0, 1, 2]


def test_a_ray_meets_a_box_that_it_starts_in_or_runs_along():
    rays, hits = candidates(
        TopLevel(Boxes([0, 0, 0, 1, 1, 1])), [[0.5, 0.5, 0.5], [0, 1, -2], [0, 1.01, -2]], (0, 0, 4)
    )
    assert (rays.tolist(), hits["t"].tolist()) == ([0, 1], [0, 0.5])


def test_a_shared_edge_or_vertex_is_hit_once():
    x, y = np.mgrid[:5, :5].reshape(2, -1)
    cells = (5 * x + y)[(x < 4) & (y < 4), None] + [0, 1, 5, 5, 1, 6]
    sheet = Triangles(np.column_stack([x, y, 1 + x / 4]), cells)
    origins = np.mgrid[0:4.1:0.5, 0:4.1:0.5, 0:1].reshape(3, -1).T
    assert candidates(TopLevel(sheet), origins)[0].tolist() == list(range(len(origins)))


def test_no_ray_leaves_a_closed_surface_through_a_seam():
    rng = np.random.default_rng(0)
    points = (np.vstack([np.eye(3), -np.eye(3)]) + rng.uniform(-0.2, 0.2, (6, 3))).astype(np.float32)
    faces = np.array([[x, y, z] for x in (0, 3) for y in (1, 4) for z in (2, 5)])
    ends, share = points[faces[rng.integers(8, size=5000)][:, :2]], rng.integers(0, 65, (5000, 1)) / 64
    rays, _ = candidates(
        TopLevel(Triangles(points, faces)), np.zeros((5000, 3)), ends[:, 0] * share + ends[:, 1] * (1 - share)
    )
    assert np.array_equal(rays, np.arange(5000))


def test_inactive_and_flat_triangles_keep_their_numbers_and_are_not_hit():
    corners = [np.add(TRIANGLE, [np.nan, 0, 0]), [[0, 0, 1], [1, 1, 1], [2, 2, 1]], TRIANGLE]
    nothing = Triangles(np.zeros((0, 3)))
    _, hits = candidates(TopLevel([nothing, BottomLevel([nothing, Triangles(corners)])]), [[0.25, 0.25, 0]])
    assert hits[["instance", "geometry", "primitive"]].tolist() == [(1, 1, 2)]
    assert not len(candidates(TopLevel([]), [[0, 0, 0]])[0])


@pytest.mark.parametrize("opaque", [False, True])
def test_the_tree_finds_what_trying_every_triangle_does(opaque, monkeypatch):
    monkeypatch.setattr(tree, "_PAIRS_AT_ONCE", 256)
    rng = np.random.default_rng(1)
    corners = (rng.uniform(-1, 1, (300, 1, 3)) + rng.uniform(-0.4, 0.4, (300, 3, 3))).astype(np.float32)
    origins, directions = rng.uniform(-1, 1, (2, 200, 3)).astype(np.float32)
    sides = np.broadcast_arrays(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], -directions[:, None])
    u, v, t = np.linalg.solve(np.stack(sides, -1), (origins[:, None] - corners[:, 0])[..., None])[..., 0].transpose(
        2, 0, 1
    )
    t = np.where((u > 0) & (v > 0) & (u + v < 1) & (t > 0), t, np.inf)
    expected = [(ray, n) for ray in range(200) for n in t[ray].argsort()[: 1 if opaque else None] if t[ray, n] < np.inf]
    rays, hits = candidates(TopLevel(Triangles(corners, opaque=opaque)), origins, directions)
    assert list(zip(rays, hits["primitive"], strict=True)) == expected
    np.testing.assert_allclose(hits["barycentrics"].T, [each[rays, hits["primitive"]] for each in (u, v)], atol=1e-3)


def test_too_many_candidates_are_refused(monkeypatch):
    monkeypatch.setattr(scene, "MAX_CANDIDATES", 10)
    with pytest.raises(drivers.ExecutionError, match="more than 10 boxes and triangles"):
        candidates(TopLevel(Triangles([TRIANGLE] * 11)), [[0.25, 0.25, 0]])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Triangles(np.zeros((3, 4))), "shape (3, 4), expected rows of x, y and z"),
        (lambda: Triangles(np.zeros((4, 3))), "4 corners make no whole number of triangles"),
        (lambda: Triangles(TRIANGLE, [0, 1, 3]), "integers from 0 to 2"),
        (lambda: Triangles("teapot.obj"), "expected an array of numbers"),
        (lambda: Boxes([0, 0, 0, 1e39, 1, 1]), "infinite"),
        (lambda: Boxes([0, 2, 0, 1, 1, 1]), "box 0 has a least coordinate above"),
        (lambda: BottomLevel([Triangles(TRIANGLE), Boxes(np.zeros(6))]), "given Boxes and Triangles"),
        (lambda: TopLevel(np.float32(TRIANGLE)), "either Triangles or Boxes"),
        (lambda: Instance(Triangles(TRIANGLE), np.zeros((3, 4))), "no inverse"),
        (lambda: Instance(Triangles(TRIANGLE), np.eye(4) + np.eye(4, k=-3)), "the last column translates"),
        (lambda: Instance(Triangles(TRIANGLE), mask=256), "mask is 256"),
    ],
)
def test_wrong_structures(make, message):
    with pytest.raises(drivers.UsageError, match=re.escape(message)):
        make()
