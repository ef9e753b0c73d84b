"""Scores as tables for people to read."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..metrics.catalog import MEASURES
from ..study.comparison import Comparison
from ..study.contests import Hurdle, answer_of, evidence_row, sign_of
from ..study.questions import Verdict
from ..study.results import Study
from ..study.sources import HUMAN, Source

_MEASURES_A_TABLE = 5
_ADVANTAGES = {"yes": "better", "no": "worse", "no clear difference": "can't tell"}


def score_tables(scores: pd.DataFrame, sources: Mapping[str, Source]) -> dict[str, pd.DataFrame]:
    """Every figure with its 95% interval, in a table for each group of measures.

    Rating errors have a column for each protocol, or if those would be too many, a table.
    """
    order = {name: number for number, name in enumerate(MEASURES)}
    rows = scores.sort_values("metric", key=lambda names: names.map(order), kind="stable")
    rows = rows.assign(group=[MEASURES[name].group for name in rows["metric"]])
    tables: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for group, own in rows.groupby("group", sort=False):
        is_wide = len(own[["metric", "protocol"]].drop_duplicates()) > _MEASURES_A_TABLE
        for row in own.to_dict("records"):
            measure = MEASURES[row["metric"]]
            text = measure.with_interval(row["value"], row["low"], row["high"])
            if not np.isnan(p := row["p_value"]):
                text += ", p < 0.001" if p < 0.001 else f", p = {p:.3f}"
            if np.isnan(row["low"]) and not np.isnan(row["value"]):
                text += f" (n = {row['rows']:,})"
            protocol = f", {row['protocol']}" if isinstance(row["protocol"], str) else ""
            table = tables[f"{group}{protocol * is_wide}"]
            table[measure.label + protocol * (not is_wide)][row["source"]] = text
    return {heading: _by_source(cells, sources) for heading, cells in tables.items()}


def latex_tables(scores: pd.DataFrame, sources: Mapping[str, Source]) -> str:
    tables = score_tables(scores, sources)
    return "\n".join(f"% {name}\n{latex(table)}" for name, table in tables.items())


def evidence_table(study: Study, verdict: Verdict) -> pd.DataFrame:
    names = {"advantage": "Advantage", "low": "From", "high": "To"}
    return pd.DataFrame(
        {
            "Source": study.sources[row["source"]].label,
            "Against": study.sources[row["against"]].label if row["against"] else "The bar",
            "Measure": MEASURES[row.get("metric", verdict.metric)].label,
            **{label: round(row[name], 3) for name, label in names.items()},
        }
        for row in verdict.evidence
    )


def comparison_table(comparison: Comparison) -> pd.DataFrame:
    """A row for each measure: each source's figure, and its paired advantage over the first."""
    scorer, told = comparison.scorer, comparison.told_stars
    first, columns = next(iter(told)), {}
    for name, source in scorer.sources.items():
        columns[source.label] = {
            "Told the true stars": {True: "yes", False: "no", None: ""}[told.get(name)],
            "Reviews": f"{len(comparison.statistics[name]):,}",
        }
        gains = {}
        for measure in (one for one in MEASURES.values() if scorer.tables(name, one.name)):
            row, estimate = (
                f"{measure.label} ({measure.direction})",
                scorer.estimate(name, measure.name),
            )
            columns[source.label][row] = measure.with_interval(estimate.value, *estimate.interval())
            if name not in (HUMAN.name, first) and scorer.tables(first, measure.name):
                gains[row] = _advantage(comparison, name, Hurdle(measure.name, first))
        if gains:
            columns[f"{source.label}: advantage over the first"] = gains
    return pd.DataFrame(columns).fillna("").rename_axis("Measure").reset_index()


def latex(table: pd.DataFrame) -> str:
    """A booktabs table in which every cell is plain text."""
    plain = table.rename(columns=lambda name: name.replace("★", "stars"))
    styler = plain.style.format(escape="latex", precision=3).format_index(escape="latex", axis=1)
    return styler.hide(axis="index").to_latex(hrules=True).replace("p < ", "p $<$ ")


def _advantage(comparison: Comparison, source: str, hurdle: Hurdle) -> str:
    if not comparison.scorer.by_training(source, hurdle.metric, beside=hurdle.rival):
        return "no reviews in common"
    row = evidence_row(source, hurdle, hurdle.margin(comparison.scorer, source))
    word = "" if np.isnan(row["low"]) else f"{_ADVANTAGES[answer_of(sign_of(row))]}: "
    return word + MEASURES[hurdle.metric].with_interval(row["advantage"], row["low"], row["high"])


def _by_source(cells: dict[str, dict[str, str]], sources: Mapping[str, Source]) -> pd.DataFrame:
    table = pd.DataFrame(cells).reindex(list(sources)).dropna(how="all").fillna("")
    return table.rename(index=lambda name: sources[name].label).rename_axis("Source").reset_index()
