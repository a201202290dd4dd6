"""The hash table of the writer, beside a dict."""

import random

from vtn.emit.core.numbers import NumberMap


def test_it_holds_what_a_dict_does_as_it_grows_and_as_scopes_end():
    rng, table, expected, scopes = random.Random(1), NumberMap(), {}, []
    keys = [sign * (number << shift) for sign in (1, -1) for number in range(200) for shift in (0, 16, 48)]
    for _ in range(5000):
        key, chance = rng.choice(keys), rng.random()
        assert table.get(key) == expected.get(key, 0)
        if chance < 0.02:
            scopes.append((table.mark(), expected.copy()))
        elif chance < 0.035 and scopes:
            mark, expected = scopes.pop()
            table.drop_since(mark)
        elif key not in expected:
            expected[key] = table.add(key, rng.randrange(1, 1 << 40))
    assert len(expected) > 300
