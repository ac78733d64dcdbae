"""What is stored: the log, and who may get at it. Nothing that replay derives is here."""

import secrets

from django.conf import settings
from django.db import models

from diseases.rules.system import System
from diseases.systems import SYSTEMS


def new_id() -> str:
    return secrets.token_hex(6)


class Campaign(models.Model):
    id = models.CharField(primary_key=True, max_length=12, default=new_id)
    name = models.CharField(max_length=100)
    rules = models.CharField(max_length=100)
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    # The seq and hash of the last event. Writers race by moving them, and a log cut short falls behind them.
    head = models.PositiveIntegerField(default=0)
    hash = models.CharField(max_length=64, default="")
    # Repeats the newest revision of the rules that its log names, so that an upgrade need not read every log.
    revision = models.PositiveSmallIntegerField(default=1)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def by_id(cls, id_: str) -> Campaign | None:
        """Every push asks this, and compiling a query takes longer than running one."""
        return next(iter(cls.objects.raw(f"SELECT * FROM {cls._meta.db_table} WHERE id = %s", [id_])), None)

    @property
    def system(self) -> System:
        return SYSTEMS[self.rules]

    def linked_characters(self) -> set[str]:
        """Those whom a player's link holds."""
        return {who for characters in self.seats.values_list("characters", flat=True) for who in characters}


class Event(models.Model):
    """One row of the log. Triggers refuse to change or delete it while its campaign exists."""

    pk = models.CompositePrimaryKey("campaign_id", "seq")
    campaign = models.ForeignKey(Campaign, models.DO_NOTHING, db_index=False, related_name="events")
    seq = models.PositiveIntegerField()
    action = models.PositiveIntegerField()
    author = models.TextField()
    # The time and the JSON are text because the hash is over their exact spelling.
    at = models.TextField()
    version = models.PositiveSmallIntegerField()
    body = models.TextField()
    hash = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.campaign_id} #{self.seq}"


class Request(models.Model):
    """Remembers which action an idempotency key led to."""

    pk = models.CompositePrimaryKey("campaign_id", "key")
    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    key = models.CharField(max_length=64)
    content = models.CharField(max_length=64)
    action = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.campaign_id} #{self.action}"


class Role(models.TextChoices):
    OWNER = "owner", "GM"
    GM = "gm", "Co-GM"
    PLAYER = "player", "Player"
    DISPLAY = "display", "Display"


class Seat(models.Model):
    """Someone's place at a campaign: a GM's by account, anyone else's by the hash of their link's key."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats")
    role = models.CharField(max_length=10, choices=Role)
    name = models.CharField(max_length=150)
    characters = models.JSONField(default=list)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="seats")
    digest = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001 (many may have none)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_for_each_gm")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_gm(self) -> bool:
        return self.role in (Role.OWNER, Role.GM)

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100, default="")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name or 'A token'}, made {self.created:%Y-%m-%d %H:%M} UTC"


class AccountLink(models.Model):
    """A single-use link, printed at the console, that sets a password. With no user it makes the account too."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user or 'a new GM'}"


class SignInAttempt(models.Model):
    name = models.CharField(max_length=64, db_index=True)  # Hashed: people type passwords into the wrong box.
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Attempt at {self.at}"
