"""The one-click changes to a model: a column's log, root, reciprocal or power, and the product of two."""

from dataclasses import replace
from functools import partial, reduce

from linreg_core.experiment.selection import Names, Selection, tree_of
from linreg_core.model.arithmetic import Step, Tree, columns_in, step, substituted, typed
from linreg_core.model.features import factors_of

SUBJECT = ""  # stands for the column in a shape
SHAPES: dict[str, Tree] = {
    "As it is": SUBJECT,
    "log": step("log", SUBJECT),
    "√": step("sqrt", SUBJECT),
    "1/x": step("/", 1.0, SUBJECT),
    "x²": step("^", SUBJECT, 2.0),
    "x³": step("^", SUBJECT, 3.0),
}


def shaped(subject: Tree, shape: str) -> Tree:
    return substituted(SHAPES[shape], {SUBJECT: subject})


def unshaped(tree: Tree) -> tuple[Tree, str]:
    """Such as x and "log" for log(x)."""
    for subject in tree.operands if isinstance(tree, Step) else ():
        for shape in SHAPES:
            if columns_in(subject) and shaped(subject, shape) == tree:
                return subject, shape
    return tree, next(iter(SHAPES))


def feature_shapes(selection: Selection, names: Names) -> dict[Tree, str]:
    """What the features are made of, each with its shape: that of its first use, if it has several."""
    shapes: dict[Tree, str] = {}
    for text in selection.features:
        for factor in filter(columns_in, factors_of(tree_of(text, names))):
            shapes.setdefault(*unshaped(factor))
    return shapes


def with_shape(selection: Selection, subject: Tree, shape: str, names: Names) -> Selection:
    """It applies to every feature, so that x and x*group become log(x) and log(x)*group."""
    new = shaped(subject, shape)
    if subject == unshaped(tree_of(selection.target, names))[0]:
        return replace(selection, target=typed(new))
    old = shaped(subject, feature_shapes(selection, names).get(subject, shape))

    def changed(text: str) -> str:
        factors = factors_of(tree_of(text, names))
        # Only whole factors and their powers, so that log(x) beside x does not become log(log(x)).
        after = [new if each == old else _with_base(each, old, new) for each in factors]
        return text if after == factors else typed(reduce(partial(step, "*"), after))

    return selection.with_features(list(map(changed, selection.features)), names)


def with_product(selection: Selection, first: Tree, second: Tree, names: Names) -> Selection:
    """The second joins the model by itself as well, since a product is hard to read without its parts."""
    shapes = feature_shapes(selection, names)
    factors = [shaped(each, shapes[each]) if each in shapes else each for each in (first, second)]
    present = [set(factors_of(tree_of(text, names))) for text in selection.features]
    added = [typed(second)] * (second not in shapes) + [typed(step("*", *factors))] * (
        set(factors) not in present
    )
    return selection.with_features([*selection.features, *added], names)


def _with_base(factor: Tree, old: Tree, new: Tree) -> Tree:
    is_power = isinstance(factor, Step) and factor.name == "^" and factor.operands[0] == old
    return substituted(factor, {old: new}) if is_power and factor != new else factor
