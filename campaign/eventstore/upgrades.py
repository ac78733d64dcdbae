"""Brings stored data up to this version: the database's tables, and the revision of the rules that campaigns play."""

from contextlib import suppress

from django.conf import settings
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from campaign.eventstore import append, backups, chain, triggers, versions
from campaign.models import Campaign
from diseases.engine.log import SERVER, Entry
from diseases.events import RULES_REVISION, Revision


def prepare() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock", mode=0o600):
        is_sqlite = connection.vendor == "sqlite"
        if is_sqlite and not backups.database().exists():
            backups.database().touch(mode=0o600)  # SQLite gives its other files the same mode.
        executor = MigrationExecutor(connection)
        has_data = bool(executor.loader.applied_migrations)
        if has_data:
            with connection.cursor() as cursor:
                versions.refuse_newer(cursor)
        migrations = executor.migration_plan(executor.loader.graph.leaf_nodes())
        behind = Campaign.objects.filter(revision__lt=RULES_REVISION)
        if is_sqlite and has_data and (migrations or behind.exists()):
            backups.back_up(backups.new_name("before-upgrade"))
        if migrations:
            call_command("migrate", verbosity=0)
        triggers.install()
        for campaign in behind:
            # A log that was added to from outside is left for `verify` to report.
            with suppress(IntegrityError):
                move_to_newest_revision(campaign)


def move_to_newest_revision(campaign: Campaign) -> None:
    """Log that the campaign plays today's rules from here on. It needs no replay, so that starting stays quick."""
    with transaction.atomic():
        campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update())
        if campaign.revision >= RULES_REVISION:
            return
        seq = campaign.head + 1
        entry = Entry(seq, seq, SERVER, append.now(), Revision(revision=RULES_REVISION))
        rows = chain.seal([entry], campaign.hash)
        chain.insert(campaign, rows)
        campaign.revision = RULES_REVISION
        campaign.head = seq
        campaign.hash = rows[-1].hash
        campaign.save(update_fields=["revision", "head", "hash"])
