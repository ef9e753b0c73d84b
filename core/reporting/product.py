"""What reviewers say of a product: the charts and the marked sentences of the Product page."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from textwrap import shorten

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from ..data.dataset import Dataset
from ..data.lookup import reviews_by
from ..opinions.counts import TopicCount, count_topics, topic_counts
from ..opinions.people import names_person
from ..opinions.reading import item_opinions, opinions_in
from ..opinions.stored import unread_sentences
from ..opinions.topics import topics_of
from .cards import TEMPLATES

# Beside the most judged topic, a far rarer one is often a slip of the reader's.
CHARTED_TOPICS, CHARTED_SHARE = 12, 0.07
SIDES = {-1: ("Complaints", "#D55E00"), 1: ("Praise", "#0072B2")}
FIRST_GLIMPSE = 16
MOST_PERIODS, JUDGES_PER_PERIOD = 16, 4


def glimpses(dataset: Dataset, item: str) -> Iterator[tuple[int, int, tuple[TopicCount, ...]]]:
    """While an item is first read: how many of how many reviews are done, and their counts."""
    reviews = reviews_by(dataset, "item", item)
    if not unread_sentences(dataset, reviews["text"].tail(FIRST_GLIMPSE).tolist()):
        return
    done = 0
    while done < len(reviews):
        yield done, len(reviews), count_topics(opinions_in(dataset, reviews.head(done)))
        done += max(FIRST_GLIMPSE, done // 3)


def side_by_side(dataset: Dataset, items: Sequence[str]) -> dict[str, list[TopicCount]]:
    """Each topic's count for every item, by the first one's name for it. The most judged first."""
    table: dict[str, list[TopicCount]] = {}
    for place, item in enumerate(items):
        counts = topic_counts(dataset, item)
        names = topics_of(dataset, items[0], [count.topic for count in counts])
        for name, count in zip(names, counts, strict=True):
            name = name or count.topic
            table.setdefault(name, [TopicCount(name, 0, 0, 0)] * len(items))[place] = count
    totals = [len(reviews_by(dataset, "item", item)) or 1 for item in items]

    def share(name: str) -> float:
        return sum(count.judges / total for count, total in zip(table[name], totals, strict=True))

    return {name: table[name] for name in sorted(table, key=share, reverse=True)}


def topic_bars(
    table: Mapping[str, Sequence[TopicCount]], titles: Sequence[str], chosen: str = ""
) -> go.Figure:
    """Complaints to the left and praise to the right. A bar's custom data is its topic."""
    judges = {topic: max(count.judges for count in counts) for topic, counts in table.items()}
    least = CHARTED_SHARE * max(judges.values())
    topics = [topic for topic in table if judges[topic] >= least][:CHARTED_TOPICS]
    labels = [f"<b>{escape(t)}</b> " if t == chosen else f"{escape(t)} " for t in topics]
    headings = [escape(shorten(title, 28, placeholder="…")) for title in titles if titles[1:]]
    figure = make_subplots(cols=len(titles), shared_yaxes=True, subplot_titles=headings)
    for place in range(len(titles)):
        counts = [table[topic][place] for topic in topics]
        sizes = {-1: [count.complaints for count in counts], 1: [count.praise for count in counts]}
        for side, numbers in sizes.items():
            bars = go.Bar(
                x=[side * number for number in numbers],
                y=labels,
                text=[f"{number:,}" if number else "" for number in numbers],
                customdata=[[topic] for topic in topics],
                name=SIDES[side][0],
                marker_color=SIDES[side][1],
                showlegend=place == 0,
                orientation="h",
                textposition="outside",
                cliponaxis=False,
                hoverinfo="none",
                unselected_marker_opacity=1,
            )
            figure.add_trace(bars, row=1, col=place + 1)
        left, right = (max(numbers, default=0) for numbers in sizes.values())
        room = 0.1 * len(titles) * (left + right) or 1
        figure.update_xaxes(range=[-left - room, right + room], visible=False, col=place + 1)
    figure.update_yaxes(autorange="reversed", type="category", automargin=True, tickfont_size=14)
    return _finished(figure, 90 + 30 * len(topics))


