"""One HTML file that opens offline and prints well: a study, or else sample recommendations."""

from typing import Any

from markupsafe import Markup
from plotly.offline import get_plotlyjs

from ..data.dataset import Dataset
from ..explaining.recommend import recommend
from ..metrics.catalog import MEASURES
from ..study.advice import RULE, advice
from ..study.imports import ImportScores, list_imports, score_import
from ..study.protocols import PROTOCOLS
from ..study.questions import CLAIMS, SCORECARD
from ..study.results import Study
from ..study.sources import HUMAN
from ..text import LEARNED_WORDS
from . import answers, charts, published
from .cards import TEMPLATES, recommendation_card, stylesheet, table_html
from .examples import Texts
from .tables import score_tables

SAMPLE_READERS, SAMPLE_ITEMS = 3, 3


def report_html(dataset: Dataset, study: Study | None = None) -> str:
    """Imported texts are scored in it either way."""
    imports = [score_import(dataset, imported) for imported in list_imports(dataset)]
    scored: list[Study | ImportScores] = [*([study] if study else []), *imports]
    signatures = {
        name: signature
        for one in reversed(scored)
        for name, signature in zip(one.scores["metric"], one.scores["signature"], strict=True)
    }
    return TEMPLATES.get_template("report.html").render(
        dataset=dataset,
        study=study,
        imports=[(one, score_tables(one.beside_baselines, one.sources)) for one in imports],
        measures=[(MEASURES[name], signatures[name]) for name in MEASURES if name in signatures],
        sources={source.label: source for one in scored for source in one.sources.values()},
        learned_words=LEARNED_WORDS,
        table_html=table_html,
        stylesheet=Markup(stylesheet() + answers.study_stylesheet()),
        **(_of_study(dataset, study) if study else {"samples": _samples(dataset)}),
    )


def _of_study(dataset: Dataset, study: Study) -> dict[str, Any]:
    judged = [row["source"] for row in study.verdicts["ratings"].evidence]
    more = [charts.discrepancy_by_star(study, "fair", [HUMAN.name, *dict.fromkeys(judged)])] * bool(
        judged
    )
    leaders = [verdict.leader for verdict in study.answers_to("readable") if verdict.leader]
    texts = {name: study.statistics[name] for name in (HUMAN.name, *leaders)}
    formulas = [name for name, measure in MEASURES.items() if measure.ends and leaders]
    more += [charts.distributions(texts, study.sources, name, 260) for name in formulas]
    return {
        "answers": answers,
        "advice": advice(study),
        "rule": RULE,
        "columns": [
            (question, charts.scorecard_chart(study, asks)) for asks, question in SCORECARD.items()
        ],
        "claims": [
            (question, published.FINDINGS.get(asks), study.answers_to(asks))
            for asks, question in CLAIMS.items()
        ],
        "verdict_chart": lambda verdict: charts.verdict_chart(study, [verdict]),
        "more_charts": more,
        "embedded": _embedded,
        "examples": Markup(_examples(dataset, study)),
        "tables": score_tables(study.scores, study.sources),
        "protocols": PROTOCOLS,
        "published": published,
        "plotly": Markup(get_plotlyjs()),
    }


def _examples(dataset: Dataset, study: Study) -> str:
    """The very texts that were scored, for the first review with the most stars and the fewest."""
    names = [name for name, one in study.sources.items() if one.role in ("shown", "paper")]
    shared = min((study.statistics[name] for name in names), key=len)
    rows = shared.iloc[list(dict.fromkeys([shared["rating"].argmax(), shared["rating"].argmin()]))]
    return Texts.of(dataset, study).side_by_side(rows["review_id"].tolist(), names)


def _samples(dataset: Dataset) -> list[tuple[str, str, list[str]]]:
    users = dataset.reviews["user"].value_counts().index[:SAMPLE_READERS]
    lists = {user: recommend(dataset, user, top=SAMPLE_ITEMS) for user in users}
    return [
        (dataset.user_names[user], found.note, [recommendation_card(dataset, one) for one in found])
        for user, found in lists.items()
    ]


def _embedded(chart: charts.Chart) -> Markup:
    figure = chart.figure.update_layout(template="plotly_white")
    config = {"staticPlot": True, "responsive": True}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))
