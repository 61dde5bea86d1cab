import random
import time

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.data.column import Column
from linreg_core.model.arithmetic import FUNCTION_NAMES, NEGATE, columns_in, evaluated, readable, step, typed
from linreg_core.model.parsing import parse
from linreg_core.model.transform import Transform, slope_of

COLUMNS = {"a": np.array([0.7, 1.3]), "b": np.array([2.0, 0.4]), "c `d`": np.array([1.1, 3.0])}
NAMES = [*COLUMNS, "a-b", "engine size", "log"]


def random_tree(choose, depth):
    if depth == 0:
        return choose.choice([*COLUMNS, *COLUMNS, 2.0, 0.5])
    name = choose.choice([*"+-*/^", NEGATE, choose.choice(FUNCTION_NAMES)])
    operands = [random_tree(choose, choose.randrange(depth)) for _ in range(1 + (name in "+-*/^"))]
    return step(name, *operands) if any(map(columns_in, operands)) else "a"


def test_written_trees_parse_back_and_mean_what_they_do_in_python():
    choose, scope = random.Random(0), {name: getattr(np, name) for name in FUNCTION_NAMES}
    for _ in range(400):
        tree = random_tree(choose, 4)
        text = typed(tree)
        assert parse(text, COLUMNS) == tree
        code = text.replace("`c ``d```", "c").replace("^", "**")
        with np.errstate(all="ignore"):
            expected = eval(code, scope | COLUMNS | {"c": COLUMNS["c `d`"]})
        np.testing.assert_allclose(evaluated(tree, COLUMNS), expected, rtol=1e-9, err_msg=text)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("a-b", "a-b"),
        ("a - b", "a − b"),
        ("-a^2", "−a²"),
        ("a^-1", "a^(−1)"),
        ("a^b^2", "a^(b²)"),
        ("a**2 × b", "a²·b"),
        ("1/(a + 273.15)", "1/(a + 273.15)"),
        ("log(log)*`engine size`", "log(log)·engine size"),
    ],
)
def test_an_exact_name_comes_first_and_signs_bind_as_in_a_book(text, read):
    assert readable(parse(text, NAMES)) == read


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("log(a", "character 4. This bracket is never closed"),
        ("a*", "at its end. A column, a number or a bracket"),
        ("a + b)", "character 6. This bracket was never opened"),
        ("2*a b", "character 5. A sign such as"),
        ("ln(a)", 'character 1. There is no function "ln"'),
        ("b*A", 'character 3. The table has no column "A". It has "a"'),
        ("log(engine size)", "character 5. Put the name between backticks: `engine size`"),
        ("a*1,5", "character 4. Write decimals with a point"),
        ("`a", "character 1. This backtick is never closed"),
        ("a/0", "character 2. It divides by 0"),
        ("a*1e999", "character 3. This has no finite value"),
        ("2*3", "uses no column"),
        ("print(a)", 'no function "print"'),
        ("(" * 10**6 + "a", "The limit is 100"),
        ("a+" * 10**6 + "a", "The limit is 100"),
    ],
    ids=lambda text: text[:16],
)
def test_a_mistake_is_named_with_its_place(text, said):
    began = time.process_time()
    with pytest.raises(lr.InputError) as refusal:
        parse(text, NAMES)
    assert said in str(refusal.value) and len(str(refusal.value)) < 300 and time.process_time() - began < 5


UNDONE = ["log(y)", "log10(y + 3)", "sqrt(y)", "1/y", "y^2", "y^-2", "y^3", "exp(-y)", "2^y", "5 - 3/(y - 9)"]


@pytest.mark.parametrize("text", UNDONE)
def test_a_function_of_one_column_is_undone_and_has_its_slope(text):
    tree, y = parse(text, ["y"]), np.linspace(0.5, 4, 9)
    transform = Transform(tree, Column("y", "number", 0.5, 4))
    assert transform.is_invertible
    np.testing.assert_allclose(transform.undo(transform.apply(y)), y)
    slope = (transform.apply(y + 1e-6) - transform.apply(y - 1e-6)) / 2e-6
    derived = evaluated(parse(typed(slope_of(tree)), ["y"]), {"y": y})
    np.testing.assert_allclose(np.abs(derived), np.abs(slope), rtol=1e-6)


@pytest.mark.parametrize("text", ["y^2", "1/y", "abs(y)", "sin(y)", "y*y", "y/x"])
def test_a_function_that_has_two_ways_back_is_not_undone(text):
    assert not Transform(parse(text, "xy"), Column("y", "number", -1, 3)).is_invertible


def test_a_value_that_the_function_never_takes_goes_to_the_end_of_its_domain():
    root, reciprocal = (
        Transform(parse(text, "y"), Column("y", "number", 1, 9)) for text in ("sqrt(y)", "1/y")
    )
    values = np.array([-1.0, 2.0])
    assert list(root.undo(values)) == [0, 4] and list(reciprocal.undo(values)) == [np.inf, 0.5]
    assert list(root.takes(values)) == list(reciprocal.takes(values)) == [False, True]
