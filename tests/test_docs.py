import re

import pytest

from docs.make_settings import page
from tests.support.server import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(path):
    return re.findall(r"```python\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("path", list(filter(examples, PAGES)), ids=lambda path: path.name)
def test_examples_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples(path)), {})


def test_the_settings_page_is_up_to_date():
    assert (ROOT / "docs/settings.md").read_text(encoding="utf-8") == page()


def test_links_between_pages_lead_somewhere():
    for path in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8")):
            assert (path.parent / target).exists(), (path.name, target)


def test_the_library_does_not_import_the_interface():
    outside_ui = [
        path for path in (ROOT / "linreg_core").rglob("*.py") if "ui" not in path.relative_to(ROOT).parts
    ]
    pattern = re.compile(r"^\s*(import|from) (streamlit|plotly|linreg_core\.ui)", re.MULTILINE)
    assert [path.name for path in outside_ui if pattern.search(path.read_text(encoding="utf-8"))] == []
