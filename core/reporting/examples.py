"""The texts behind a figure, as cards side by side with the real review."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..data.dataset import Dataset
from ..metrics.catalog import MEASURES
from ..metrics.measure import Measure
from ..opinions.people import mask_names
from ..study.results import Study
from ..study.sources import HUMAN, Source
from .cards import TEMPLATES
from .charts import bin_edges, bin_of

EXAMPLES = 6
_TAGS = {
    "people": "Written by a customer",
    "baseline": "Not generated",
    "import": "Another system's text",
}


@dataclass(frozen=True)
class Texts:
    """What each source wrote for each review, with its statistics."""

    dataset: Dataset
    sources: Mapping[str, Source]
    statistics: Mapping[str, pd.DataFrame]

    @classmethod
    def of(cls, dataset: Dataset, study: Study) -> "Texts":
        return cls(dataset, study.sources, study.statistics)

    def behind(self, source: str, metric: str, bin_number: int | None = None) -> str:
        """The first reviews that were measured, or those in one bin of a distribution."""
        table, measure = self.statistics[source], MEASURES[metric]
        if measure.shown and measure.shown[0] in table:
            values, real = table[measure.shown[0]], self.statistics[HUMAN.name]
            table = table[values.notna()]
            if bin_number is not None:
                edges = bin_edges(real[measure.shown[0]])
                table = table[bin_of(values.dropna(), edges) == bin_number]
        return self.side_by_side(table["review_id"].head(EXAMPLES).tolist(), [source], measure)

    def widest_differences(self, first: str, second: str, metric: str) -> str:
        measure = MEASURES[metric]
        assert measure.shown
        one, other = (self._rows(name)[measure.shown[0]] for name in (first, second))
        widest = (one - other).dropna().abs().nlargest(EXAMPLES).index
        return self.side_by_side(widest.tolist(), [first, second], measure)

    def side_by_side(
        self, review_ids: Sequence[str], names: Sequence[str], measure: Measure | None = None
    ) -> str:
        tables = {name: self._rows(name) for name in (HUMAN.name, *names)}
        examples = [
            {
                "title": self.dataset.titles[(real := tables[HUMAN.name].loc[review_id])["item"]],
                "rating": real["rating"],
                "cards": [
                    self._card(self.sources[name], real["item"], table.loc[review_id], measure)
                    for name, table in tables.items()
                    if review_id in table.index
                ],
            }
            for review_id in review_ids
        ]
        return TEMPLATES.get_template("study.html").module.examples(examples)  # type: ignore[attr-defined]

    def _rows(self, source: str) -> pd.DataFrame:
        return self.statistics[source].set_index("review_id")

    def _card(
        self, source: Source, item: str, row: pd.Series, measure: Measure | None
    ) -> dict[str, Any]:
        column, label = measure.shown if measure and measure.shown else ("", "")
        text = row.get(measure.text if measure else "text")
        text = text if isinstance(text, str) else row["text"]
        is_real = source.role in ("people", "baseline") or source.only_quotes
        return {
            "source": source,
            "tag": "In customers' own words"
            if source.only_quotes
            else _TAGS.get(source.role, "Generated text"),
            "text": mask_names(self.dataset, item, text) if is_real else text,
            "figure": f"{label}: {row[column]:z.3g}" if pd.notna(row.get(column)) else "",
        }


def largest_misses(
    dataset: Dataset, study: Study, source: str, protocol: str, star: int | None = None
) -> str:
    """The pairs that DeepCoNN was scored on, with the text that it was given for each."""
    pairs, name = study.ratings, f"{protocol}/{source}"
    pairs = pairs if star is None else pairs[pairs["rating"].round() == star]
    worst = pairs.loc[(pairs[name] - pairs["rating"]).abs().nlargest(EXAMPLES).index]
    given = worst[["review_id"]].assign(predicted=worst[name], text=worst.get(f"text/{name}", ""))
    real = study.statistics[HUMAN.name]
    if source == HUMAN.name:
        tables = {source: real.merge(given.drop(columns="text"))}
    else:
        # Version 0.1 kept only the texts that were written from the true stars.
        if f"text/{name}" not in pairs and protocol == "published" and source in study.statistics:
            given = given.drop(columns="text").merge(study.statistics[source])
        tables = {HUMAN.name: real, source: given}
    texts = Texts(dataset, study.sources, tables)
    return texts.side_by_side(worst["review_id"].tolist(), [source], MEASURES["rmse"])
