"""What the reader made of each sentence, kept so that none is read twice.

Sentences are asked for by product, by reader and in bulk, by several processes at once, so they
are rows of one SQLite file for each data set.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock

from ..data.dataset import Dataset
from ..errors import InputError
from ..storage.files import replacing
from ..storage.store import Step
from ..text import sentences
from .reader import Opinion, mark, read_texts
from .spans import Marked

# Raise its version with each new adapter, and with each change to `decode`.
MARKS = Step("marks", 3)
_WAIT_SECONDS = 120
_SELECT = "SELECT key, value FROM results WHERE key IN (SELECT value FROM json_each(?))"


def stored_opinions(dataset: Dataset, texts: Sequence[str]) -> list[list[Opinion]]:
    """`read_texts`, for the data set's own reviews."""
    return read_texts(texts, partial(_stored_marks, dataset))


def unread_sentences(dataset: Dataset, texts: Sequence[str]) -> list[str]:
    """The distinct sentences of these reviews that are not stored yet."""
    keys = {_digest("sentence", one): one for text in texts for one in sentences(text)}
    found = _stored(dataset, list(keys))
    return [sentence for key, sentence in keys.items() if key not in found]


def remembered(
    dataset: Dataset, kind: str, texts: Sequence[str], compute: Callable[[list[str]], list]
) -> list:
    """`compute(texts)`, which gives a JSON value for each, called only with those not stored."""
    keys = [_digest(kind, text) for text in texts]
    found = _stored(dataset, keys)
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
    if missing:
        values = [json.dumps(one, separators=(",", ":")) for one in compute(list(missing.values()))]
        rows = list(zip(missing, values, strict=True))
        with _database(dataset) as database:
            database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)
        found.update(rows)
    return [json.loads(found[key]) for key in keys]


def _stored(dataset: Dataset, keys: list[str]) -> dict[str, str]:
    with _database(dataset) as database:
        return dict(database.execute(_SELECT, [json.dumps(keys)]))


def _stored_marks(dataset: Dataset, distinct: list[str]) -> list[list[Marked]]:
    return [
        [Marked(tuple(aspect), tuple(opinion), *rest) for aspect, opinion, *rest in marks]
        for marks in remembered(dataset, "sentence", distinct, mark)
    ]


def _digest(kind: str, text: str) -> str:
    return hashlib.blake2b(f"{kind}\n{text}".encode(), digest_size=12).hexdigest()


@contextmanager
def _database(dataset: Dataset) -> Iterator[sqlite3.Connection]:
    """One transaction."""
    path, *earlier = (MARKS.folder(dataset, key) / f"{MARKS.key}.sqlite" for key in dataset.lineage)
    try:
        if not path.exists():
            _create(path, [one for one in earlier if one.exists()])
        with closing(sqlite3.connect(path, _WAIT_SECONDS)) as database, database:
            yield database
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot use {path}: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path} is damaged. Delete it, and the reviews will be read again."
        ) from error


def _create(path: Path, earlier: list[Path]) -> None:
    """A data set that extends others starts with what was read of them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        with replacing(path) as scratch, closing(sqlite3.connect(scratch, _WAIT_SECONDS)) as new:
            new.execute("CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")
            for other in earlier:
                new.execute("ATTACH ? AS earlier", [str(other)])
                with new:
                    new.execute("INSERT OR IGNORE INTO results SELECT * FROM earlier.results")
                new.execute("DETACH earlier")