def change_over_time(dataset: Dataset, item: str, topic: str) -> go.Figure | None:
    """Praise and complaints in each month, quarter or year. None if the dates do not allow it."""
    opinions = item_opinions(dataset, item)
    dated = opinions[(opinions["topic"] == topic) & (opinions["date"] != "")]
    dates = pd.to_datetime(dated["date"].str[:10], format="ISO8601")
    most = min(MOST_PERIODS, dated["user"].nunique() // JUDGES_PER_PERIOD)
    if most < 2:
        return None
    for unit, pattern in (("M", "%b %Y"), ("Q", "Q%q %Y"), ("Y", "%Y")):  # noqa: B007
        periods = pd.period_range(dates.min(), dates.max(), freq=unit)
        if len(periods) <= most:
            break
    if len(periods) < 2:
        return None
    figure = go.Figure()
    for side, (name, colour) in SIDES.items():
        rows = dated["side"] == side
        users = dated["user"][rows].groupby(dates[rows].dt.to_period(unit)).nunique()
        numbers = users.reindex(periods, fill_value=0)
        figure.add_bar(
            x=periods.strftime(pattern),
            y=side * numbers,
            text=[f"{number:,}" if number else "" for number in numbers],
            name=name,
            marker_color=colour,
            textposition="outside",
            cliponaxis=False,
            hoverinfo="none",
        )
    figure.update_xaxes(type="category").update_yaxes(visible=False)
    return _finished(figure, 280)


def marked_sentences(
    dataset: Dataset, item: str, topic: str, side: int, limit: int
) -> tuple[str, bool]:
    """HTML of what the first `limit` reviewers behind a count wrote, and whether more are left."""
    opinions = item_opinions(dataset, item)
    rows = opinions[(opinions["topic"] == topic) & (opinions["side"] == side)]
    rows = rows.sort_values(["date", "helpful_ratio"], ascending=False, kind="stable")
    users = rows["user"].unique()
    rows = rows[rows["user"].isin(users[:limit])]
    sentences = rows["sentence"].unique().tolist()
    is_private = dict(zip(sentences, names_person(dataset, item, sentences), strict=True))
    reviews = [
        {
            "rating": own["rating"].iloc[0],
            "date": own["date"].iloc[0][:10],
            "sentences": [
                _pieces(str(sentence), said)
                for sentence, said in own.groupby("sentence", sort=False)
                if not is_private[sentence]
            ],
        }
        for _, own in rows.groupby("user", sort=False)
    ]
    html = TEMPLATES.get_template("product.html").render(reviews=reviews, colour=SIDES[side][1])
    return html, len(users) > limit


def _pieces(sentence: str, opinions: pd.DataFrame) -> list[tuple[str, str]]:
    """The sentence in runs, each marked "aspect", "opinion" or ""."""
    kinds = [""] * len(sentence)
    for kind in ("opinion", "aspect"):
        for start, end in opinions[f"{kind}_span"]:
            kinds[start:end] = [kind] * (end - start)
    starts = [place for place, kind in enumerate(kinds) if not place or kind != kinds[place - 1]]
    ends = [*starts[1:], len(sentence)]
    return [(kinds[start], sentence[start:end]) for start, end in zip(starts, ends, strict=True)]


def _finished(figure: go.Figure, height: int) -> go.Figure:
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yref": "container"}
    return figure.update_layout(
        height=height,
        barmode="relative",
        bargap=0.25,
        margin={"l": 10, "r": 10, "t": 30, "b": 30},
        legend=legend | {"itemclick": False, "itemdoubleclick": False},
        font_size=14,
        dragmode=False,
    )
