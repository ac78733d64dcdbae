"""Everything that a host can change is a PLAGUEBOOK_* environment variable. See docs/hosting.md."""

import math
import os
import re
import secrets
import sys
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from filelock import FileLock

from campaign.web import lan

_PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = (
    Path(os.environ.get("PLAGUEBOOK_DATA_DIR") or platformdirs.user_data_dir("plaguebook")).expanduser().resolve()
)
# Spelt as browsers spell an origin: in small letters, and without the usual port.
PUBLIC_URL = os.environ.get("PLAGUEBOOK_URL", "").strip().lower().rstrip("/")
PUBLIC_URL = re.sub(r"^(https://.+):443$|^(http://.+):80$", r"\1\2", PUBLIC_URL)
DATABASE_URL = os.environ.get("PLAGUEBOOK_DATABASE_URL", "")
REDIS_URL = os.environ.get("PLAGUEBOOK_REDIS_URL", "")
LAN = bool(os.environ.get("PLAGUEBOOK_LAN"))  # Set by `serve --lan` for its workers.


def _require(setting: str, *packages: str) -> None:
    if not all(map(find_spec, packages)):
        raise SystemExit(
            f'{setting} needs more packages. In Plaguebook\'s folder, run: {sys.executable} -m pip install ".[scale]"'
        )


def _secret_key() -> str:
    file = DATA_DIR / "secret-key"
    try:
        DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(DATA_DIR / "secret-key.lock", mode=0o600):
            file.touch(mode=0o600)
            if not file.read_text("utf-8"):
                file.write_text(secrets.token_urlsafe(50), "utf-8")
            return file.read_text("utf-8").strip()
    except OSError as error:
        raise SystemExit(
            f"Cannot use the data folder ({error}). Set PLAGUEBOOK_DATA_DIR to one you can write."
        ) from None


SECRET_KEY = _secret_key()
DEBUG = False

_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise SystemExit("PLAGUEBOOK_URL must be an address with no path, such as https://plague.example.org")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
if LAN:
    ALLOWED_HOSTS = lan.Hosts(ALLOWED_HOSTS)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
HTTPS = _public.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_SECONDS = 365 * 86400 if HTTPS else 0
# Extending HSTS to subdomains, or to browsers' preload lists, is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",  # Installed, so that the API's docs page loads nothing from a CDN.
    "campaign",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "campaign.web.middleware.PageMiddleware",
]
ROOT_URLCONF = "campaign.urls"
TEMPLATES = [
    {
        # Jinja, because every action renders a page for each seat at the table.
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {"environment": "campaign.web.jinja.environment"},
    },
    {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True},  # For the API's docs page.
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]

DATABASES: dict[str, Any]
if DATABASE_URL:
    if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
        raise SystemExit("PLAGUEBOOK_DATABASE_URL must start with postgresql://. Leave it unset for SQLite.")
    _require("PLAGUEBOOK_DATABASE_URL", "psycopg", "psycopg_pool")
    DATABASES = {"default": dj_database_url.parse(DATABASE_URL, conn_health_checks=True)}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"min_size": 2, "max_size": 12, "timeout": 10}
else:
    DATABASES = {
        "default": {
            "ENGINE": "campaign.eventstore.sqlite",
            "NAME": DATA_DIR / "plaguebook.sqlite3",
            "CONN_MAX_AGE": None,
            "CONN_HEALTH_CHECKS": True,
            "OPTIONS": {
                # By default a transaction that reads first fails at once when it meets another writer.
                "transaction_mode": "IMMEDIATE",
                "timeout": 10,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {
    # The hub joins its group once, and by default Channels would drop it after a day.
    "default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"group_expiry": math.inf}}
}
if REDIS_URL:
    if not REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
        raise SystemExit("PLAGUEBOOK_REDIS_URL must start with redis://, rediss:// or unix://.")
    _require("PLAGUEBOOK_REDIS_URL", "channels_redis")
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }

LOGIN_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# Browsers share cookies between ports, so each server on a computer needs names of its own.
_SERVER = sha256(f"cookies/{SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"plaguebook_session_{_SERVER}"
CSRF_COOKIE_NAME = f"plaguebook_csrf_{_SERVER}"
CSRF_FAILURE_VIEW = "campaign.web.error_pages.csrf_failure"
SESSION_COOKIE_AGE = 400 * 86400  # Groups go months between games. Browsers allow no longer.

LARGEST_BODY = 2 * 2**20
LARGEST_IMPORT = 128 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = LARGEST_BODY
DATA_UPLOAD_MAX_NUMBER_FIELDS = 11_000  # Two tick boxes for each character of a full roster.

USE_I18N = False
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"notices_down": {"()": "campaign.web.logs.NoticesDown"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A refusal is an answer, not news for the host.
        "django": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "channels_redis.pubsub": {"filters": ["notices_down"]},
        "campaign.eventstore.notices": {"filters": ["notices_down"]},
    },
}
