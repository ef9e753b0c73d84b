"""Compare: any runs and imported outputs side by side, with no study needed."""

import streamlit as st

from ..core import (
    MAX_SOURCES,
    MEASURES,
    Comparison,
    Dataset,
    Texts,
    comparable,
    compare,
    comparison_table,
    distributions,
    ids_to_fill,
    import_output,
    list_imports,
    read_only,
    read_table,
    table_bytes,
)
from . import choices, figures, parts
from .uploads import uploaded_file


def show() -> None:
    st.title("Compare")
    dataset = choices.chosen_dataset()
    figures.style()
    if not read_only():
        with st.expander("Import another system's texts"), parts.shown_errors():
            _imports(dataset)
    available = {author.source.label: author for author in comparable(dataset)}
    labels = st.multiselect(
        "Sources (the others are compared with the first)",
        available,
        max_selections=MAX_SOURCES,
        placeholder="Choose generators, trained runs, imports or baselines",
        select_all=False,
        key="sources",
        **figures.KEPT,
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        sizes = (100, 300, 1000, 5000)
        rows = st.selectbox("Test reviews", sizes, width=140, key="rows", **figures.KEPT)
        told = st.toggle("Tell whyrec's generators the true stars", True, "told", **figures.KEPT)
        deeply = st.toggle("Also check the sentences (minutes)", key="checks", **figures.KEPT)
    if not labels:
        st.caption("Choose at least one source. Each writes for the same test reviews.")
        return
    with st.spinner("Writing and measuring. The result is kept for next time.", show_time=True):
        compared = compare(dataset, tuple(map(available.__getitem__, labels)), rows, told, deeply)
        table = comparison_table(compared)
    st.subheader("Every measure")
    st.caption(
        "Brackets hold 95% intervals, which are about these runs and not about another training. "
        "Advantages are paired: both sides get the same reviews."
    )
    figures.downloadable_table(table, "comparison")
    texts = Texts(dataset, compared.scorer.sources, compared.statistics)
    st.subheader("Reading level")
    if dataset.english:
        formula = figures.pick_formula()
        figures.chart(
            distributions(texts.statistics, texts.sources, formula),
            f"compare-{formula}",
            lambda source, part: texts.behind(source, formula, part),
        )
    else:
        st.caption("The reading formulas are for English alone.")
    if len(labels) > 1:
        _differences(compared, texts)


def _imports(dataset: Dataset) -> None:
    st.download_button(
        "The test reviews' ids, to fill in",
        lambda: table_bytes(ids_to_fill(dataset)),
        f"{dataset.name}-test-ids.csv",
        icon=figures.DOWNLOAD,
    )
    upload = uploaded_file("A table with text, and either review_id or user and item", "import")
    told = st.checkbox("That system was told the true stars")
    if upload and st.button("Import"):
        import_output(dataset, read_table(upload), upload.name, told)
        st.success("Imported. Choose it among the sources.")
    for one in list_imports(dataset):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(one.source.label, width="stretch")
            warning = "This deletes whyrec's copy of these texts, not your file."
            figures.delete_button(one.entry.key, warning, one.entry.delete)


def _differences(compared: Comparison, texts: Texts) -> None:
    st.subheader("Where two differ most")
    first, *others = compared.told_stars
    left, right = st.columns(2)
    other = left.selectbox(
        "The first against", others, format_func=lambda n: texts.sources[n].label
    )
    shown = {
        measure.shown[1]: name
        for name, measure in MEASURES.items()
        if measure.shown and all(compared.scorer.tables(one, name) for one in (first, other))
    }
    st.html(texts.widest_differences(first, other, shown[right.selectbox("By", shown)]))
