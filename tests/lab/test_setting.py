"""The laboratory takes a setting from strangers, so it refuses all that lies outside its dials."""

import pytest

from companion.lab import setting, solve


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"rounds": 10**6}, "rounds must be a whole number from 2 to 200"),
        ({"producers": 2.5}, "producers must be a whole number"),
        ({"rate": float("nan")}, "rate must be a number"),
        ({"rate": "1)\nimport os"}, "rate must be a number"),
        ({"falling": True}, "falling must be a whole number"),
        ({"tastes": [0] * 7}, "a list of 1 to 6"),
        ({"tastes": []}, "a list of 1 to 6"),
        ({"tastes": [[0]]}, "tastes must be a number"),
        ({"tastes": [0, 90], "weights": [1]}, "as many weights as tastes"),
        ({"amateurs": 2}, "fewer amateurs than producers"),
        ({"places": 3}, "no more places than producers"),
        ({"threshold": 0.3, "memory": 0.5}, "memory 1 and one place"),
        ({"threshold": 0.3, "places": 2}, "memory 1 and one place"),
        ({"speed": 1}, "no dial 'speed'"),
    ],
)
def test_a_bad_setting_is_refused(given, complaint):
    with pytest.raises(ValueError, match=complaint):
        solve({"setting": given})


def test_a_second_platform_is_like_the_first_except_where_the_link_says():
    first, second = setting.from_link({"tastes": "10,80", "rate": "3", "b.memory": "0.5"})
    assert (first["tastes"], first["weights"], first["rate"], first["memory"]) == ([10, 80], [1, 1], 3, 1)
    assert second == first | {"memory": 0.5}


@pytest.mark.parametrize(
    ("texts", "complaint"), [({"rate": "fast"}, "rate must be a number"), ({"b.producers": "3"}, "no dial 'producers'")]
)
def test_a_bad_link_is_refused(texts, complaint):
    with pytest.raises(ValueError, match=complaint):
        setting.from_link(texts)
