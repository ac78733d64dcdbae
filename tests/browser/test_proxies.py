"""The manual's nginx and Caddy examples, and the usual mistakes in them, through real proxies."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest

from tests.browser.screens import LAPTOP
from tests.server.test_manual import examples
from tests.servers import PASSWORD, Server, free_port, until

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ("nginx", "caddy"))), reason="needs nginx and caddy")
OPENSSL = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
KINDS_OF_TEMP = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def nginx(folder, site, port):
    subprocess.run(OPENSSL.split(), cwd=folder, check=True, capture_output=True)
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/letsencrypt/live/localhost", ".")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in KINDS_OF_TEMP)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {paths} {site} }}"
    )
    return ["nginx", "-p", folder, "-e", "stderr", "-c", "nginx.conf"]


def caddy(folder, site, port):
    options = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"
    (folder / "Caddyfile").write_text(options + site.replace("localhost", f"localhost:{port}"))
    return ["caddy", "run"]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture
def behind(tmp_path, screen):
    """A browser that has just pressed the button on a GM's link, through a proxy."""

    def start(proxy, url="https://localhost:{port}", change=("", "")):
        port = free_port()
        server = running.enter_context(Server(tmp_path / "data", url=url.format(port=port)))
        (site,) = examples("hosting.md", proxy.__name__)
        site = site.replace("plague.example.org", "localhost").replace("8000", str(server.port)).replace(*change)
        home = {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
        process = subprocess.Popen(proxy(tmp_path, site, port), cwd=tmp_path, env=os.environ | home)
        running.enter_context(process)
        running.callback(process.kill)
        until(lambda: listens(port))
        key = server.account_link("Ada").partition("?")[2]
        server.url = f"https://localhost:{port}"
        gm = screen(LAPTOP, on=server, ignore_https_errors=True).open(f"/welcome?{key}")
        gm.fill({"assword": PASSWORD})
        gm.page.keyboard.press("Enter")
        return gm

    with ExitStack() as running:
        yield start


def upload(gm, megabytes):
    gm.sees("Campaigns")
    file = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": b"x" * megabytes * 2**20}
    gm.page.locator("details:has([type=file]) summary").click()
    gm.page.locator("[type=file]").set_input_files(file)
    gm.press("Import")


@pytest.mark.parametrize(
    ("proxy", "options"),
    [
        (nginx, {}),
        (caddy, {}),
        (nginx, {"url": "HTTPS://LocalHost:{port}/"}),
        (nginx, {"url": "https://localhost"}),
        (nginx, {"change": ("location / {", "location / { proxy_cookie_flags ~ httponly;")}),
    ],
    ids=["nginx", "caddy", "capitals", "no port", "HttpOnly"],
)
def test_behind_a_proxy_a_gm_uploads_plays_live_and_invites(behind, proxy, options):
    gm = behind(proxy, **options)
    upload(gm, 3)
    gm.sees("not the header of a Plaguebook export")
    campaign = gm.server.api.campaign().add("Valen")
    gm.open(f"{campaign.pages}/table").press("1 hour")
    gm.sees("Day 1, 09:00", ".clock")
    gm.ask("Player’s link")
    assert gm.dialog.get_by_label("Link", exact=True).input_value().startswith(f"{gm.server.url}/join")


@pytest.mark.parametrize("url", ["", "https://localhost"])
def test_a_proxy_that_hides_its_address_is_told_which_to_set(behind, url):
    gm = behind(nginx, url, change=("proxy_set_header Host $http_host;", ""))
    gm.sees(f"PLAGUEBOOK_URL={gm.server.url}")


def test_a_proxys_own_limit_on_uploads_is_named(behind):
    gm = behind(nginx, change=("client_max_body_size 128m;", ""))
    upload(gm, 2)
    gm.sees("raise client_max_body_size")
