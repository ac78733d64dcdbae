from django.urls import include, path

from campaign.api import campaigns as campaigns_api
from campaign.api import play as play_api
from campaign.api.app import api
from campaign.health import health
from campaign.pages import (
    audit,
    campaigns,
    character_form,
    declaring,
    doors,
    library,
    live_pages,
    outlook,
    passing,
    people,
    repairs,
)

api.add_router("", campaigns_api.router)
api.add_router("", play_api.router)

in_campaign = [
    path("", live_pages.home, name="home"),
    *(path(name, live_pages.page, {"name": name}, name=name) for name in live_pages.LIVE_PAGES),
    path("do/<slug:kind>", declaring.declare, name="declare"),
    path("pass-time", passing.pass_time, name="pass-time"),
    path("until-morning", passing.until_morning, name="until-morning"),
    path("roll-all", declaring.roll_all, name="roll-all"),
    path("characters/<who>/edit", character_form.edit, name="edit-character"),
    path("characters/<who>/link", people.invite_for, name="invite-for"),
    path("characters/<who>/outlook", outlook.outlook, name="outlook"),
    *(
        path(f"events/<int:seq>/{how}", repairs.undo, {"how": how}, name=how)
        for how in ("undo", "undo-action", "roll-again")
    ),
    path("events/<int:seq>/correct", repairs.correct, name="correct"),
    path("events/<int:seq>/insert", declaring.insert, name="insert"),
    path("history.csv", audit.as_csv, name="history-csv"),
    path("export", audit.export, name="export"),
    path("verify", audit.verify, name="verify"),
    path("recap", audit.recap, name="recap"),
    path("why", audit.why, name="why"),
    path("library", library.shelf, name="library"),
    path("library/edit", library.editor, name="editor"),
    path("library/odds", library.disease_odds, name="disease-odds"),
    path("library/export", library.export, name="export-diseases"),
    path("library/import", library.import_, name="import-diseases"),
    path("people", people.people, name="people"),
    path("people/invite", people.invite, name="invite"),
    path("people/<int:seat_id>/renew", people.renew, name="renew"),
    path("people/<int:seat_id>/revoke", people.revoke, name="revoke"),
    path("roster", people.import_roster, name="roster"),
    path("settings", campaigns.settings, name="settings"),
    path("rename", campaigns.rename, name="rename"),
    path("archive", campaigns.archive, name="archive"),
    path("delete", campaigns.delete, name="delete"),
]

urlpatterns = [
    path("", campaigns.campaigns, name="campaigns"),
    path("campaigns/new", campaigns.create, name="create"),
    path("campaigns/demo", campaigns.create_demo, name="demo"),
    path("campaigns/import", campaigns.import_, name="import"),
    path("login", doors.login, name="login"),
    path("logout", doors.logout, name="logout"),
    path("welcome", doors.welcome, name="welcome"),
    path("join", doors.join, name="join"),
    path("tokens", doors.tokens, name="tokens"),
    path("healthz", health, name="health"),
    path("c/<slug:campaign_id>/", include(in_campaign)),
    path("api/", api.urls),
]

handler400 = "campaign.pages.errors.bad_request"
handler404 = "campaign.pages.errors.not_found"
handler500 = "campaign.pages.errors.crashed"
