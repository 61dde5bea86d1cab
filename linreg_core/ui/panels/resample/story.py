"""What the samples show about one coefficient: a sentence, marks for its histogram, and which stand out."""

from dataclasses import dataclass, field

import numpy as np

from linreg_core.analysis import luck
from linreg_core.analysis.inference import Inference
from linreg_core.analysis.resampling import NewSamples, Resamples, Sampler, Shuffle
from linreg_core.common.arrays import Array
from linreg_core.common.words import count, number_text, percent
from linreg_core.training.exact import ExactFit
from linreg_core.training.factor import factor_of
from linreg_core.training.run import exact
from linreg_core.training.settings import Settings


@dataclass
class Story:
    sentence: str
    marks: list[tuple[float, str, str]]
    stands_out: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    why: str = ""  # what those samples have in common
    intervals: Array | None = None
    truth: float = 0.0


def story_of(
    sampler: Sampler, settings: Settings, found: Resamples, at: int, name: str, level: float
) -> Story:
    if not found.is_usable.any():
        return Story("No sample could be fitted.", [])
    if isinstance(sampler, NewSamples):
        return _new_samples(sampler, settings, found, at, name, level)
    model = exact(sampler.data, settings)
    observed = [model.intercept, *model.coefficients][at]
    if isinstance(sampler, Shuffle):
        return _shuffles(found, at, name, observed)
    return _bootstrap(sampler, settings, found.coefficients[found.is_usable, at], at, name, observed, level)


def _new_samples(
    sampler: NewSamples, settings: Settings, found: Resamples, at: int, name: str, level: float
) -> Story:
    data, truths = sampler.data, luck.true_coefficients(sampler.data, found.basis, sampler.recipe)
    story = Story(f"Each fit is to {sampler.size:,} new points from the same true rule.", [])
    if truths is not None:
        story.truth, story.marks = float(truths[at]), [(float(truths[at]), "truth", "true")]
        ends = luck.intervals(found, at, level)
        if known := int(np.isfinite(ends[:, 0]).sum()):
            slack = 1e-9 * np.abs(truths).max()  # without noise an interval has no width
            story.stands_out = (ends[:, 0] > story.truth + slack) | (ends[:, 1] < story.truth - slack)
            story.intervals, story.why = ends, "its interval misses"
            story.sentence += (
                f" {int(story.stands_out.sum()):,} of {known:,} intervals for the {name} miss its true "
                f"value, {number_text(story.truth)}; at {percent(level)}, about "
                f"{number_text(known * (1 - level), 2)} should."
            )
    is_plain_line = (
        truths is not None and not settings.penalised and all(term.degree == 1 for term in found.basis.terms)
    )
    if not is_plain_line and (parts := luck.bias_and_variance(data, sampler.recipe, found)):
        bias = f"off the truth by {number_text(parts[0] ** 0.5, 2)}" if parts[0] else "on the truth"
        story.sentence += (
            f" The average fit is {bias} ({'bias' if parts[0] else 'no measurable bias'}), and single fits "
            f"stray from that average by {number_text(parts[1] ** 0.5, 2)} (the root of their variance)."
        )
    return story


def _bootstrap(
    sampler: Sampler, settings: Settings, values: Array, at: int, name: str, observed: float, level: float
) -> Story:
    sentence = "Each fit is to your own rows, drawn again with repeats."
    marks = [(observed, "ink", "your fit")]
    if len(values) * (1 - level) < 2:
        return Story(f"{sentence} Draw more samples for a {percent(level)} interval.", marks)
    low, high = luck.percentile_interval(values, level)
    sentence += (
        f" {percent(level)} of them put the {name} between {number_text(low)} and {number_text(high)}."
    )
    marks += [(low, "model", "bootstrap interval"), (high, "model", "")]
    if not settings.aims_at_least_squares:
        return Story(
            f"{sentence} This {'penalty' if settings.is_quadratic else 'loss'} has no textbook interval.",
            marks,
        )
    inference = Inference(ExactFit(factor_of(sampler.data, settings.intercept)), sampler.data)
    low, high = inference.table(level).iloc[at - (not settings.intercept)][["ci_low", "ci_high"]]
    if np.isfinite(low):
        sentence += f" The textbook interval is {number_text(low)} to {number_text(high)}."
        marks += [(low, "truth", "textbook interval"), (high, "truth", "")]
    return Story(sentence, marks)


def _shuffles(found: Resamples, at: int, name: str, observed: float) -> Story:
    values = found.coefficients[:, at]
    # Where the terms must also supply the target's level, chance alone does not put them near 0.
    is_extreme = luck.as_extreme(
        values, observed, 0.0 if found.basis.intercept else float(np.nanmean(values))
    )
    sentence = (
        f"Shuffling {found.basis.target.name} cuts every link to the features. {int(is_extreme.sum()):,} of "
        f"{count(int(found.is_usable.sum()), 'shuffle')} still gave a {name} as extreme as yours, "
        f"{number_text(observed)}, so p = {number_text(luck.p_value(is_extreme[found.is_usable]), 2)}"
    )
    floor = ", the least that so many shuffles can show" * (not is_extreme.any())
    return Story(f"{sentence}{floor}.", [(observed, "ink", "your fit")], is_extreme, "as extreme as yours")
