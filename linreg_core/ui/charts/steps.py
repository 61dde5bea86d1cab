"""This step: every number that the optimizer's rule reads and writes, for checking by hand."""

import numpy as np

from linreg_core.common.words import number_text
from linreg_core.figures.marks import Chart, shortened
from linreg_core.model.equation import Equation
from linreg_core.training.losses import LOSSES
from linreg_core.training.optimizers import EPSILON, OPTIMIZERS, Memory
from linreg_core.training.run import Run
from linreg_core.training.timeline import Timeline

MOST_WEIGHTS = 12
_SYMBOLS = {"momentum": "μ", "beta_1": "β₁", "beta_2": "β₂", "rho": "ρ"}


def steps_of(run: Run, timeline: Timeline, frames: np.ndarray) -> Chart:
    settings, problem = run.settings, run.problem
    optimizer, rule = OPTIMIZERS[settings.optimizer], " ".join(OPTIMIZERS[settings.optimizer].formula)
    after, gradients, steps = (
        each[frames] for each in (timeline.weights, timeline.gradients, timeline.steps)
    )
    before, (m, v) = after - steps, timeline.memory[frames].transpose(1, 0, 2)
    counts = np.round(timeline.epochs[frames] * problem.steps_an_epoch)
    rates = run.rates[np.ceil(timeline.epochs[frames]).astype(int)]
    knobs = settings.knobs(problem.coordinates.is_penalised)._replace(learning_rate=rates[:, None])
    with np.errstate(all="ignore"):
        _, memory = optimizer.rule(before, gradients, Memory(m, v, counts[:, None]), knobs)

    columns = {"w before": before}
    if settings.penalised and not optimizer.proximal:
        penalty = knobs.l1 * np.sign(before) + knobs.l2 * before
        columns |= {"loss's slope": gradients - penalty, "+ penalty's": penalty}
    columns["gradient g"] = gradients
    for name, old, new in (("m", m, memory.m), ("v", v, memory.v)):
        if f"{name} ←" in rule:
            columns |= {f"{name} before": old, f"{name} after": np.asarray(new)}
    columns |= {"step": steps, "w after": after}

    values = [f"{_SYMBOLS[name]} = {settings.extras[name]:g}" for name in optimizer.uses]
    values += [f"ε = {number_text(EPSILON)}"] * ("ε" in rule)
    if settings.penalised or optimizer.proximal:
        values += [f"L1 = {settings.l1:g}", f"L2 = {settings.l2:g} (neither on the intercept)"]
    return {
        "formula": optimizer.formula,
        "rates": rates,
        "counts": counts if "ᵗ" in rule else None,
        "values": values,
        "context": _context(run),
        "names": shortened(problem.data, problem.coordinates.names),
        "columns": [{"title": title, "values": each[:, :MOST_WEIGHTS]} for title, each in columns.items()],
        "conversions": _conversions(run),
    }


def _context(run: Run) -> str:
    settings, problem = run.settings, run.problem
    sentences = ["The optimizer's weights w belong to scaled copies of the columns."] * (
        settings.scaling != "none"
    )
    if settings.batch_size is not None:
        sentences.append(f"An epoch has {problem.steps_an_epoch:,} mini-batch steps.")
    if problem.coordinates.target:
        sentences.append(
            f"The {LOSSES[settings.loss].measure} is divided by {number_text(problem.objective.unit)}."
        )
    return " ".join(sentences)


def _conversions(run: Run) -> list[Chart]:
    """For each weight: the equation's number of that name, and the sum of weights that gives it."""
    problem = run.problem
    equation, kept = Equation(problem.basis), problem.factor.kept
    parameters = problem.coordinates.parameters(np.eye(problem.size + 1, problem.size, -1))
    offsets, *changed = parameters @ problem.basis.to_powers(equation.centres).T
    factors = np.array(changed) - offsets

    names = [
        "intercept",
        *(f"coefficient of {label}" for label in shortened(problem.data, equation.labels[1:])),
    ]

    def written(column: int) -> str:
        sizes = np.abs(np.append(factors[:, column], offsets[column]))
        labels = [*(f"·w{_subscript(at)}" for at in range(problem.size)), ""]
        parts = zip(
            np.append(factors[:, column], offsets[column]), labels, sizes > 1e-12 * sizes.max(), strict=True
        )
        terms = [
            f"{number_text(factor, 6)}{label}".removeprefix("1·") for factor, label, counts in parts if counts
        ]
        return " + ".join(terms).replace("+ −", "− ") if len(terms) <= 4 else f"a sum over {len(terms)} terms"

    return [
        {"at": column, "name": names[column], "symbol": f"w{_subscript(at)}", "sum": written(column)}
        for at, column in enumerate(kept[:MOST_WEIGHTS])
    ]


def _subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
