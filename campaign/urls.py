from django.urls import include, path

from campaign.api import campaigns as campaigns_api
from campaign.api import events as events_api
from campaign.api import imports as imports_api
from campaign.api import projections as projections_api
from campaign.api.app import api
from campaign.views import (
    auth,
    builds,
    bulk,
    campaigns,
    case_list,
    character_form,
    editor,
    events,
    forecast,
    history,
    library,
    live_pages,
    pass_time,
    pasting,
    people,
    proof,
    recap,
    repairs,
    roster,
    what_if,
)
from campaign.views.health import health

api.add_router("", campaigns_api.router)
api.add_router("", events_api.router)
api.add_router("", imports_api.router)
api.add_router("", projections_api.router)

in_campaign = [
    path("", live_pages.home, name="home"),
    *(path(name, live_pages.whole_page, {"name": name}, name=name) for name in live_pages.LIVE_PAGES),
    path("do/<slug:kind>", events.declare, name="declare"),
    path("source", events.edit_order, {"kind": "source"}, name="edit-source"),
    path("group", events.edit_order, {"kind": "group"}, name="edit-group"),
    path("many/<slug:kind>", bulk.act_on_many, name="bulk"),
    path("what-if", what_if.what_if, name="what-if"),
    path("pass-time", pass_time.pass_time, name="pass-time"),
    path("until-morning", pass_time.until_morning, name="until-morning"),
    path("roll-all", events.roll_all, name="roll-all"),
    path("characters/<who>/edit", character_form.edit, name="edit-character"),
    path("characters/<who>/link", people.invite_for, name="invite-for"),
    path("characters/<who>/forecast", forecast.forecast, name="forecast"),
    path("events/<int:seq>/undo", repairs.undo, name="undo"),
    path("events/<int:seq>/undo-action", repairs.undo, {"whole_action": True}, name="undo-action"),
    path("events/<int:seq>/roll-again", repairs.roll_again, name="roll-again"),
    path("events/<int:seq>/correct", repairs.correct, name="correct"),
    path("events/<int:seq>/insert", events.insert, name="insert"),
    path("history.csv", history.as_csv, name="history-csv"),
    path("export", campaigns.export, name="export"),
    path("verify", proof.verify, name="verify"),
    path("recap", recap.since_last_time, name="recap"),
    path("story", recap.story, name="story"),
    path("why", case_list.why, name="why"),
    path("library", library.library, name="library"),
    path("library/edit", editor.editor, name="editor"),
    path("library/pattern", editor.with_pattern, name="pattern"),
    path("library/paste", pasting.paste, name="paste"),
    path("library/shelve", library.shelve, name="shelve"),
    path("library/odds", library.disease_odds, name="disease-odds"),
    path("library/export", library.export, name="export-diseases"),
    path("library/import", library.import_, name="import-diseases"),
    path("people", people.people, name="people"),
    path("people/invite", people.invite, name="invite"),
    path("people/<int:seat_id>/renew", people.renew, name="renew"),
    path("people/<int:seat_id>/revoke", people.revoke, name="revoke"),
    path("roster", roster.import_roster, name="roster"),
    path("pathbuilder", builds.import_build, name="build"),
    path("settings", campaigns.settings, name="settings"),
    path("rename", campaigns.rename, name="rename"),
    path("archive", campaigns.archive, name="archive"),
    path("delete", campaigns.delete, name="delete"),
]

urlpatterns = [
    path("", campaigns.index, name="campaigns"),
    path("campaigns/new", campaigns.create, name="create"),
    path("campaigns/demo", campaigns.create_demo, name="demo"),
    path("campaigns/import", campaigns.import_, name="import"),
    path("csrf-token", auth.csrf_token, name="csrf-token"),
    path("login", auth.login, name="login"),
    path("logout", auth.logout, name="logout"),
    path("welcome", auth.welcome, name="welcome"),
    path("join", auth.join, name="join"),
    path("tokens", auth.tokens, name="tokens"),
    path("healthz", health, name="health"),
    path("c/<slug:campaign_id>/", include(in_campaign)),
    path("api/", api.urls),
]

handler400 = "campaign.web.error_pages.bad_request"
handler404 = "campaign.web.error_pages.not_found"
handler500 = "campaign.web.error_pages.crashed"
