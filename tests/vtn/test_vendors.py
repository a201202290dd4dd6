"""What `register_extension` refuses. tests/drivers/test_user_passes.py runs docs/extending.md, which registers one."""

import pytest

import vtn


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("SPV_KHR_ray_query", {}, "known already"),
        ("SPV_TOY_a", {"feature": "Float64"}, "known already"),
        ("SPV TOY", {}, "is no name"),
        ("SPV_TOY_a", {"capabilities": {"ToyTOY": 4472}}, "is taken"),
        ("SPV_TOY_a", {"decorations": {"Flat": 60000}}, "is taken"),
        ("SPV_TOY_a", {"decorations": {"A": 60000, "B": 60000}}, "is taken"),
        ("SPV_TOY_a", {"execution_modes": {"A": 1 << 20}}, "needs a number"),
        ("SPV_TOY_a", {"execution_modes": {"A": vtn.Enumerant(60000, stages=("pixie",))}}, "pixie"),
    ],
)
def test_a_refused_extension_leaves_nothing_behind(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        vtn.register_extension(name, **{"feature": "toy", **arguments})
    with pytest.raises(vtn.ProfileError):
        vtn.load_caps({"features": ["toy"]})
