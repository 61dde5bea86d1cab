"""Rules about where things are, which no test of behaviour would notice."""

import dataclasses
import inspect
import re
import sys

import pytest

import linreg_core as lr
from linreg_core.common.declared import declarations
from tests.support.server import ROOT

PACKAGE = ROOT / "linreg_core"


def modules_matching(pattern, outside):
    paths = (
        path
        for path in [*PACKAGE.rglob("*.py"), *(ROOT / "pages").glob("*.py")]
        if not path.is_relative_to(PACKAGE / outside)
    )
    return [path.name for path in paths if re.search(pattern, path.read_text("utf-8"), re.MULTILINE)]


def test_only_training_touches_the_factors_matrices():
    assert (
        modules_matching(
            r"\.(kept_|test_)?upper\b(?!\()|training\.algebra|coordinates\.transform\b", "training"
        )
        == []
    )


def test_only_the_model_knows_that_a_term_is_a_power():
    assert modules_matching(r"term\.(power|centre|scale|input)\b", "model") == []


def test_no_module_shadows_a_standard_one_or_a_public_name():
    assert not {path.stem for path in PACKAGE.rglob("*.py")} & sys.stdlib_module_names
    assert not {path.stem for path in PACKAGE.iterdir()} & set(lr.__all__)


@pytest.mark.parametrize("name", sorted(set(lr.__all__) - {"InputError"}))
def test_a_public_name_documents_each_parameter(name):
    public = getattr(lr, name)
    declared = declarations(public) if dataclasses.is_dataclass(public) else {}
    for parameter in inspect.signature(public).parameters.keys() - declared.keys():
        assert re.search(rf"^\s+\**{parameter}: \S", public.__doc__, re.MULTILINE), parameter
