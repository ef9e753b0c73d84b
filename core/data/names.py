"""Names that people can read for users and items. They are shown, never stored or keyed."""

import pandas as pd

_CODE = r"\S*\d\S*|[A-Z]{10}|[\w-]{20,}"
_HANDLE = r"(?:[a-z\d]+-)*[a-z]{3,}(?:-[a-z\d]+)*-[a-z]{3,}(?:-[a-z\d]+)*"
_REVIEWS_READ = 12
_MOST_PRODUCTS_DESCRIBED = 20_000


def reader_names(users: pd.Series) -> pd.Series:
    """Numbered in the order of their ids, so that the id "reader-12" is "Reader 12"."""
    ids = pd.Index(users.unique(), name="user").sort_values()
    ids = ids[ids.str.len().to_numpy().argsort(kind="stable")]
    return "Reader " + pd.Series(range(1, len(ids) + 1), index=ids).astype("str")


def product_names(reviews: pd.DataFrame) -> pd.Series:
    """Titles, with the id added to those that are shared. An untitled product is described."""
    titles = reviews.loc[~reviews["item"].duplicated(), ["item", "title"]]
    names = titles.set_index("item")["title"].str.replace("\n", " ")
    ids = names.index.to_series()
    untitled = names == ids
    # Ids may be names, such as "Emma" or "1984"; where most are not, none is taken for one.
    is_code = ids.str.fullmatch(_CODE) & ~ids.str.fullmatch(_HANDLE)
    if untitled.any() and is_code[untitled].mean() > 0.5:
        words = _telling_words(reviews, ids[untitled])
        names = names.mask(
            untitled, "Product " + ids + (": " + words).reindex(ids.index).fillna("")
        )
    # An id that is not one word may hold what was removed from the title.
    numbers = pd.Series(range(1, len(ids) + 1), index=ids.index).astype("str")
    marks = ids.where(ids.str.fullmatch(r"[A-Za-z\d_./:#-]+"), numbers)
    while (shared := names.duplicated(keep=False)).any():
        names = names.mask(shared, names + " (" + marks + ")")
    return names


def _telling_words(reviews: pd.DataFrame, items: pd.Series) -> pd.Series:
    """Up to three words that several of an item's `train` reviews use, and few other items' do."""
    import polars as pl

    rows = reviews.loc[(reviews["split"] == "train") & reviews["item"].isin(items), ["item"]]
    described = rows["item"].value_counts().index[:_MOST_PRODUCTS_DESCRIBED]
    rows = rows[rows["item"].isin(described)].groupby("item").head(_REVIEWS_READ)
    texts = pl.from_pandas(reviews.loc[rows.index, ["item", "text"]])
    words = pl.col("text").str.slice(0, 500).str.to_lowercase().str.extract_all(r"\[?[\w']+")
    uses = (
        texts.lazy()
        .select("item", word=words.list.unique())
        .explode("word")
        .filter(pl.col("word").str.contains(r"^\p{L}{4,15}$"))
        .group_by("item", "word")
        .len("reviews")
        .with_columns(spread=pl.len().over("word") / len(described))
        .filter((pl.col("reviews") > 1) & (pl.col("spread") < 0.25))
        .with_columns(score=pl.col("reviews") * -pl.col("spread").log())
        .sort("score", "word", descending=[True, False])
        .unique(["item", pl.col("word").str.strip_suffix("s")], keep="first", maintain_order=True)
        .group_by("item")
        .agg(pl.col("word").head(3).str.join(", "))
        .collect()
    )
    return uses.to_pandas().set_index("item")["word"]
