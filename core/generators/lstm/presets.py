"""What a network is and how it is trained, at each size."""

from dataclasses import dataclass, replace

from ...settings import setting


@dataclass(frozen=True)
class NetworkSettings:
    """The defaults are the paper's (section 4.1.2), and Dong et al.'s where it is silent."""

    hidden_size: int = setting(512, low=1)
    layers: int = setting(2, low=1)
    # 0 means one-hot vectors.
    embedding_size: int = setting(512)
    attribute_size: int = setting(64, low=1)
    # Applies when the embedding and the hidden layer are equally wide.
    tie_embeddings: bool = False
    dropout: float = setting(0.2, high=0.95)
    # Every weight starts uniform in [-init_range, init_range].
    init_range: float = setting(0.08)
    # A word seen `min_count` times is in the vocabulary. Rarer ones fill it to `extra_words`.
    min_count: int = setting(16, low=1, high=16)
    extra_words: int = setting(0)
    # Users with fewer reviews share the unknown user's vector.
    min_user_reviews: int = setting(1, low=1)
    # How often an id is hidden in training, which is how the unknown vectors learn.
    id_dropout: float = setting(0.05, high=1)
    optimizer: str = setting("rmsprop", choices=("rmsprop", "muon"))
    learning_rate: float = setting(0.002)
    weight_decay: float = setting(0.0)
    # "paper": x 0.95 in each epoch after the tenth. "linear": down to zero at the last batch.
    schedule: str = setting("paper", choices=("paper", "linear"))
    clip: float = setting(5.0)
    batch_size: int = setting(50, low=1)
    epochs: int = setting(100, low=1)
    # Ends training early on large data, and lets it run longer on small. 0 means exactly `epochs`.
    max_batches: int = setting(0)


_PAPER = NetworkSettings()
_QUICK_WORD = replace(
    _PAPER,
    hidden_size=256,
    layers=1,
    embedding_size=256,
    tie_embeddings=True,
    dropout=0.1,
    extra_words=3000,
    min_user_reviews=2,
    id_dropout=0.2,
    optimizer="muon",
    learning_rate=0.014,
    weight_decay=0.3,
    schedule="linear",
    batch_size=48,
    epochs=5,
    max_batches=1400,
)
_QUICK_CHAR = replace(
    _QUICK_WORD,
    embedding_size=64,
    dropout=0.0,
    learning_rate=0.02,
    weight_decay=0.05,
    epochs=4,
    max_batches=550,
)

PRESETS = {
    ("word", "quick"): _QUICK_WORD,
    ("char", "quick"): _QUICK_CHAR,
    ("word", "standard"): replace(
        _QUICK_WORD,
        hidden_size=384,
        embedding_size=384,
        dropout=0.25,
        learning_rate=0.01,
        extra_words=6000,
        epochs=12,
        max_batches=12_000,
    ),
    ("char", "standard"): replace(
        _QUICK_CHAR, hidden_size=512, dropout=0.1, batch_size=48, epochs=10, max_batches=6000
    ),
    ("word", "paper"): _PAPER,
    ("char", "paper"): replace(_PAPER, embedding_size=0),
}
