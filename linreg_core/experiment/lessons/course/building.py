"""Lessons on choosing a loss and terms."""

from dataclasses import replace

from linreg_core.data.dataset import Preparation
from linreg_core.experiment.experiment import Experiment, Racer, View
from linreg_core.experiment.lessons.lesson import Lesson, Question, Step, choice
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from linreg_core.training.settings import Settings

_BODY = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm")
_CLASSIC = Experiment(
    Selection(Sample("penguins"), "body_mass_g", _BODY, Preparation(test_share=0.2)),
    Settings(learning_rate=0.01, epochs=1_000, scaling="standardize", start="ones"),
    view=View(log_loss=True, across=3, up=1),
)
_OUTLIER = Experiment(Selection.of(Sample("anscombe3")), view=View(residuals="squares"))
_PLANETS = Experiment(Selection.of(Sample("planets")))
_BILLS = Selection(Sample("penguins"), "bill_depth_mm", ("bill_length_mm",))

LESSONS = {
    "classic-recipe": Lesson(
        "The classic recipe",
        (
            Step(
                _CLASSIC,
                "Standardize three measurements, start every weight at one, and take 1,000 steps of 0.01. A "
                "fifth of the penguins are held out.",
                choice(
                    "What does the held-out loss do?", "It falls too", "It stays high", "It rises", right=0
                ),
                "The held-out loss falls with the training loss, so the model has learned something general.",
            ),
            Step(
                _CLASSIC,
                "How well does it weigh penguins that it has never met?",
                Question("text", "By how many grams does it miss them? Is that good?"),
                "It explains 71% of the variation in the held-out penguins' mass (R²), and misses them by "
                "311 g on average, where always guessing the mean misses by 630 g.",
                "evaluate",
            ),
        ),
    ),
    "anscombe": Lesson(
        "Anscombe's quartet",
        (
            Step(
                _OUTLIER,
                "Ten of these points lie on a line, yet the fit misses nearly all of them. Click the outlier "
                "to set it aside.",
                Question("number", "What is the slope without it?"),
                "Errors are squared, so the one large square outweighs all the others together, and tilts "
                "the slope from 0.35 to 0.50.",
            ),
            Step(
                Experiment(Selection.of(Sample("anscombe1"))),
                "Under Sample, go through Anscombe I to IV, and watch the equation.",
                choice("Which of them suits a line?", "I", "II", "III", "IV", "All four", right=0),
                "All four give y = 0.50x + 3.00 and an R² of 0.67, yet only the first suits a line. The "
                "numbers cannot tell you that; the picture can.",
                "data",
            ),
        ),
    ),
    "three-losses": Lesson(
        "An outlier against three losses",
        (
            Step(
                replace(_OUTLIER, race=tuple(Racer(loss=loss) for loss in ("squared", "absolute", "huber"))),
                "Three runs fit the same eleven points, each with another idea of what an error costs.",
                choice("Which does the outlier pull furthest?", "Squared", "Absolute", "Huber", right=0),
                "Under squared loss a point pulls in proportion to its error. Under absolute loss every "
                "point pulls equally hard, and Huber loss caps the pull. So those two have a slope of 0.35, "
                "and squared loss has 0.50.",
                "compare",
            ),
            Step(
                _OUTLIER,
                "Under More settings, set Loss to Absolute.",
                Question("number", "What is the intercept now?", quantity="intercept"),
                "The line becomes y = 0.345x + 4.01. The outlier could lie any amount higher without moving "
                "it.",
            ),
        ),
    ),
    "logs": Lesson(
        "Straighten a curve with logs",
        (
            Step(
                _PLANETS,
                "A line through the planets' distances and periods has an R² of 0.98.",
                choice(
                    "What period does it give Mercury, the nearest?",
                    "About right",
                    "Too long",
                    "Below 0",
                    right=2,
                ),
                "The line gives the four inner planets a negative year. A high R² does not make the shape "
                "right.",
            ),
            Step(
                _PLANETS,
                "Under Transform, use both columns, distance and period, as their log.",
                Question("number", "What is the coefficient of log(distance)?"),
                "It is 1.5, to two digits. If log(period) rises 1.5 times as fast as log(distance), the "
                "period's square goes with the distance's cube. That is Kepler's third law.",
                "data",
            ),
        ),
    ),
    "groups": Lesson(
        "A slope for each group",
        (
            Step(
                Experiment(replace(_BILLS, features=("bill_length_mm", "species"))),
                "Over all penguins, longer bills are shallower. Here each species has a line of its own.",
                choice("Within a species, longer bills are…", "shallower", "deeper", right=1),
                "The slope turns from −0.085 to +0.20. Gentoos have long, shallow bills and Adelies short, "
                "deep ones, which tilts one line through all of them. This is Simpson's paradox.",
            ),
            Step(
                Experiment(replace(_BILLS, features=("bill_length_mm", "species"))),
                "These lines are parallel. Under Transform, multiply bill_length_mm by species to free their "
                "slopes.",
                choice(
                    "Do the slopes differ much?", "Yes, one turns negative", "No, all are near 0.2", right=1
                ),
                "They run from 0.18 to 0.22, and R² gains less than 0.001. The parallel lines were enough.",
                "data",
            ),
        ),
    ),
}
