"""Adding a field to something that is stored takes one declaration."""

from dataclasses import dataclass, field, replace

import pytest

import linreg_core as lr
from linreg_core.common.declared import declare
from linreg_core.common.stored import added, build, fields_of, public_part
from linreg_core.experiment.experiment import Racer
from tests.library.test_sharing import ELABORATE


@dataclass(frozen=True)
class LaterSettings(lr.Settings):
    """As a later release might have them. Its default differs from what old documents meant."""

    patience: int = declare(5, "Patience", "", low=0, high=99, absent=0)
    delta: float = declare(1.0, "Delta", "In the target's units.", private=True, absent=1.0)
    weight_column: str = added("")


@dataclass(frozen=True)
class LaterRacer(Racer):
    left_out: tuple[str, ...] = added(())


@dataclass(frozen=True)
class LaterExperiment:
    settings: LaterSettings = field(default_factory=LaterSettings)
    race: tuple[LaterRacer, ...] = ()


def test_an_old_document_gets_the_frozen_value_and_not_the_default():
    old = fields_of(ELABORATE.settings)
    opened = build(LaterSettings, old)
    assert vars(opened) == vars(ELABORATE.settings) | {"patience": 0, "delta": 1.0, "weight_column": ""}
    assert fields_of(opened) == old


def test_a_new_field_is_stored_and_an_older_reader_says_why_it_cannot_open_it():
    experiment = LaterExperiment(LaterSettings(weight_column="n"), (LaterRacer(left_out=("a",)),))
    assert build(LaterExperiment, fields_of(experiment)) == experiment
    with pytest.raises(lr.InputError, match=r"'patience'.*newer"):
        build(lr.Settings, fields_of(experiment.settings))


def test_a_field_of_the_first_release_is_never_filled_in():
    stored = fields_of(lr.Settings())
    del stored["epochs"]
    with pytest.raises(KeyError):
        build(lr.Settings, stored)


def test_names_stay_out_of_the_public_part_wherever_they_are_stored():
    settings = LaterSettings(epochs=7, start=([1.5], 2.5), patience=9, delta=31_415.0, weight_column="salary")
    public = public_part(LaterExperiment(settings, (LaterRacer("adam", left_out=("Smith",)),)))
    assert public == LaterExperiment(LaterSettings(epochs=7, patience=9), (LaterRacer("adam"),))


def test_every_setting_of_an_experiment_is_in_its_public_part():
    expected = replace(ELABORATE, selection=replace(ELABORATE.selection, target="y", features=("x",)))
    assert public_part(ELABORATE) == expected
