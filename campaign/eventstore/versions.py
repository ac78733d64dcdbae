"""Keeps this version's hands off a database that a newer one wrote."""

import sqlite3

from django.core.management import CommandError
from django.db.backends.utils import CursorWrapper
from django.db.migrations.loader import MigrationLoader

from diseases.events import RULES_REVISION
from diseases.events.formats import FORMAT_VERSION

# Plain SQL, since a backup is checked before Django can open it.
Cursor = CursorWrapper | sqlite3.Cursor
_NEWER_CAMPAIGN = f"""
    SELECT 1 FROM campaign_campaign AS campaign
    WHERE revision > {RULES_REVISION} OR EXISTS (
        SELECT 1 FROM campaign_event
        WHERE campaign_id = campaign.id AND seq = campaign.head AND version > {FORMAT_VERSION}
    )
"""


def applied_migrations(cursor: Cursor) -> set[str]:
    cursor.execute("SELECT name FROM django_migrations WHERE app = 'campaign'")
    return {row[0] for row in cursor.fetchall()}


def refuse_newer(cursor: Cursor) -> None:
    if _is_newer(cursor):
        raise CommandError("A newer Plaguebook wrote this data, so it was left untouched. Upgrade Plaguebook.")


def _is_newer(cursor: Cursor) -> bool:
    applied = applied_migrations(cursor)
    known = {name for app, name in MigrationLoader(None).disk_migrations if app == "campaign"}
    if applied != known:
        return bool(applied - known)
    cursor.execute(_NEWER_CAMPAIGN)
    return bool(cursor.fetchall())
