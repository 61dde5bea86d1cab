"""Lessons on gradient descent."""

from dataclasses import replace

from linreg_core.experiment.experiment import Experiment, Racer, View
from linreg_core.experiment.lessons.lesson import Lesson, Question, Step, choice
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from linreg_core.training.settings import Settings

_LOG = View(log_loss=True)
_NINE = Experiment(
    Selection.of(Sample("nine")), Settings(learning_rate=0.01, epochs=80, scaling="none", start="zeros")
)
_UNSCALED = Experiment(
    Selection.of(Sample("penguins")), Settings(learning_rate=2e-6, scaling="none", start="zeros")
)
_RACE = Experiment(
    _NINE.selection,
    Settings(learning_rate=0.015, scaling="none", start="zeros"),
    tuple(Racer(name, 0.015, scaling="none") for name in ("sgd", "momentum", "nesterov")),
    _LOG,
)
_BATCHES = Experiment(settings=Settings(epochs=50, batch_size=4), view=_LOG)

LESSONS = {
    "first-fit": Lesson(
        "First fit",
        (
            Step(
                Experiment(view=View(residuals="lines")),
                "These 500 points come from y = 0.22x + 0.78 plus noise. Watch a wrong line find them by "
                "itself.",
                Question("number", "What slope does it end on?"),
                "Each epoch moves the line against the gradient of its error. It ends near 0.22 and 0.78 but "
                "not on them, because it fits these noisy points and not the rule behind them.",
            ),
            Step(
                Experiment(settings=Settings(learning_rate=0.01)),
                "At a learning rate of 0.01 the line crawls. Drag the slider, and see what other rates do.",
                Question("goal", limit=0.0096, epochs=10),
                "At 0.01 it is unfinished after 200 epochs, at 0.5 it arrives in one step, and above 1 every "
                "step overshoots further than the last.",
            ),
        ),
    ),
    "nine-points": Lesson(
        "Nine stubborn points",
        (
            Step(
                _NINE,
                "After 80 epochs at 0.01 the loss looks flat, yet the line is far too steep.",
                choice("What would a rate of 0.1 do?", "Arrive sooner", "Explode", "Change nothing", right=1),
                "The points lie far from x = 0, so the loss is a ravine. The first steps fall to its floor, "
                "and the rest crawl along it. The steep walls limit the rate to 0.025, so 0.1 explodes.",
                holds_back=True,
            ),
            Step(
                _NINE.with_settings(intercept=False),
                "Now the line has no intercept, and must pass through the origin.",
                Question("text", "It converges at once. Is it a better line?"),
                "With one weight there is no ravine, but the line y = 0.389x fits worse. Quick training and "
                "a good model are two different things.",
            ),
        ),
    ),
    "why-scale": Lesson(
        "Why scale features",
        (
            Step(
                _UNSCALED,
                "Flippers are about 200 mm long, and nothing here is scaled. Try other learning rates.",
                Question("text", "Why does no rate reach the best fit?"),
                "A nudge to the slope moves the line 200 times as far as the same nudge to the intercept. "
                "The rate must stay below 0.000025 to keep the slope stable, and at that rate the intercept "
                "needs over a million epochs.",
            ),
            Step(
                _UNSCALED,
                "Under More settings, set Scaling to Standardize. Then raise the learning rate.",
                Question("goal", goal="converge", epochs=50),
                "Standardized, both directions are alike, and a rate of 0.1 needs fewer than 50 epochs.",
            ),
        ),
    ),
    "momentum": Lesson(
        "Momentum in a ravine",
        (
            Step(
                _RACE,
                "Three runs share one start and one learning rate.",
                Question("text", "Why do two of them get there, and the third not?"),
                "Momentum adds up the steps. Across the ravine they alternate and cancel; along it they "
                "agree and build to ten times the speed. Both momentum runs converge within 200 epochs, "
                "where plain descent needs about 2,000.",
                "compare",
            ),
            Step(
                replace(_RACE, view=View()),
                "Here is plain descent alone. Try to make it catch up by the learning rate.",
                choice("What happens at 0.03?", "It catches up", "It gains a little", "It diverges", right=2),
                "It cannot simply go faster: above 0.025 the ravine's walls throw it out.",
            ),
        ),
    ),
    "batch-noise": Lesson(
        "Mini-batch noise",
        (
            Step(
                _BATCHES,
                "With four rows a step, the line gets close in one epoch, and then never settles.",
                choice("Would 1,000 epochs settle it?", "Yes", "No", right=1),
                "Each batch has its own best line and pulls toward it, so the weights jitter around the best "
                "fit for ever. More epochs only stop the jitter somewhere else: after 50 or 1,000 the loss "
                "is on average about 6% above the best.",
                holds_back=True,
            ),
            Step(
                _BATCHES.with_settings(epochs=1_000),
                "Lower the learning rate to 0.001, and read the verdict.",
                Question("text", "What happens to the jitter, and what does it cost?"),
                "The jitter shrinks with the rate: at 0.001 the loss is on average under 0.001% above the "
                "best. But the descent itself now takes many epochs, and not one.",
            ),
        ),
    ),
    "decay": Lesson(
        "Decay against batch noise",
        (
            Step(
                _BATCHES.with_settings(epochs=200, schedule="exponential"),
                "The same four rows a step, but now the learning rate falls with every epoch.",
                Question("number", "At which epoch does it converge?", quantity="converged_at"),
                "Large early steps cover the distance, and small late ones still the jitter. The rate ends "
                "at a thousandth of its start, and the run ends on the best fit.",
            ),
            Step(
                _BATCHES,
                "This run has a constant rate, and never settles. Choose a Schedule under More settings.",
                Question("goal", goal="converge", epochs=50),
                "A schedule stretches to fit the run, so exponential decay also converges within these 50 "
                "epochs.",
            ),
        ),
    ),
}
