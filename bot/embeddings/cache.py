"""Vectors kept under BOT_HOME, by folder, model and text. A kill loses at most one batch."""

import logging
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bot.embeddings.embedder import Embedder, EmbeddingFailure

if TYPE_CHECKING:
    from bot.embeddings.embedder import Matrix

_STORED_AS = np.float16  # Half the size, and no similarity changes by more than 0.001.
_SECONDS_FOR_A_LOCK = 30

logger = logging.getLogger(__name__)


def cached_vectors(
    texts: Sequence[str],
    embedder: Embedder,
    home: Path,
    folder: Path,
    progress: Callable[[int, int], None] | None,
) -> "Matrix":
    """A unit row for each text. Only new texts are embedded, and those that have gone are forgotten."""
    path = home / "vectors" / f"{_digest(f'{folder} {embedder.name}').hex()}.sqlite"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            return _through(str(path), texts, embedder, progress)
        except sqlite3.OperationalError:
            raise
        except (sqlite3.DatabaseError, ValueError):  # Damaged, or the model behind the name has changed.
            path.unlink()
            return _through(str(path), texts, embedder, progress)
    except (OSError, sqlite3.Error) as error:
        remedy = "Set BOT_HOME to a writable folder with free space."
        logger.warning(
            "Cannot keep vectors in %s (%s), so they are made at each start. %s", home, error, remedy
        )
    return _through(":memory:", texts, embedder, progress)


def unit_rows(vectors: "Matrix") -> "Matrix":
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1), np.float32)


def _through(
    database: str, texts: Sequence[str], embedder: Embedder, progress: Callable[[int, int], None] | None
) -> "Matrix":
    digests = [_digest(text) for text in texts]
    with closing(sqlite3.connect(database, timeout=_SECONDS_FOR_A_LOCK)) as store:
        store.execute("PRAGMA synchronous = OFF")  # Safe against a kill; a damaged cache is only made again.
        store.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        known: dict[bytes, bytes] = dict(store.execute("SELECT digest, vector FROM vectors"))
        new = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in known}
        # Texts of one length go together, since a batch is padded to its longest.
        waiting = sorted(new, key=lambda digest: len(new[digest]))
        for start in range(0, len(waiting), embedder.batch_size):
            batch = waiting[start : start + embedder.batch_size]
            vectors = unit_rows(embedder.embed([new[digest] for digest in batch])).astype(_STORED_AS)
            rows = [(digest, vector.tobytes()) for digest, vector in zip(batch, vectors, strict=True)]
            with store:
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            known.update(rows)
            if progress:
                progress(start + len(batch), len(waiting))
        with store:
            store.executemany("DELETE FROM vectors WHERE digest = ?", zip(known.keys() - set(digests)))
    if len({len(known[digest]) for digest in digests}) > 1:
        if len(new) < len(set(digests)):
            raise ValueError("the stored vectors are of another size")
        raise EmbeddingFailure("the embedding model gives vectors of different sizes. Choose another.")
    matrix = np.empty((len(digests), len(known[digests[0]]) // _STORED_AS().nbytes), np.float32)
    for row, digest in enumerate(digests):
        matrix[row] = np.frombuffer(known[digest], _STORED_AS)
    return matrix


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=12).digest()
