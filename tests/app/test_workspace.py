import pytest

from linreg_core.experiment.experiment import Selection
from linreg_core.experiment.lessons import LESSONS
from linreg_core.experiment.sources import Upload
from linreg_core.ui.state.workspace import Workspace


@pytest.mark.parametrize("pasted", [False, True])
def test_going_back_keeps_data_that_was_added_during_a_lesson(pasted):
    earlier, later = (Upload.read(name, b"x,y\n1,2\n2,5\n4,6\n", {}, pasted) for name in ("earlier", "later"))
    space, lesson = Workspace(), LESSONS["first-fit"]
    space.select(Selection.of(earlier))
    space.visit(lesson.experiment, lesson)
    space.select(Selection.of(later))
    space.come_back()
    assert space.experiment.selection.source is earlier
    space.come_back()
    assert space.experiment.selection.source is later
