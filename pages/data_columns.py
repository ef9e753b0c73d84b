"""The Data page's controls for how a file is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ..core import (
    MAIN_ROLES,
    MANY_COLUMNS,
    REQUIRED,
    ROLES,
    TITLE_ROLES,
    Choice,
    Reading,
    Scale,
    Summary,
    Table,
    TitleTable,
    choose_columns,
    preview,
    recalled_columns,
)
from .data_source import form_key, kept

_DATE_ORDERS = {
    "": "Automatic",
    "day-first": "Day first: 31/12",
    "month-first": "Month first: 12/31",
}
_LABELS = {"status": "Published or not"}


def pick_reading(table: Table, earlier: Summary | None) -> Reading | None:
    """None while a question is open."""
    key = form_key(f"corrections-{table.header_key}")
    corrections = st.session_state.setdefault(key, recalled_columns(table))
    given = {role: names for role, names in corrections.items() if set(names) <= {*table.columns}}
    reading = Reading(given).following(earlier, table) if earlier else Reading(given)
    choice = choose_columns(table.sample, reading.columns)
    if given and given == recalled_columns(table):
        st.caption("The columns are as you chose them for an earlier file with this header.")
    elif choice.layout:
        st.caption(f"This is the {choice.layout} layout.")

    others = [role for role in ROLES if role not in MAIN_ROLES]
    places = dict(zip(MAIN_ROLES, st.columns(len(MAIN_ROLES)), strict=True))
    with st.expander("Date, status, votes and split", bool(choice.doubts.keys() & others)):
        places |= zip(others, st.columns(4) * 2, strict=True)
    for role, place in places.items():
        with place:
            _column_control(role, table, choice, corrections)
    questions = [r for r in places if r in choice.doubts or r in REQUIRED - choice.columns.keys()]
    st.dataframe(preview(table.sample, None if questions else choice.columns), hide_index=True)
    for role in questions:
        could_be = " or ".join(choice.doubts.get(role, ()))
        st.text(f"Which column holds {ROLES[role]}?" + f" It could be {could_be}." * bool(could_be))
    return None if questions else _with_answers(reading, choice, table)


def pick_titles(table: Table) -> TitleTable:
    chosen = {
        role: place.selectbox(
            f"{meaning.removeprefix('the ').capitalize()} in the titles",
            ["", *table.columns],
            format_func=lambda header: header or "Automatic",
            **kept(f"titles-{role}-{table.header_key}"),
        )
        for (role, meaning), place in zip(TITLE_ROLES.items(), st.columns(3), strict=False)
    }
    return TitleTable(table, chosen)


def _column_control(
    role: str, table: Table, choice: Choice, corrections: dict[str, list[str]]
) -> None:
    """It shows what is found, given the corrections so far. Changing it makes one more."""
    label = _LABELS.get(role) or ROLES[role].removeprefix("the ").capitalize()
    key, headers = form_key(f"column-{role}-{table.header_key}"), choice.columns.get(role, [])

    def correct() -> None:
        picked = st.session_state[key]
        corrections[role] = picked if role in MANY_COLUMNS else [picked] * bool(picked)

    if role in MANY_COLUMNS:
        st.session_state[key] = headers
        st.multiselect(label, table.columns, key=key, on_change=correct, placeholder="(none)")
        return
    is_open = role in choice.doubts or role in REQUIRED
    st.session_state[key] = headers[0] if headers else None if is_open else ""
    st.selectbox(
        label,
        table.columns if role in REQUIRED else [*table.columns, ""],
        format_func=lambda header: (
            header or ("(all of one product)" if role == "item" else "(none)")
        ),
        key=key,
        on_change=correct,
    )


def _with_answers(reading: Reading, choice: Choice, table: Table) -> Reading:
    order: Any = ""
    product = ""
    with st.container(horizontal=True):
        scale = st.text_input(
            "Rating scale", placeholder="Automatic, or 1-10", width=200, **kept("scale")
        )
        if "date" in choice.columns:
            order = st.selectbox(
                "Date order",
                list(_DATE_ORDERS),
                format_func=_DATE_ORDERS.__getitem__,
                width=220,
                **kept("date-order"),
            )
        if "item" not in choice.columns:
            product = st.text_input(
                "The one product", placeholder=reading.product or table.stem, **kept("product")
            )
    return replace(
        reading,
        scale=Scale.parse(scale) if scale.strip() else reading.scale,
        date_order=order or reading.date_order,
        product=product.strip() or reading.product,
    )
