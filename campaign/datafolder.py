"""Gets the database ready for this version, and copies the SQLite file safely."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from campaign.log import triggers


def prepare() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock", mode=0o600):
        if connection.vendor == "sqlite" and not _database().exists():
            _database().touch(mode=0o600)  # SQLite gives its other files the same mode.
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        _refuse_newer(applied, executor.loader)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if applied and connection.vendor == "sqlite":
                back_up(backup_name("before-upgrade"))
            call_command("migrate", verbosity=0)
        triggers.install()


def _refuse_newer(applied: Iterable[tuple[str, str]], loader: MigrationLoader) -> None:
    if any(app == "campaign" and (app, name) not in loader.disk_migrations for app, name in applied):
        raise CommandError("A newer Plaguebook wrote this data, so it was left untouched. Upgrade Plaguebook.")


def backup_name(why: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}-{why}.sqlite3"


def back_up(target: Path) -> None:
    """SQLite's own backup gives a consistent copy, even while the server writes."""
    with closing(sqlite3.connect(_database())) as live:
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
    database = _database()
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as backup:
        try:
            applied = backup.execute("SELECT app, name FROM django_migrations WHERE app = 'campaign'").fetchall()
            sound = applied and backup.execute("PRAGMA quick_check").fetchone() == ("ok",)
        except sqlite3.DatabaseError:
            sound = False
        if not sound:
            raise CommandError(f"{source} is not a sound Plaguebook backup. Nothing was changed.")
        _refuse_newer(applied, MigrationLoader(None))
        database.touch(mode=0o600)
        replaced = backup_name("before-restore")
        try:
            back_up(replaced)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
            # A database too damaged to copy is the usual reason to restore one.
            for file in database.parent.glob(f"{database.name}*"):
                file.rename(f"{replaced}{file.name.removeprefix(database.name)}")
            database.touch(mode=0o600)
        with closing(sqlite3.connect(database)) as live:
            backup.backup(live)
    prepare()
    return replaced


def _database() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError("This works on SQLite. On PostgreSQL use pg_dump and pg_restore.")
    return Path(connection.settings_dict["NAME"])
