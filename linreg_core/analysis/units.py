"""Units, where the headings give them: "Signal (mV)" against "Dose [mg]" has a slope in mV/mg."""

import re
from collections.abc import Iterable, Mapping

from linreg_core.data.column import Column
from linreg_core.model.arithmetic import NEGATE, Step, Tree, columns_in, raised
from linreg_core.model.basis import Basis

Unit = dict[str, float]  # each symbol with its exponent; empty for a pure number

_IN_HEADING = re.compile(r"\S.*?(?: ?\((?P<round>.+)\)| ?\[(?P<square>.+)\]| / (?P<slash>.+))")
# A number in brackets tells repeated headings apart, and long words are a remark.
_NO_UNIT = re.compile(r"^[\d\s.,-]*$|[^\W\d]{8}|.{17}|\w{4} \w{4}")


def unit_of_column(column: Column) -> Unit | None:
    """None if it is not known."""
    if column.unit:
        return {"s" if column.kind == "time" else column.unit: 1}
    found = _IN_HEADING.fullmatch(column.name)
    symbol = found[found.lastgroup or 0].strip() if found else ""
    return None if _NO_UNIT.search(symbol) else {symbol: 1}


def coefficient_units(basis: Basis, target: Tree, target_columns: Iterable[Column]) -> list[str]:
    """For the intercept and each term: its coefficient's unit, or "" if any part of that is not known."""
    units = {column.name: unit_of_column(column) for column in (*basis.columns, *target_columns)}
    above = _unit_of(target, units)
    below = [[(_unit_of(each.tree, units), -power) for each, power in t.quantities] for t in basis.terms]
    return [unit_text(_product([(above, 1), *factors])) for factors in [[], *below]]


def unit_text(unit: Unit | None) -> str:
    powers = {symbol: power for symbol, power in (unit or {}).items() if power}
    if list(powers.values()) == [1]:
        return next(iter(powers))

    def side(sign: int) -> list[str]:
        return [_raised(symbol, sign * power) for symbol, power in powers.items() if sign * power > 0]

    above, below = "·".join(side(1)), "·".join(side(-1))
    below = f"({below})" if len(side(-1)) > 1 else below
    return above if not below else f"{above}/{below}" if above else f"per {below}"


def _raised(symbol: str, power: float) -> str:
    symbol = f"({symbol})" if re.search(r"[/·*^\s\d⁻²³]", symbol) else symbol
    return raised(symbol, int(power)) if power % 1 == 0 else f"{symbol}^{power:g}"


def _unit_of(tree: Tree, units: Mapping[str, Unit | None]) -> Unit | None:
    if not isinstance(tree, Step):
        # A number may convert the unit, as in T + 273.15 or m/1000, so the result is not known.
        return units[tree] if isinstance(tree, str) else {} if tree == 1 else None
    left, right = (_unit_of(tree.operands[at], units) for at in (0, -1))
    match tree.name, tree.operands[-1]:
        case "+" | "-", _:
            return left if left == right and all(map(columns_in, tree.operands)) else None
        case "*" | "/", _:
            return _product([(left, 1), (right, 1 if tree.name == "*" else -1)])
        case "^", power:
            return _product([(left, power)]) if isinstance(power, float) else None
        case "sqrt", _:
            return _product([(left, 0.5)])
    return left if tree.name in ("abs", NEGATE) else {}


def _product(factors: Iterable[tuple[Unit | None, float]]) -> Unit | None:
    total: Unit = {}
    for unit, power in factors:
        if unit is None:
            return None
        for symbol, exponent in unit.items():
            total[symbol] = total.get(symbol, 0) + exponent * power
    return total
