"""Lessons on overfitting and on luck."""

from dataclasses import replace

from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.lessons.lesson import Lesson, Question, Step, choice
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.studies import Study
from linreg_core.training.settings import Settings

_WIGGLY = Experiment(
    Selection(Recipe(points=24, slope=0.5, seed=8), preparation=Preparation(10, 0.4)),
    Settings("proximal_sgd", epochs=1_000, start="zeros"),
    view=View(log_loss=True),
)
_BENT = Experiment(Selection(Recipe(points=40, curvature=0.4, seed=4)), study=Study("models", "degree"))
_FEW = Experiment(Selection(Recipe(points=20)), study=Study(times=1_000))

LESSONS = {
    "overfitting": Lesson(
        "Overfitting, and L1",
        (
            Step(
                _WIGGLY,
                "These points come from a straight line, but the model may use ten powers of x.",
                Question("text", "What does it do with them? Compare the two losses."),
                "It bends to fit the noise: the training loss is tiny, and the held-out loss is over ten "
                "times as large.",
            ),
            Step(
                _WIGGLY,
                "Under More settings, set the L1 penalty to 0.2, and watch the weights.",
                Question("number", "What is the held-out loss now?", quantity="held_out_loss"),
                "L1 charges for every weight, and a proximal optimizer takes those that do not pay exactly "
                "to zero. At 0.2 at least eight of the ten are zero, and the held-out loss falls to a "
                "fraction.",
            ),
        ),
    ),
    "degree": Lesson(
        "Choose a degree",
        (
            Step(
                _BENT,
                "Point along the loss curves to see the fit of each degree.",
                choice("Which degree would the training loss choose?", "1", "2", "10", right=2),
                "Another power can only lower the training loss, so it always chooses the highest degree.",
                "compare",
                holds_back=True,
            ),
            Step(
                _BENT,
                "Cross-validation predicts each tenth of the rows from a fit to all the others.",
                choice("Which degree does it choose?", "1", "2", "10", right=1),
                "Degree 2, which is what made these points. Degree 10 predicts rows that it has not seen "
                "over a thousand times worse.",
                "compare",
                holds_back=True,
            ),
        ),
    ),
    "luck": Lesson(
        "How much a slope varies",
        (
            Step(
                _FEW,
                "Each line is fitted to 20 new points from one rule, and each gives a 95% interval for the "
                "slope.",
                choice(
                    "How many of the 1,000 intervals miss the truth?",
                    "None",
                    "About 50",
                    "About 500",
                    right=1,
                ),
                "About 50: that is what 95% means. No sample can tell whether it is one of them.",
                "resample",
                holds_back=True,
            ),
            Step(
                replace(_FEW, study=replace(_FEW.study, size=50)),
                "Raise the sample size from 50 to 200, and watch the histogram's axis.",
                choice(
                    "Four times the points make the spread…",
                    "the same",
                    "half as wide",
                    "a quarter as wide",
                    right=1,
                ),
                "The spread falls with the square root of the sample size, so it halves.",
                "resample",
            ),
        ),
    ),
}
