"""A report: one HTML file that needs no script and fetches nothing."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from linreg_core.analysis.report import Context, Section, sections_of
from linreg_core.common.markup import Text, TextTable, terms_html
from linreg_core.figures.marks import Chart
from linreg_core.figures.svg import PALETTE, figure_html
from linreg_core.model.equation import Equation
from linreg_core.model.model import Model
from linreg_core.training.run import Run

TITLE = "Regression report"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = PALETTE + Path(__file__).with_name("report.css").read_text(encoding="utf-8")


def write(run: Run) -> bytes:
    caution = Text("This report holds the data: its charts draw the rows.", "note")
    return page(TITLE, [Section("", [caution]), *sections_of(run, Context())])


def page(title: str, body: Sequence[Section | Sequence[Section]], meta: Mapping[str, str] = {}) -> bytes:
    """A list in `body` holds the subsections of the section before it."""
    sections = (
        _section(part, "h2") if isinstance(part, Section) else "".join(_section(each, "h3") for each in part)
        for part in body
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        + "".join(f'<meta name="{name}" content="{escape(content)}">' for name, content in meta.items())
        + f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f'<body><main><h1>{escape(title)}</h1>{"".join(sections)}<p class="note">Made with Linreg '
        "Lab.</p></main>"
        "</body></html>\n"
    ).encode(errors="replace")


def _section(section: Section, heading: str) -> str:
    title = f"<{heading}>{escape(section.title)}</{heading}>" if section.title else ""
    return f"{title}{''.join(map(_part, section.parts))}\n"


def _part(part: Text | TextTable | Model | list[Chart]) -> str:
    if isinstance(part, Text):
        lead = f"<strong>{escape(part.lead)}</strong> " if part.lead else ""
        return f'<p class="{part.tone}">{lead}{escape(part.text)}</p>'
    if isinstance(part, TextTable):
        return part.as_html()
    if isinstance(part, Model):
        return terms_html(Equation(part.basis).pieces(part.parameters))
    return f'<div class="charts">{"".join(map(figure_html, part))}</div>'
