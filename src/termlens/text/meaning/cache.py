"""Vectors kept on disk between sessions, in a folder that only their owner can read.

It holds a hash of each text and its vector. When it is full the oldest go first. A cache that
cannot be read or written is passed over.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from termlens.core.arrays import blocks

FOLDER_VARIABLE, SIZE_VARIABLE = "TERMLENS_CACHE", "TERMLENS_CACHE_MB"
DEFAULT_MEGABYTES = 500
ROW_OVERHEAD = 1.4  # bytes of file for each byte of key and vector, with the index and page ends
KEYS_AT_ONCE = 900


def cache_file() -> Path:
    folder = os.environ.get(FOLDER_VARIABLE) or user_cache_path("termlens", appauthor=False)
    return Path(folder).expanduser() / "vectors" / "vectors.sqlite"


def look_up(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    """The vectors that are kept for any of some keys."""
    found: dict[bytes, bytes] = {}
    for database in _database():
        with _forgiving(), closing(database):
            for part in blocks(len(keys), KEYS_AT_ONCE):
                marks = ",".join("?" * len(keys[part]))
                query = f"SELECT key, vector FROM vectors WHERE key IN ({marks})"
                found.update(database.execute(query, keys[part]))
    return found


def keep(vectors: Mapping[bytes, bytes]) -> None:
    """Add some vectors of one size, first dropping the oldest if they would not fit."""
    if not vectors:
        return
    row_bytes = ROW_OVERHEAD * sum(map(len, next(iter(vectors.items()))))
    rows = list(vectors.items())[: int(_limit() / row_bytes)]
    for database in _database():
        with _forgiving(), closing(database), database:
            while _used(database) + len(rows) * row_bytes > _limit():
                oldest = "SELECT rowid FROM vectors ORDER BY rowid LIMIT ?"
                drop = f"DELETE FROM vectors WHERE rowid IN ({oldest})"
                if not database.execute(drop, [len(rows) // 4 + 1]).rowcount:
                    break
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


def _limit() -> int:
    setting = os.environ.get(SIZE_VARIABLE) or str(DEFAULT_MEGABYTES)
    if not setting.isdecimal():
        raise ValueError(
            f"{SIZE_VARIABLE} is {setting!r:.80}; give whole megabytes, or 0 for none."
        )
    return int(setting) * 1_000_000


def _used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _database() -> list[sqlite3.Connection]:
    """A connection, or none if the cache is off or cannot be opened."""
    if _limit():
        with _forgiving():
            path = cache_file()
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.parent.chmod(0o700)
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
            database = sqlite3.connect(path, timeout=5)
            database.executescript(
                "PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)"
            )
            return [database]
    return []


@contextmanager
def _forgiving() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError):  # read-only, full or busy
        pass
    except sqlite3.DatabaseError:  # damaged, so the next use starts afresh
        with _forgiving():
            cache_file().unlink()
