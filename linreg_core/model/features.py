"""A feature as a product of numbers and categories, and the levels of those that get a term."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import product

from linreg_core.common.errors import InputError
from linreg_core.model.arithmetic import Step, Tree, columns_in, step

_HIGHEST_POWER = 10  # a higher one is a quantity of its own, as a fraction is


@dataclass(frozen=True)
class Feature:
    """A quantity is a column of numbers, or arithmetic on some that is no product, such as log(x)."""

    text: str
    tree: Tree
    powers: tuple[tuple[Tree, int], ...]  # each quantity with its power
    categories: tuple[str, ...]

    @classmethod
    def of(cls, text: str, tree: Tree, categories: Collection[str]) -> "Feature":
        factors = factors_of(tree)
        own = [each for each in factors if isinstance(each, str) and each in categories]
        numeric = [each for each in factors if each not in own]
        misused = [name for each in numeric for name in columns_in(each) if name in categories]
        for name in misused or [name for name in own if own.count(name) > 1]:
            raise InputError(
                f'"{text}" does arithmetic on "{name}", which holds text. A category can only be multiplied '
                "by other columns."
            )
        if not all(map(columns_in, numeric)):
            if not any(map(columns_in, numeric)):
                raise InputError(f'"{text}" multiplies a category by a number. Use the category by itself.')
            numeric = [reduce(partial(step, "*"), numeric)]  # such as 2*x, which is one quantity
        powers = Counter[Tree]()
        for quantity, power in map(_as_power, numeric):
            powers[quantity] += power
        return cls(text, tree, tuple(powers.items()), tuple(own))

    @property
    def factors(self) -> list[Tree]:
        return factors_of(self.tree)

    @property
    def columns(self) -> list[str]:
        return columns_in(self.tree)

    @property
    def quantity(self) -> Tree | None:
        """The quantity, if that is all there is to this feature. Only then does the degree apply to it."""
        is_alone = len(self.powers) == 1 and self.powers[0][1] == 1 and not self.categories
        return self.powers[0][0] if is_alone else None


def levels_with_terms(
    features: Sequence[Feature], sizes: Mapping[str, int], degrees: Mapping[Tree, int], intercept: bool
) -> list[Iterator[tuple[int, ...]]]:
    """For each feature, the combinations of its categories' levels that get a term. Level 0 is the baseline.

    As in R, a baseline gets no term where the model has the same feature without that category: with x in
    the model, x*group gives the differences from the baseline's slope; without it, a slope for each group.
    """
    present = {(frozenset(each.powers), frozenset(each.categories)) for each in features}
    for quantity in filter(None, (each.quantity for each in features)):
        present |= {(frozenset({(quantity, power + 1)}), frozenset()) for power in range(degrees[quantity])}
    constant: tuple[frozenset, frozenset] = (frozenset(), frozenset())
    present |= {constant} if intercept else set()
    found: list[Iterator[tuple[int, ...]]] = []
    for feature in features:
        powers, own = frozenset(feature.powers), frozenset(feature.categories)
        firsts = [int((powers, own - {name}) in present) for name in feature.categories]
        combinations = product(*map(range, firsts, map(sizes.__getitem__, feature.categories)))
        if own and not any(firsts):  # these terms add up to the feature's numbers alone
            if (powers, frozenset()) in present:
                next(combinations)
            present.add((powers, frozenset()))
        found.append(combinations)
    return found


def factors_of(tree: Tree) -> list[Tree]:
    if isinstance(tree, Step) and tree.name == "*":
        return [factor for operand in tree.operands for factor in factors_of(operand)]
    return [tree]


def _as_power(tree: Tree) -> tuple[Tree, int]:
    match tree:
        case Step("^", (base, float(power))) if power in range(1, _HIGHEST_POWER + 1):
            return base, int(power)
    return tree, 1
