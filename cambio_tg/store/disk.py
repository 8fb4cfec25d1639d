"""The embedded store's file: a SQLite database with one row for each record."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from cambio_tg.problem import Problem

_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE records (name TEXT PRIMARY KEY, stored BLOB NOT NULL, expires INTEGER, due INTEGER);
CREATE INDEX by_expiry ON records (expires);
PRAGMA user_version = {_VERSION};
COMMIT;
"""
# A row that is the same as before is not written, so that it costs no wait for the disk.
_PUT = """
INSERT INTO records VALUES (?1, ?2, ?3, ?4)
ON CONFLICT (name) DO UPDATE SET stored = ?2, expires = ?3, due = ?4
WHERE stored IS NOT ?2 OR expires IS NOT ?3 OR due IS NOT ?4
"""


class Row(NamedTuple):
    """Times are in milliseconds since 1970. `due` is the record's time in the schedule of its kind."""

    name: str
    stored: bytes
    expires: int | None
    due: int | None


class Disk:
    """Each method raises a `Problem` that names the file and the cause. Others may read while one writes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(path):
            if not path.exists():
                path.touch(mode=0o600)  # it holds names and hidden cards
            self._database = sqlite3.connect(path)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            raise Problem(f"{self.path} was written by a newer cambio-tg. Upgrade this one.")
        self._database.execute("PRAGMA journal_mode = WAL")
        # A write returns only when it is on the disk, so that even a power cut does not take it back.
        self._database.execute("PRAGMA synchronous = FULL")
        # What is erased is overwritten with zeros, so that a forgotten name is gone from the file too.
        self._database.execute("PRAGMA secure_delete = ON")
        if not version:
            self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def rows(self, now: int) -> Iterator[Row]:
        """All that has not expired, as it was at one instant."""
        with explained(self.path):
            query = "SELECT * FROM records WHERE expires IS NULL OR expires > ?"
            yield from map(Row._make, self._database.execute(query, (now,)))

    def write(self, rows: Iterable[Row], gone: Iterable[str], now: int) -> None:
        """Writes all of it or nothing, and drops what has expired."""
        database = self._database
        with explained(self.path):
            with database:
                database.executemany(_PUT, rows)
                erased = database.executemany("DELETE FROM records WHERE name = ?", zip(gone)).rowcount
                database.execute("DELETE FROM records WHERE expires <= ?", (now,))
            if erased > 0:
                # The write-ahead log still has earlier copies of what was erased.
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def try_writing(self) -> None:
        """Writes the file's header again, as it is."""
        with explained(self.path):
            self._database.execute(f"PRAGMA user_version = {_VERSION}")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Problem(
            f"Games cannot be kept in {path}: {cause}. "
            "Make that folder writable, with room to spare, or set REDIS_URL."
        ) from None
    except sqlite3.DatabaseError:
        raise Problem(
            f"{path} is damaged. To restore a backup, or to start with an empty store, move the file away."
        ) from None
