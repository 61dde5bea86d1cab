"""Writes settings.md from the declarations: python -m docs.make_settings"""

from pathlib import Path

from linreg_core.common.declared import declarations
from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.settings import Settings


def page():
    lines = [
        "# Settings",
        "",
        "Made by `python -m docs.make_settings`. A slider may cover less than the allowed range.",
    ]
    for title, owner in (("`Settings`", Settings), ("`Dataset`", Preparation), ("`generate`", Recipe)):
        lines += [
            "",
            f"## {title}",
            "",
            "| Name | On the page | Default | Allowed | Meaning |",
            "|---|---|---|---|---|",
        ]
        for name, each in declarations(owner).items():
            allowed = each.allowed + (f", or `None` ({each.unset.lower()})" if each.unset else "")
            lines.append(f"| `{name}` | {each.label} | `{each.default!r}` | {allowed} | {each.help} |")
    lines += [
        "",
        "## Optimizers",
        "",
        "η is the learning rate, g the gradient, t the step's number and ε is 1e-7.",
    ]
    lines += ["", "| Name | Update | Extra settings | v starts at |", "|---|---|---|---|"]
    for name, each in OPTIMIZERS.items():
        update = "<br>".join(each.formula).replace("|", "\\|")
        lines.append(f"| `{name}` | {update} | {', '.join(each.uses)} | {each.initial_v or ''} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(page(), encoding="utf-8")
