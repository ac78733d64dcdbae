import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import ifaddr
import pytest
from django.http.request import validate_host

from campaign.web import lan
from tests.servers import PASSWORD, Server, Visitor, page_with

INSTALLED = shlex.split(os.environ.get("PLAGUEBOOK_TEST_INSTALLED", ""))


def test_pages_carry_a_strict_content_policy(server):
    policy = server.http.get("/login").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:", policy)


def test_on_a_lan_it_answers_to_this_machines_addresses_only_and_invites_by_one(tmp_path):
    with Server(tmp_path, "--lan") as server:
        printed = re.search(r"Phones on this network can reach it at (http://(\S+))", server.output)
        codes = [server.http.get("/login", headers={"Host": host}).status_code for host in (printed[2], "rebound.test")]
        assert codes == [200, 400]
        assert server.api.campaign().add("Valen").invite("valen").url.startswith(f"{printed[1]}/join")


def test_behind_an_https_proxy_the_public_address_is_all_it_needs(tmp_path):
    public = "https://plague.example.org"
    with Server(tmp_path, url=public) as server:
        assert "no issues" in server.run("check", "--deploy", "--fail-level", "WARNING").stdout
        campaign = server.api.campaign().add("Valen")
        path = campaign.invite("valen").url.removeprefix(public)
        # As the simplest proxy forwards it: over plain HTTP, with no header added.
        page = server.http.get(path)
        ((name, token),) = page.cookies.items()
        joined = server.http.post(path, headers={"Origin": public, "Cookie": f"{name}={token}", "X-CSRFToken": token})
        assert (joined.status_code, "Strict-Transport-Security" in page.headers) == (302, True)
        assert all("Secure" in cookie for cookie in joined.headers.get_list("Set-Cookie"))
        cookie = {"Cookie": "; ".join(map("=".join, joined.cookies.items()))}
        with Visitor(server.url).watch(campaign, "sheet", origin=public, additional_headers=cookie) as sheet:
            assert "Valen" in sheet.recv(10)


def test_no_key_or_password_reaches_the_servers_log(server, campaign):
    guest = campaign.invite("valen")
    server.visit(guest.url).get(f"{campaign.pages}/history")
    server.http.post(guest.url)
    server.http.get(guest.url, headers={"Host": "rebound.test"})
    server.gm.submit("/login", name=PASSWORD, password=PASSWORD)
    campaign.revoke(guest)
    server.http.get(guest.url)
    guest.api.call("GET", f"{campaign.path}/state")
    assert [key for key in (guest.api.token, campaign.api.token, PASSWORD) if key in server.output] == []


def test_a_body_past_the_limit_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port), 10) as connection:
        connection.sendall(b"POST /api/campaigns HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3000000\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(server):
    assert server.http.post("/api/campaigns", content=iter([b" " * 2**20] * 2 + [b" "])).status_code == 413


def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(server, rules, tmp_path):
    campaign = server.api.campaign(rules).add("Valen")
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\ncampaign_id = "{campaign.id}"\ncharacter_id = "valen"\n'
    )
    options = "--max-examples 25 --seed 1 --phases fuzzing --generation-database none --request-timeout 60"
    options += " --checks not_a_server_error,status_code_conformance,response_schema_conformance"
    options += " --exclude-operation-id-regex (delete|change)_campaign --suppress-health-check all"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/api/openapi.json",
        *options.split(),
    ]
    done = subprocess.run(
        [*command, "-H", f"Authorization: Bearer {server.api.token}"], cwd=tmp_path, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-4000:]
    assert campaign.get("/verify")["intact"]


@pytest.mark.skipif(not INSTALLED, reason="needs installed copies, which .ci/run makes")
def test_an_installed_copy_serves_pages_static_files_and_sockets_from_outside_the_checkout(tmp_path):
    for number, command in enumerate(INSTALLED):
        with Server(tmp_path / str(number), command=[command]) as server:
            campaign = server.api.campaign("staged").add("Valen")
            page = server.gm.get(f"{campaign.pages}/table").text + server.http.get("/api/docs").text
            assets = re.findall(r'"(/static/[^"]+)"', page)
            assert len(assets) > 8
            assert {server.http.get(asset).status_code for asset in assets} == {200}
            with server.gm.watch(campaign, "table") as table:
                campaign.add("Mira")
                assert page_with(table, "Mira")


def test_the_first_address_is_the_default_routes_and_a_new_network_needs_no_restart(monkeypatch):
    def connect_to(*addresses):
        adapters = [ifaddr.Adapter(one, one, [ifaddr.IP(one, 24, one)]) for one in addresses]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(lan, "_default_route_address", lambda: addresses[-1])
        lan.addresses.cache_clear()

    allowed = lan.Hosts(["localhost"])
    connect_to("127.0.0.1", "192.168.122.1", "10.0.0.23")
    assert lan.addresses() == ["10.0.0.23", "192.168.122.1"]
    connect_to("192.168.1.7")
    assert [validate_host(one, allowed) for one in ("192.168.1.7", "10.0.0.23", "localhost")] == [True, False, True]


def test_with_a_public_address_no_other_is_offered_to_phones(tmp_path):
    with Server(tmp_path, "--lan", url="https://plague.example.org") as server:
        assert "http://" not in server.output


def test_two_servers_on_one_computer_do_not_sign_each_other_out(server, own_server):
    browser = server.visit(server.account_link("Bea"), name="Bea", password=PASSWORD)
    browser.base_url = own_server.url
    link = own_server.account_link("Bea")
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get(link).text)[1]
    browser.post(link, data={"name": "Bea", "password": PASSWORD, "csrfmiddlewaretoken": token})
    assert [browser.get(f"{one.url}/").status_code for one in (server, own_server)] == [200, 200]


@pytest.mark.parametrize(("path", "status"), [(b"/api/imports", b"401"), (b"/campaigns/import", b"403")])
def test_a_strangers_import_is_refused_before_it_is_sent(server, path, status):
    with socket.create_connection(("127.0.0.1", server.port), 10) as connection:
        connection.sendall(b"POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000000\r\n\r\n" % path)
        assert connection.recv(100).split()[1] == status


def test_a_gms_link_has_the_port_that_the_server_is_on(server):
    assert server.run("link", "Cai").stdout.split()[-1].startswith(f"{server.url}/welcome")
