"""Copies the SQLite file safely, and puts a copy back."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from campaign.eventstore import versions


def database() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError("This works on SQLite. On PostgreSQL use pg_dump and pg_restore.")
    return Path(connection.settings_dict["NAME"])


def new_name(why: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}-{why}.sqlite3"


def back_up(target: Path) -> None:
    """SQLite's own backup gives a consistent copy, even while the server writes."""
    with closing(sqlite3.connect(database())) as live:
        target.touch(mode=0o600, exist_ok=False)
        try:
            with closing(sqlite3.connect(target)) as copy:
                live.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")  # So that a backup is always one file.
        except sqlite3.Error:
            target.unlink()
            raise


def restore(source: Path) -> Path:
    """Replace the database with a backup, and say where the data that it replaces was put."""
    target = database()
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as backup:
        if not _is_sound(backup):
            raise CommandError(f"{source} is not a sound Plaguebook backup. Nothing was changed.")
        versions.refuse_newer(backup.cursor())
        replaced = _set_aside(target)
        with closing(sqlite3.connect(target)) as live:
            backup.backup(live)
    return replaced


def _is_sound(backup: sqlite3.Connection) -> bool:
    try:
        is_ours = bool(versions.applied_migrations(backup.cursor()))
        return is_ours and backup.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        return False


def _set_aside(live: Path) -> Path:
    live.touch(mode=0o600)
    replaced = new_name("before-restore")
    try:
        back_up(replaced)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise
        # A database too damaged to copy is the usual reason to restore one.
        for file in live.parent.glob(f"{live.name}*"):
            file.rename(f"{replaced}{file.name.removeprefix(live.name)}")
        live.touch(mode=0o600)
    return replaced
