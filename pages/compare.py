"""Compare: any runs and imported outputs side by side, with no study needed."""

import streamlit as st

from ..core.access import read_only
from ..core.data.dataset import Dataset
from ..core.data.reading.tables import read_table
from ..core.metrics.catalog import METRICS
from ..core.reporting import charts, tables
from ..core.study.comparison import comparable, compare, import_output
from ..core.study.scores import Scorer
from ..core.study.sources import source_info
from . import choices, figures, parts
from .uploads import uploaded_file


def show() -> None:
    st.title("Compare")
    dataset = choices.chosen_dataset()
    if not read_only():
        with st.expander("Import another system's texts"), parts.shown_errors():
            _import_form(dataset)
    available = comparable(dataset)
    with st.form("comparison", border=False):
        names = st.multiselect(
            "Sources (the others are compared with the first)",
            available,
            list(available)[:2],
            format_func=lambda name: source_info(name).label,
            key=f"compared-{dataset.key}",
        )
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            rows = st.selectbox("Test reviews", (100, 300, 1000, 5000), width=140)
            told_stars = st.toggle("Tell whyrec's generators the true stars", True)
            st.form_submit_button("Compare", type="primary")
    if not names:
        st.caption("Choose at least one source.")
        return
    with st.spinner("Writing and measuring. The result is kept for next time.", show_time=True):
        sources = tuple((name, available[name]) for name in names)
        scorer, table = compare(dataset, sources, rows, told_stars)
    st.subheader("Every measure")
    st.caption(
        "Brackets hold 95% intervals. Advantages are paired: both sides get the same reviews."
    )
    figures.downloadable_table(table, "comparison")
    st.subheader("Reading level")
    if dataset.english:
        _reading_level(dataset, scorer)
    else:
        st.caption("The reading formulas are for English alone.")
    if len(names) > 1:
        _differences(dataset, scorer, names)


def _import_form(dataset: Dataset) -> None:
    upload = uploaded_file(
        "A table with the columns review_id and text, for test reviews", "import"
    )
    told = st.checkbox("That system was told the true stars")
    if upload and st.button("Import"):
        import_output(dataset, read_table(upload), upload.name, told)
        st.success("Imported. Choose it among the sources.")


def _reading_level(dataset: Dataset, scorer: Scorer) -> None:
    formula = figures.pick_formula()
    figure = charts.distributions(scorer.statistics, formula)
    clicked = figures.chart(figure, f"compare-{formula}")
    if clicked and clicked[0] in scorer.statistics:
        texts, human = scorer.statistics[clicked[0]], scorer.statistics["human"]
        table = tables.reviews_behind(dataset, texts, human, formula, clicked[1])
        figures.text_table(table, f"The reviews behind “{source_info(clicked[0]).label}”")


def _differences(dataset: Dataset, scorer: Scorer, names: list[str]) -> None:
    st.subheader("Where two differ most")
    left, right = st.columns(2)
    other = left.selectbox(
        "The first against", names[1:], format_func=lambda n: source_info(n).label
    )
    measures = ("bleu", "tone", "flesch") if dataset.english else ("bleu",)
    metric = right.selectbox("By", measures, format_func=lambda name: METRICS[name].label)
    pair = {name: scorer.statistics[name] for name in (names[0], other)}
    table = tables.widest_differences(dataset, pair, scorer.statistics["human"], metric)
    figures.text_table(table, "The widest differences come first.")
