"""A real `plaguebook serve` on a loopback port, and browsers' sessions and sockets to it."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
from websockets.sync.client import ClientConnection, connect

from tests.clients import Api

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
# With this, a push that arrives can only have come by a notice.
WITHOUT_HEARTBEAT = [
    sys.executable,
    "-c",
    "import os, django; os.environ['DJANGO_SETTINGS_MODULE'] = 'campaign.settings'; django.setup(); "
    "from campaign import cli; from campaign.live import hub; hub.HEARTBEAT = 3600; cli.main()",
]
PASSWORD = "rosemary and rue"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


class Server:
    def __init__(self, data, *arguments, command=MANAGE, **settings):
        self.data, self.arguments, self.command, self.port = Path(data), arguments, command, free_port()
        self.data.mkdir(exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(("PLAGUEBOOK_", "DJANGO_"))
        }
        self.env |= {f"PLAGUEBOOK_{name.upper()}": str(value) for name, value in {"data_dir": data, **settings}.items()}
        self.database, self.log = self.data / "plaguebook.sqlite3", self.data / f"{self.port}.log"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self._api = self._gm = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self.http.close()

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.env, cwd=self.data, text=True, capture_output=True
        )
        assert not (check and done.returncode), done.stderr
        return done

    def start(self):
        with self.log.open("a") as log:
            command = [*self.command, "serve", "--port", str(self.port), *self.arguments]
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.data, stdout=log, stderr=log, start_new_session=True
            )
        until(self._answers, 60)
        return self

    def _answers(self):
        assert self.process.poll() is None, self.output
        with contextlib.suppress(httpx.TransportError):
            return self.http.get("/healthz").status_code == 200

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def output(self):
        return self.log.read_text()

    def send(self, method, path, content, headers):
        return self.http.request(method, path, content=content, headers=headers)

    @property
    def api(self):
        self._api = self._api or Api(self.send, self.run("token", "Ada").stdout.split()[-1])
        return self._api

    @property
    def gm(self):
        """A session of the GM whom `api` acts for."""
        self._gm = self._gm or self.visit(self.account_link("Ada"), name="Ada", password=PASSWORD)
        return self._gm

    def account_link(self, name):
        return self.run("link", name, "--port", self.port).stdout.split()[-1]

    def visit(self, link, **form):
        """Open a link and press its button, as a new browser would."""
        visitor, path = Visitor(self.url), re.sub("^https?://[^/]+", "", link)
        visitor.get(path)
        assert visitor.submit(path, **form).status_code == 200
        return visitor


class Visitor(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, timeout=120, trust_env=False, verify=False)

    @property
    def csrf_token(self):
        return next(value for name, value in self.cookies.items() if name.startswith("plaguebook_csrf"))

    def submit(self, path, files=None, key=None, **form):
        headers = {"HX-Request": "true", "X-CSRFToken": self.csrf_token, "Idempotency-Key": key or ""}
        return self.post(path, data=form, files=files, headers=headers)

    def fragment(self, campaign, page):
        return self.get(f"{campaign.pages}/{page}", headers={"HX-Request": "true"}).text

    def socket_request(self, campaign, page):
        origin = str(self.base_url).rstrip("/")
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        address = f"{origin.replace('http', 'ws')}{campaign.pages}/live/{page}"
        return {"uri": address, "origin": origin, "additional_headers": {"Cookie": cookies}, "proxy": None}

    def watch(self, campaign, page, **options):
        return connect(**self.socket_request(campaign, page) | options, create_connection=Watching)


class Watching(ClientConnection):
    """A socket that puts each part in its place, as a browser does."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.parts = {}

    def recv(self, *arguments):
        frame = super().recv(*arguments)
        for part in re.split('(?=<div id="part-)', frame)[1:]:
            self.parts[part.split('"')[1]] = part
        return frame

    @property
    def page(self):
        return "".join(self.parts.values())


def page_with(socket, text, seconds=20):
    """Read pushes until one has this text in it, and give the page as it then is."""
    while text not in socket.recv(seconds):
        pass
    return socket.page
