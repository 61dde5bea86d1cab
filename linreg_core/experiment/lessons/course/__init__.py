"""The built-in lessons. tests/app/test_course.py checks every claim that they make."""

from linreg_core.experiment.lessons.course import building, descent, trusting

COURSE = {
    "How a line is found": descent.LESSONS,
    "Building a model": building.LESSONS,
    "How far to trust it": trusting.LESSONS,
}
LESSONS = {key: lesson for part in COURSE.values() for key, lesson in part.items()}
