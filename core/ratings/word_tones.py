"""How far each word goes with high or low stars in `train`: the start of DeepCoNN's vectors."""

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, per_dataset, short_texts
from ..storage.store import Parts, Step
from ..text import word_tokens

WORD_TONES = Step("word-tones", 1)
REVIEWS_PER_STAR = 12_000
# The tone of the strongest words, such as "great" and "broke".
STRONG = 4.0


@per_dataset()
def word_tones(dataset: Dataset) -> dict[str, float]:
    return WORD_TONES.entry(dataset).fill(lambda: _fit(dataset.train)).read("tones.json")


def _fit(train: pd.DataFrame) -> Parts:
    """Ridge regression of the stars on the words, with more weight on the rare stars."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.utils.class_weight import compute_sample_weight

    drawn = train.iloc[np.argsort(pd.util.hash_pandas_object(train["review_id"], index=False))]
    rows = drawn.groupby(drawn["rating"].round()).head(REVIEWS_PER_STAR)
    vectorizer = TfidfVectorizer(analyzer=word_tokens, binary=True, use_idf=False)
    words = vectorizer.fit_transform(short_texts(rows))
    weights = compute_sample_weight("balanced", rows["rating"].round()) ** 0.5
    slopes = Ridge(alpha=5, solver="lsqr").fit(words, rows["rating"], weights).coef_
    tones = (STRONG * slopes / (np.quantile(np.abs(slopes), 0.998) or 1)).round(3)
    return {
        "tones.json": dict(zip(vectorizer.get_feature_names_out(), tones.tolist(), strict=True))
    }
