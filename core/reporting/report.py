"""One HTML file that holds a study, opens offline and prints well."""

from dataclasses import replace

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from ..data.dataset import Dataset
from ..data.lookup import find_by_name, listed_names
from ..explaining.explain import explain
from ..metrics.catalog import METRICS, READABILITY_NAMES
from ..study.results import Study
from ..study.sources import NETWORKS, source_info
from ..study.summary import advice, verdict_chart
from ..training.runs import list_runs
from . import charts, published
from .cards import TEMPLATES, explanation_card, stylesheet, table_html
from .tables import study_tables


def report_html(dataset: Dataset, study: Study) -> str:
    verdicts = list(study.verdicts.values())
    more = []
    if dataset.english:
        readable = study.verdicts["readable"]
        others = [name for name in READABILITY_NAMES if name != readable.metric]
        more = [verdict_chart(study, replace(readable, metric=name)) for name in others]
    if evidence := study.verdicts["ratings"].evidence:
        sources = ["human", *dict.fromkeys(row["source"] for row in evidence)]
        more.append(charts.discrepancy_by_star(study.protocol_scores("fair"), sources))
    return TEMPLATES.get_template("report.html").render(
        dataset=dataset,
        study=study,
        advice=advice(study),
        verdicts=[(verdict, _embedded(verdict_chart(study, verdict))) for verdict in verdicts],
        more_charts=map(_embedded, more),
        examples=_examples(dataset, study),
        tables=study_tables(study),
        table_html=table_html,
        published=published,
        metrics=[METRICS[name] for name in study.scores["metric"].unique()],
        sources=[source_info(name) for name in study.scores["source"].unique()],
        stylesheet=Markup(stylesheet()),
        plotly=Markup(get_plotlyjs()),
    )


def _examples(dataset: Dataset, study: Study) -> list[tuple[str, list[str]]]:
    """The most reviewed product at both ends of the scale: examples that nobody picked."""
    pair = [find_by_name(dataset, c, listed_names(dataset, c)[0]) for c in ("user", "item")]
    (user, _), (item, title) = filter(None, pair)
    runs = [run for run in list_runs(dataset) if study.runs.get(run.spec.model) == run.id]
    networks = [run for run in runs if run.spec.model in NETWORKS]
    shown: dict[str, str | None] = {"grounded": None}
    shown |= {r.spec.model: r.id for r in sorted(networks, key=lambda r: r.spec.model[-4:])[-1:]}
    return [
        (
            f"{title}, at {stars} of 5 stars",
            [
                explanation_card(
                    dataset, model, explain(dataset, user, item, rating=stars, run=run)
                )
                for model, run in shown.items()
            ],
        )
        for stars in (5, 1)
    ]


def _embedded(figure: go.Figure | None) -> Markup:
    if figure is None:
        return Markup()
    figure.update_layout(template="plotly_white", width=700)
    return Markup(
        figure.to_html(full_html=False, include_plotlyjs=False, config={"staticPlot": True})
    )
