"""A slip in an argument is named, and never ignored."""

import numpy as np
import pytest

import hindsight
from hindsight import HAC, Callback, HierQ, InputError


@pytest.mark.parametrize("episodes", [10, 1e1, np.int64(10), np.float32(10)])
def test_a_count_may_be_any_whole_number(episodes):
    assert HierQ("four-rooms").evaluate(episodes).episodes == 10


@pytest.mark.parametrize("name", ["episodes", "seed"])
@pytest.mark.parametrize("value", [-1, 2.5, 10**30, np.nan, "10", None, True])
def test_evaluate_names_a_bad_count(name, value):
    with pytest.raises(InputError, match=f"{name} is .*; expected a whole number"):
        HierQ("four-rooms").evaluate(**{name: value})


@pytest.mark.parametrize("callbacks", [Callback(), [Callback], iter([Callback()]), None])
def test_callbacks_are_a_list_of_instances(callbacks):
    with pytest.raises(InputError, match="expected a list of instances"):
        HierQ("four-rooms").train(callbacks=callbacks)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"seeds": [0, 1]}, r"seeds is \[0, 1\]"),
        ({"threads": 0}, "threads is 0"),
        ({"vary": ["slip"]}, "expected a dict"),
        ({"levels": [1], "vary": {"levels": [2]}}, "levels is given both"),
        ({"executor": "dask"}, "executor is 'dask'"),
    ],
)
def test_compare_refuses_before_it_writes(given, message, tmp_path):
    with pytest.raises(InputError, match=message):
        hindsight.compare("four-rooms", out=tmp_path / "out", **given)
    assert not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("ignore:the arms have different targets")
def test_no_target_can_be_one_of_the_varied(tmp_path):
    vary = {"target_success": [None, 0.9]}
    rows = hindsight.compare("four-rooms", vary=vary, seeds=1, max_steps=2000, out=tmp_path)
    assert [row.solved for row in rows] == [0, 1]


@pytest.mark.filterwarnings("ignore:.*is out of date")
@pytest.mark.parametrize(
    ("name", "message"), [("Nowhere-v3", "import that first"), ("Pendulum-v0", "Pendulum-v1")]
)
def test_an_unknown_gymnasium_id_is_not_taken_for_a_task(name, message):
    with pytest.raises(InputError, match=message):
        HAC(name)


@pytest.mark.parametrize(
    ("name", "value"), [("goal", "up"), ("tolerance", "0,1"), ("goal_bounds", [(0, 1), 2])]
)
def test_what_is_not_numbers_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} .*expected an array of numbers"):
        HAC("Pendulum-v1", **{"goal": [0], "projection": [2], "tolerance": 0.1, name: value})
