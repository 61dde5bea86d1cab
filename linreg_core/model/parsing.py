"""Text -> a tree of arithmetic on columns. The text is never run as code."""

import difflib
import math
import re
from collections.abc import Collection
from typing import NamedTuple, NoReturn

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FORMULA_PARTS
from linreg_core.common.words import joined
from linreg_core.model.arithmetic import (
    BARE_NAME,
    BINDING,
    FUNCTION_NAMES,
    NEGATE,
    Tree,
    columns_in,
    evaluated,
    step,
)

_QUOTED = r"`(?:[^`]|``)*`"
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)|(?P<quoted>{_QUOTED})"
    rf"|(?P<name>{BARE_NAME.pattern})|(?P<sign>\*\*|\S)"
)
_SPELLINGS = {"**": "^", "×": "*", "·": "*", "−": "-", "÷": "/"}
_HINTS = {
    ",": "Write decimals with a point, and give each feature by itself",
    ":": "Write a product with *",
    "`": "This backtick is never closed",
    ")": "This bracket was never opened",
}
_QUOTED_LENGTH = 80


class FormulaError(InputError):
    """A mistake in `text`. `place` counts characters from 0."""

    def __init__(self, text: str, place: int, cause: str) -> None:
        where = "at its end" if place >= len(text.rstrip()) else f"at character {place + 1}"
        shown = text[:_QUOTED_LENGTH] + "…" * (len(text) > _QUOTED_LENGTH)
        super().__init__(f'"{shown}" has a mistake {where}. {cause}.')
        self.text, self.place = text, place


class _Token(NamedTuple):
    kind: str | None
    text: str
    place: int


def parse(text: str, names: Collection[str]) -> Tree:
    """A column's exact name, or else arithmetic on the columns with these `names`."""
    if text in names:
        return text
    if not re.search(r"[-+*/^(`×·−÷]", text) and text.strip() not in names:  # it was meant as a name
        raise InputError(f"{_no_column(text, names)}.")
    parser = _Parser(text, names)
    tree = parser.sum()
    if parser.next.kind != "end":
        parser.fail(_HINTS.get(parser.next.text, "A sign such as * or + is missing before it"))
    if not columns_in(tree):
        raise InputError(f'"{text}" uses no column, so it is the same in every row.')
    return tree


def unquoted(text: str) -> str:
    """Arithmetic as it was written, but without its backticks, for a sentence."""
    return re.sub(_QUOTED, lambda found: _name_in(found[0]), text)


def _name_in(quoted: str) -> str:
    return quoted[1:-1].replace("``", "`")


class _Parser:
    def __init__(self, text: str, names: Collection[str]) -> None:
        self.text, self.names, self.taken = text, names, 0
        self.tokens = _TOKEN.finditer(text)
        self.next = _Token("start", "", 0)
        self.take()

    def take(self) -> _Token:
        token, found = self.next, next(self.tokens, None)
        self.next = _Token("end", "", len(self.text))
        if found:
            self.next = _Token(found.lastgroup, _SPELLINGS.get(found[0], found[0]), found.start())
            self.taken += 1
        if self.taken > MAX_FORMULA_PARTS:
            self.fail(f"The limit is {MAX_FORMULA_PARTS} names, numbers, signs and brackets")
        return token

    def sum(self, loosest: int = 0) -> Tree:
        """Operands, and the signs between them that bind more tightly than `loosest`."""
        tree = self.operand()
        while self.next.kind == "sign" and BINDING.get(self.next.text, 0) > loosest:
            sign = self.take()
            # Powers group from the right, and the other signs from the left.
            right = self.sum(BINDING[sign.text] - (sign.text == "^"))
            if sign.text == "/" and right == 0:
                self.fail("It divides by 0", sign)
            tree = self.finite(step(sign.text, tree, right), sign)
        return tree

    def operand(self) -> Tree:
        token = self.take()
        if token.kind == "number":
            return self.finite(float(token.text), token)
        if token.kind == "name" and token.text in FUNCTION_NAMES and self.next.text == "(":
            return self.finite(step(token.text, self.operand()), token)
        if token.kind in ("name", "quoted"):
            return self.column(token)
        if token.text in ("-", "+"):
            operand = self.sum(BINDING[NEGATE])
            return step(NEGATE, operand) if token.text == "-" else operand
        if token.text != "(":
            self.fail(
                _HINTS["`"] if token.text == "`" else "A column, a number or a bracket belongs here", token
            )
        tree = self.sum()
        if self.next.kind == "end":
            self.fail("This bracket is never closed", token)
        if self.next.text != ")":
            self.fail(_HINTS.get(self.next.text, "A sign such as * or + is missing before it"))
        self.take()
        return tree

    def column(self, token: _Token) -> str:
        name = _name_in(token.text) if token.kind == "quoted" else token.text
        if name not in self.names:
            if token.kind == "name" and self.text[token.place + len(name) :].startswith("("):
                self.fail(f'There is no function "{name}". There are {joined(FUNCTION_NAMES)}', token)
            self.fail(_no_column(name, self.names), token)
        return name

    def finite(self, tree: Tree, token: _Token) -> Tree:
        if not columns_in(tree) and not math.isfinite(evaluated(tree, {})):
            self.fail("This has no finite value", token)
        return tree

    def fail(self, cause: str, token: _Token | None = None) -> NoReturn:
        place = (token or self.next).place
        # A name with spaces or signs in it falls apart into tokens, and is the likeliest cause of all.
        for name in sorted(self.names, key=len, reverse=True):
            start = self.text.find(name, max(0, place - len(name) + 1), place + len(name))
            if start >= 0 and name and not BARE_NAME.fullmatch(name) and self.text[start - 1 : start] != "`":
                raise FormulaError(self.text, start, f"Put the name between backticks: `{name}`")
        raise FormulaError(self.text, place, cause)


def _no_column(name: str, names: Collection[str]) -> str:
    by_case = {each.casefold(): each for each in names}
    near = difflib.get_close_matches(name[:_QUOTED_LENGTH].casefold(), by_case, 1, 0.7)
    listed = [by_case[near[0]]] if near else list(names)[:12]
    known = ", ".join(f'"{each}"' for each in listed) + " and more" * (not near and len(names) > 12)
    return f'The table has no column "{name[:_QUOTED_LENGTH]}". It has {known or "no columns"}'
