"""One-click experiments. tests/library/test_lessons.py checks every claim made here."""

from dataclasses import dataclass

from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, Racer, View
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from linreg_core.training.settings import Settings


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    try_this: str
    explanation: str
    experiment: Experiment
    page: str = "train"


_NINE = Selection.of(Sample("nine"))
_BODY = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm")

LESSONS = {
    "first-fit": Lesson(
        "First fit",
        "These 500 points come from y = 0.22x + 0.78 plus noise. Can a wrong line find that by itself?",
        "Set the learning rate to 0.01, then 0.5, then 1.5.",
        "Each epoch moves the line against the gradient of its error. It ends near 0.22 and 0.78 but not "
        "on them, because it fits these noisy points and not the rule behind them. At 0.01 it is "
        "unfinished after 200 epochs, at 0.5 it arrives in one step, and above 1 every step overshoots "
        "further than the last.",
        Experiment(view=View(residuals="lines")),
    ),
    "classic-recipe": Lesson(
        "The classic recipe",
        "Standardize three measurements, start every weight at one, and take 1,000 steps of 0.01. "
        "How well does it weigh penguins that it has never met?",
        "Compare the two loss curves, then open Evaluate for the error in grams.",
        "The held-out loss falls with the training loss, so the model has learned something general. It "
        "explains 71% of the variation in the held-out penguins' mass (R²), and misses them by 311 g on "
        "average, where always guessing the mean misses by 630 g.",
        Experiment(
            Selection(Sample("penguins"), "body_mass_g", _BODY, Preparation(test_share=0.2)),
            Settings(learning_rate=0.01, epochs=1_000, scaling="standardize", start="ones"),
            view=View(log_loss=True, across=3, up=1),
        ),
    ),
    "nine-points": Lesson(
        "Nine stubborn points",
        "After 80 epochs at 0.01 the loss looks flat. Why is the line still far from the best one?",
        "Raise the rate to 0.1. Then go back, and click a start in the landscape or, on Data, turn the "
        "intercept off.",
        "The points lie far from x = 0, so the loss is a ravine. The first steps fall to its floor, and "
        "the rest crawl along it. The steep walls limit the rate to 0.025, so 0.1 explodes. Without an "
        "intercept there is no ravine: it converges at once, to the worse line y = 0.389x. A start near "
        "the best fit also ends nearer, only because it has less floor to crawl.",
        Experiment(_NINE, Settings(learning_rate=0.01, epochs=80, scaling="none", start="zeros")),
    ),
    "why-scale": Lesson(
        "Why scale features",
        "Flippers are about 200 mm long. Why does that make gradient descent nearly useless?",
        "Under More settings choose Standardize, then set the learning rate to 0.1.",
        "Unscaled, a nudge to the weight moves the line 200 times as far as the same nudge to the "
        "intercept. The rate must stay below 0.000025 to keep the weight stable, and at that rate the "
        "intercept needs over a million epochs. Standardized, both directions are alike, and fewer than 50 "
        "epochs do.",
        Experiment(
            Selection.of(Sample("penguins")), Settings(learning_rate=2e-6, scaling="none", start="zeros")
        ),
    ),
    "momentum": Lesson(
        "Momentum in a ravine",
        "Three runs share one start and one learning rate. Why do two of them get there?",
        "Give plain gradient descent a rate of 0.03 to help it catch up.",
        "Momentum adds up the steps. Across the ravine they alternate and cancel; along it they agree and "
        "build to ten times the speed. Both momentum runs converge within 200 epochs, where plain descent "
        "needs about 2,000. It cannot simply go faster: above 0.025 the walls throw it out.",
        Experiment(
            _NINE,
            Settings(learning_rate=0.015, scaling="none", start="zeros"),
            tuple(Racer(name, 0.015, scaling="none") for name in ("sgd", "momentum", "nesterov")),
            View(log_loss=True),
        ),
        page="compare",
    ),
    "batch-noise": Lesson(
        "Mini-batch noise",
        "With four rows a step, the line gets close in one epoch. Why does it never settle?",
        "Raise the epochs to 1,000. Then lower the learning rate to 0.001.",
        "Each batch has its own best line and pulls toward it, so the weights jitter around the best fit for "
        "ever. More epochs only stop the jitter somewhere else: after 50 or 1,000 the loss is on average "
        "about 6% above the best. The jitter shrinks with the learning rate: at 0.001 that average is under "
        "0.001%.",
        Experiment(settings=Settings(epochs=50, batch_size=4), view=View(log_loss=True)),
    ),
    "overfitting": Lesson(
        "Overfitting, and L1",
        "These points come from a straight line, but the model may use ten powers of x. What does it do "
        "with them?",
        "Under More settings set the L1 penalty to 0.2, and watch the weights.",
        "It bends to fit the noise: the training loss is tiny, and the held-out loss is over ten times as "
        "large. L1 charges for every weight, and a proximal optimizer takes those that do not pay exactly to "
        "zero. At 0.2 at least eight of the ten are zero, and the held-out loss falls to a fraction.",
        Experiment(
            Selection(Recipe(points=24, slope=0.5, seed=8), preparation=Preparation(10, 0.4)),
            Settings("proximal_sgd", epochs=1_000, start="zeros"),
            view=View(log_loss=True),
        ),
    ),
    "anscombe": Lesson(
        "Anscombe's quartet and one outlier",
        "Ten of these points lie on a line. Why does the fit miss nearly all of them?",
        "On Data, choose Edit these points and drag the outlier down. Then try the other Anscombe samples.",
        "Errors are squared, so the one large square outweighs all the others together, and tilts the "
        "slope from 0.35 to 0.50. All four of Anscombe's sets give y = 0.50x + 3.00 and an R² of 0.67, yet "
        "only the first suits a line. The numbers cannot tell you that; the picture can.",
        Experiment(Selection.of(Sample("anscombe3")), view=View(residuals="squares")),
    ),
}
