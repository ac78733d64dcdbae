"""The API as a script uses it, over Django's test client or a real connection."""

import json


class Api:
    def __init__(self, send, token):
        self.send, self.token = send, token

    def call(self, method, path, body=None, **headers):
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.send(method, f"/api{path}", content, {"Authorization": f"Bearer {self.token}", **headers})

    def ok(self, method, path, body=None, **headers):
        reply = self.call(method, path, body, **headers)
        assert reply.status_code in (200, 201, 204), reply.text
        return reply.json() if "application/json" in reply.headers.get("Content-Type", "") else reply.content

    def campaign(self, rules="pestilence", **settings):
        return Campaign(
            self, self.ok("POST", "/campaigns", {"name": "Test", "rules": rules, "settings": settings})["id"]
        )


class Campaign:
    def __init__(self, api, id):
        self.api, self.id, self.path, self.pages = api, id, f"/campaigns/{id}", f"/c/{id}"

    def get(self, path):
        return self.api.ok("GET", self.path + path)

    def send(self, event, **headers):
        return self.api.call("POST", f"{self.path}/events", event, **headers)

    def post(self, type, **fields):
        """Append an event, and give it back."""
        return self.api.ok("POST", f"{self.path}/events", {"type": type, **fields})["events"][0]

    def add(self, *names, **fields):
        for name in names:
            self.post("character", name=name, **fields)
        return self

    def state(self):
        return self.get("/state")

    def sheet(self, who):
        return next(one for one in self.state()["characters"] if one["id"] == who)

    def check(self, who):
        return next((one for one in self.state()["checks"] if one["character"] == who), None)

    def roll(self, who, *dice, **fields):
        return self.post("roll", check=self.check(who)["id"], dice=dice or None, **fields)

    def events(self):
        items = []
        while page := self.get(f"/events?after={len(items)}&limit=5000")["items"]:
            items += page
        return items

    def invite(self, *characters, role="player"):
        """The campaign as a new guest sees it."""
        body = {"name": characters[0].title() if characters else role, "characters": characters, "role": role}
        invited = self.api.ok("POST", f"{self.path}/invites", body)
        guest = Campaign(Api(self.api.send, invited["token"]), self.id)
        guest.url, guest.seat = invited["url"], invited["id"]
        return guest

    def revoke(self, guest):
        self.api.ok("DELETE", f"{self.path}/invites/{guest.seat}")
