"""The real settings, on a scratch data folder. PLAGUEBOOK_TEST_DATABASE_URL runs the in-process tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for _name in ("URL", "REDIS_URL", "LAN"):
    os.environ.pop(f"PLAGUEBOOK_{_name}", None)
os.environ["PLAGUEBOOK_DATABASE_URL"] = os.environ.get("PLAGUEBOOK_TEST_DATABASE_URL", "")
os.environ["PLAGUEBOOK_DATA_DIR"] = _scratch = tempfile.mkdtemp(prefix="plaguebook-test-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

from campaign.settings import *  # noqa: E402, F403
from campaign.settings import DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:
    # A file, since threads do not share an in-memory database as they do a real one.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
