"""A source, and the model that is to be fitted to it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.stored import added, expect
from linreg_core.common.words import count
from linreg_core.data.column import as_levels, kind_of
from linreg_core.data.dataset import Dataset, Preparation
from linreg_core.data.generator import Recipe
from linreg_core.data.overview import suggest_columns
from linreg_core.data.samples import sample_info
from linreg_core.experiment.aside import Aside
from linreg_core.experiment.sources import Points, Sample, Source, Upload
from linreg_core.model.arithmetic import Tree, columns_in, step, substituted, typed
from linreg_core.model.parsing import parse, unquoted
from linreg_core.model.transform import slope_of, uses_its_column_once

Names = Collection[str]  # of the source's columns, which decide how the text of a feature is read


def tree_of(text: str, names: Names) -> Tree:
    """Text with a mistake in it counts as the name of a column that the table lacks."""
    with suppress(InputError):
        return parse(text, names)
    return text


@dataclass(frozen=True)
class Selection:
    """Its fields are as `Dataset`'s arguments, except that `sigma` is of the target's column as measured."""

    source: Source = field(default_factory=Recipe)
    target: str = "y"
    features: tuple[str, ...] = ("x",)
    preparation: Preparation = field(default_factory=Preparation)
    baselines: tuple[tuple[str, str], ...] = added(())
    weights: str = added("")
    sigma: str = added("")
    aside: Aside = added(Aside())

    def __post_init__(self) -> None:
        expect(all(len(pair) == 2 for pair in self.baselines))

    @classmethod
    def of(cls, source: Source, earlier: "Selection | None" = None) -> "Selection":
        """The natural first choice of columns. An upload keeps an `earlier` model that still applies."""
        match source:
            case Recipe():
                return cls(source, "y", tuple(source.feature_names))
            case Sample():
                return cls(source, sample_info(source.name).target, sample_info(source.name).features)
            case Points():
                return cls(source, source.y_name, (source.x_name,))
            case Upload():
                return cls._of_upload(source, earlier and replace(earlier, aside=Aside()))
        return cls(source, "", ())

    @classmethod
    def _of_upload(cls, upload: Upload, earlier: "Selection | None") -> "Selection":
        names = list(upload.table.frame.columns)
        if earlier and earlier.features:
            for kept in (earlier, replace(earlier, weights="", sigma="", aside=Aside(earlier.aside.rows))):
                if set(kept.columns(names)) <= set(names):
                    return replace(kept, source=upload)
        target, feature = suggest_columns(upload.table.frame, tuple(upload.table.questions))
        return cls(upload, target, (feature,))

    def read_again(self, upload: Upload) -> "Selection":
        """This choice on another reading of its file. A column that is renamed stays chosen."""
        assert isinstance(self.source, Upload)
        renamed = self.renamed(self.source.names_in(upload))
        before, after = (
            (each.table.sheet, each.overrides.get("transpose")) for each in (self.source, upload)
        )
        return self._of_upload(upload, renamed if before == after else replace(renamed, aside=Aside()))

    def with_source(self, source: Source) -> "Selection":
        """The same model on changed points. A click on a row holds only while that row is still there."""

        def carried(rows: tuple[int, ...]) -> tuple[int, ...]:
            if not (isinstance(old := self.source, Points) and isinstance(source, Points)):
                return ()
            clicked = {
                point for number, point in enumerate(zip(old.x, old.y, strict=True), 1) if number in rows
            }
            return tuple(
                n for n, point in enumerate(zip(source.x, source.y, strict=True), 1) if point in clicked
            )

        aside = Aside(carried(self.aside.rows), self.aside.filters, carried(self.aside.restored))
        return self if source == self.source else replace(self, source=source, aside=aside)

    def columns(self, names: Names) -> list[str]:
        """The names of the columns in use, those of the target first."""
        texts = [self.target, *self.features, *filter(None, (self.weights, self.sigma))]
        used = [name for text in texts for name in columns_in(tree_of(text, names))]
        return list(dict.fromkeys([*used, *(each.column for each in self.aside.filters)]))

    def renamed(self, new_names: Mapping[str, str]) -> "Selection":
        """`new_names` has a key for every column of the source that is in use."""
        changes: dict[Tree, Tree] = dict(new_names.items())

        def rewritten(text: str) -> str:
            tree = tree_of(text, new_names)
            return text if (new := substituted(tree, changes)) == tree else typed(new)

        filters = (
            replace(each, column=new_names.get(each.column, each.column)) for each in self.aside.filters
        )
        return replace(
            self,
            target=rewritten(self.target),
            features=tuple(map(rewritten, self.features)),
            baselines=tuple((new_names[name], level) for name, level in self.baselines if name in new_names),
            weights=rewritten(self.weights),
            sigma=rewritten(self.sigma),
            aside=replace(self.aside, filters=tuple(filters)),
        )

    def with_features(self, features: Collection[str], names: Names) -> "Selection":
        trees = {tree_of(text, names): text for text in features}  # a*b and a * b are one feature
        used = {name for tree in trees for name in columns_in(tree)}
        baselines = tuple(pair for pair in self.baselines if pair[0] in used)
        return replace(self, features=tuple(trees.values()), baselines=baselines)

    def with_target(self, target: str, names: Names) -> "Selection":
        """A column cannot predict itself. Choosing the only feature as the target swaps the two."""
        old, new = (columns_in(tree_of(text, names)) for text in (self.target, target))
        kept = [text for text in self.features if new[1:] or new[0] not in columns_in(tree_of(text, names))]
        changed = replace(self, target=target, sigma=self.sigma if old == new else "")
        return changed.with_features(kept or ([] if old == new else old[:1]), names)

    def with_changes(self, changes: Mapping[str, Any], frame: pd.DataFrame) -> "Selection":
        """`changes` are a remedy's."""
        changed = self.with_features(changes.get("features", self.features), frame.columns)
        return replace(
            changed,
            target=changes.get("target", self.target),
            preparation=replace(self.preparation, degree=changes.get("degree", self.preparation.degree)),
            aside=self.aside.with_row(int(changes["exclude"][-1]), True, frame)
            if "exclude" in changes
            else self.aside,
        )

    @property
    def at_first_degree(self) -> "Selection":
        return replace(self, preparation=replace(self.preparation, degree=1))

    @property
    def description(self) -> str:
        features = (
            ", ".join(self.features) if len(self.features) <= 3 else count(len(self.features), "feature")
        )
        return unquoted(f"{self.target} from {features}")

    def dataset(self, frame: pd.DataFrame) -> Dataset:
        return Dataset(
            frame,
            self.target,
            self.features,
            **vars(self.preparation),
            baselines={name: level for name, level in self.baselines if _has_level(frame, name, level)},
            weights=self.weights or None,
            sigma=self._sigma_of_target(frame.columns) if self.sigma else None,
            exclude=self.aside.labels(frame),
        )

    def _sigma_of_target(self, names: Names) -> str:
        """An error of σ in y is one of σ/y in log(y)."""
        target = parse(self.target, names)
        if not uses_its_column_once(target) or (slope := slope_of(target)) == 1:
            return self.sigma
        return typed(step("*", parse(self.sigma, names), step("abs", slope)))


def _has_level(frame: pd.DataFrame, name: str, level: str) -> bool:
    """Another file, or another reading of this one, may lack it."""
    return name in frame and kind_of(frame[name]) == "category" and level in as_levels(frame[name])[1]
