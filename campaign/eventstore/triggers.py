"""The database itself keeps the log append-only. Deleting a whole campaign is the one way out.

The triggers are not in a migration, because SQLite loses them whenever a migration rebuilds a table.
"""

from typing import Any

from django.db import connections

_MESSAGE = "The log is append-only"
_CAMPAIGN_EXISTS = "EXISTS (SELECT 1 FROM campaign_campaign WHERE id = OLD.campaign_id)"
_SQLITE = {
    "log_no_update": "BEFORE UPDATE ON campaign_event",
    "log_no_delete": f"BEFORE DELETE ON campaign_event WHEN {_CAMPAIGN_EXISTS}",
    # INSERT OR REPLACE deletes a row without firing the delete trigger.
    "log_no_replace": "BEFORE INSERT ON campaign_event WHEN EXISTS "
    "(SELECT 1 FROM campaign_event WHERE campaign_id = NEW.campaign_id AND seq = NEW.seq)",
}
_INSTALL = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS {name} {when} BEGIN SELECT RAISE(ABORT, '{_MESSAGE}'); END"
        for name, when in _SQLITE.items()
    ],
    "postgresql": [
        f"""CREATE OR REPLACE FUNCTION log_guard() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF TG_OP = 'TRUNCATE' THEN
                IF NOT EXISTS (SELECT 1 FROM campaign_event) THEN RETURN NULL; END IF;
            ELSIF TG_OP = 'DELETE' AND NOT {_CAMPAIGN_EXISTS} THEN RETURN OLD;
            END IF;
            RAISE integrity_constraint_violation USING MESSAGE = '{_MESSAGE}';
        END $$""",
        "CREATE OR REPLACE TRIGGER log_no_change BEFORE UPDATE OR DELETE ON campaign_event "
        "FOR EACH ROW EXECUTE FUNCTION log_guard()",
        "CREATE OR REPLACE TRIGGER log_no_truncate BEFORE TRUNCATE ON campaign_event EXECUTE FUNCTION log_guard()",
    ],
}
_REMOVE = {
    "sqlite": [f"DROP TRIGGER IF EXISTS {name}" for name in _SQLITE],
    "postgresql": ["DROP FUNCTION IF EXISTS log_guard CASCADE"],
}
_COUNT = {
    "sqlite": "SELECT count(*) = 3 FROM sqlite_master WHERE type = 'trigger' AND substr(name, 1, 7) = 'log_no_'",
    "postgresql": "SELECT count(*) = 2 FROM pg_trigger WHERE substr(tgname, 1, 7) = 'log_no_'",
}


def install(using: str = "default") -> None:
    connection = connections[using]
    with connection.cursor() as cursor:
        cursor.execute(_COUNT[connection.vendor])
        if not cursor.fetchone()[0]:
            for statement in _INSTALL[connection.vendor]:
                cursor.execute(statement)


def remove(using: str = "default") -> None:
    with connections[using].cursor() as cursor:
        for statement in _REMOVE[connections[using].vendor]:
            cursor.execute(statement)


def before_migrating(using: str, plan: list[Any], **_: Any) -> None:
    if plan:
        remove(using)


def after_migrating(using: str, **_: Any) -> None:
    if "campaign_event" in connections[using].introspection.table_names():
        install(using)
