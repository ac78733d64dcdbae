"""The forms that append an event: one view for every type, with the dialog that the type declares."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django_htmx.http import trigger_client_event
from msgspec import Struct
from msgspec.structs import replace

from campaign.access import seat_actions, seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.projections import history
from campaign.projections.names import Names
from campaign.views import base, confirming
from campaign.views.buttons import Button, Hidden, hidden
from campaign.web import form_data, forms
from campaign.web.addresses import url
from diseases import events
from diseases.engine.actions import Action
from diseases.engine.game import Game
from diseases.engine.typed_rolls import NaturalNeeded
from diseases.events import records
from diseases.events.errors import Invalid, Pointless
from diseases.events.records import Json
from diseases.rules.sheets import Sheet
from diseases.rules.system import System
from diseases.values import durations


class EventForm(Struct, frozen=True, kw_only=True):
    dialog: events.Dialog
    controls: list[forms.Control]
    fixed: tuple[Hidden, ...]
    presets: list[Button] = []  # Each sends the form with all but its first field filled in.
    presets_title: str = "A usual one"
    own_title: str = "Or your own"
    address: str = ""  # Where it is sent, if not where it came from.
    again: Button | None = None  # Fills the form in as it was last sent.
    banner: str = ""
    earlier: Button | None = None  # Opens the same form, with what has been typed, for a place in the past.


@base.seated(seats.PLAYING, base.BOTH)
def declare(request: HttpRequest, seat: Seat, kind: str) -> HttpResponse:
    system = seat.campaign.system
    if kind not in system.codec.types:
        raise Http404
    if request.method != "POST":
        return _dialog(request, seats.allowed(seat, seats.GMS), kind, request.GET)
    posted = _with_preset(system, kind, request)
    event = form_data.event(system, kind, posted)
    if isinstance(event, events.Contact) and len(event.characters) < 2:
        raise Invalid("characters: contact takes at least two.")
    if seat.is_gm and isinstance(event, events.Source) and "is_new" in posted:
        _refuse_namesake(seat, event)
    if seat.is_gm and isinstance(event, events.Happening) and event.before:
        return confirming.confirmed(request, seat, event) or _dialog(request, seat, kind, posted, event)
    try:
        more = seat_actions.declare_at_the_table(seat, event, base.request_id(request, seat))
    except NaturalNeeded as question:
        return _ask_about_natural(request, seat, question.face)
    if not (more and seat.is_gm):
        return base.done()
    rolls = isinstance(event, events.Continue) and event.roll
    return trigger_client_event(base.done(), f"plaguebook:more-{str(rolls).lower()}", {"target": "body"})


@base.seated(seats.GMS)
def edit_order(request: HttpRequest, seat: Seat, kind: str) -> HttpResponse:
    """An order is known by its name, so to change that would make another. A switch shows a group."""
    game = cache.game_of(seat.campaign)
    town = game.state.town
    name = request.GET.get("name", "")
    order: events.Order | None = None
    if kind == "group":
        order = town.group(name)
    elif source := town.source(name):
        order = source.order
    if order is None:
        raise Pointless(f"That {kind} is no longer in the story.")
    form = EventForm(
        dialog=events.Dialog(order.name, "Save"),
        controls=forms.controls(game, type(order), records.dump(order), skip=("name", "shown")),
        fixed=hidden(name=order.name),
        address=url("declare", seat.campaign_id, kind),
    )
    return base.show(request, seat, "dialogs/event.html", form=form, pending=None)


def _presets(system: System, kind: str) -> Sequence[events.Preset]:
    return system.usual_modifiers if issubclass(system.codec.types[kind], events.Modifier) else ()


def _with_preset(system: System, kind: str, request: HttpRequest) -> QueryDict:
    """A preset's button keeps who was chosen and where it goes, and nothing else that was typed."""
    number = base.number(request.GET, "preset")
    if not number:
        return request.POST
    presets = _presets(system, kind)
    if number > len(presets):
        raise Http404
    posted = QueryDict(mutable=True)
    for name in ("characters", "before"):
        posted.setlist(name, request.POST.getlist(name))
    posted.update({name: str(value) for name, value in presets[number - 1].items()})
    return posted


def preset_buttons(seat: Seat, kind: str) -> list[Button]:
    system = seat.campaign.system
    found = []
    for number, preset in enumerate(_presets(system, kind), 1):
        modifier = records.read(system.codec.version_of(events.Modifier), {**preset, "characters": ["anyone"]})
        found.append(Button(modifier.outline(), url("declare", seat.campaign_id, kind, preset=number)))
    return found


def _ask_about_natural(request: HttpRequest, seat: Seat, face: int) -> HttpResponse:
    typed = {name: request.POST[name] for name in request.POST}
    answers = [
        Button(label, request.path, posts=True, fields=hidden(**typed | {"natural": natural}))
        for label, natural in ((f"Yes, a natural {face}", face), ("No", 0))
    ]
    return base.show(request, seat, "dialogs/natural.html", face=face, result=typed["result"], answers=answers)


@base.seated(seats.GMS)
def insert(request: HttpRequest, seat: Seat, seq: int) -> HttpResponse:
    """Asks which kind of event was forgotten."""
    game = base.game_with_event(seat, seq)
    kinds = [
        Button(dialog.title, url("declare", seat.campaign_id, kind, before=seq))
        for kind, cls in game.system.codec.types.items()
        if (dialog := cls.dialog)
    ]
    return base.show(request, seat, "dialogs/insert.html", line=history.line(game, seq), kinds=kinds)


@base.seated(seats.GMS, base.POST)
def roll_all(request: HttpRequest, seat: Seat) -> HttpResponse:
    seat_actions.act(seat, Action.roll_all, base.request_id(request, seat))
    return base.done()


def _dialog(
    request: HttpRequest, seat: Seat, kind: str, given: QueryDict, previewed: events.Event | None = None
) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    cls = game.system.codec.types[kind]
    dialog = cls.dialog
    if dialog is None:
        raise Http404
    typed = form_data.read(cls, given)
    if "again" in given and (last := _last_exposure(game)):
        living = _still_in_play(game, last)
        typed = records.dump_for_now(last) | {"characters": living}
    sheet = game.state.sheets.get(typed.get("character", ""))
    values = {**dialog.suggested, **_suggestions(game, cls, sheet), **typed}
    controls = forms.controls(game, cls, values, skip=("id", "event"))
    if "before" not in typed:
        forms.leave_out_the_dead(game, controls)
    banner = ""
    if "event" in typed:
        banner = f"About #{typed['event']}. A note changes nothing in the story."
    if "before" in typed:
        banner = f"This goes into the story just before #{typed['before']}."
        dialog = replace(dialog, submit="Preview")
    elif sheet and any(button.place is events.Place.ILLNESS for button in dialog.buttons):
        _narrow(controls, sheet)
    earlier = None
    takes_its_turn = "before" not in typed and not issubclass(cls, events.Reveal)  # A reveal shows at once.
    if sheet and takes_its_turn and (stop := game.state.stops.get(sheet.id)):
        banner = f"{game.name(sheet.id)} has a check to roll, and this takes effect only after it."
        address = url("declare", seat.campaign_id, kind, before=stop.check.event)
        earlier = Button(f"Put it in at {durations.clock(game.time_of(stop.check.event))} instead", address)
    fixed = hidden(**{name: typed[name] for name in ("before", "event") if name in typed})
    if issubclass(cls, events.Source):
        fixed += hidden(is_new="true")
    presets = preset_buttons(seat, kind)
    form = EventForm(
        dialog=dialog,
        controls=controls,
        fixed=fixed,
        presets=presets,
        banner=banner,
        earlier=earlier,
        again=_again(seat, game, cls, typed),
    )
    pending = confirming.pending(request, seat, previewed) if previewed else None
    return base.show(request, seat, "dialogs/event.html", form=form, pending=pending)


def _suggestions(game: Game, cls: type[events.Event], patient: Sheet | None) -> Json:
    """Starting values that depend on the game."""
    if issubclass(cls, events.Rest):
        return {"duration": durations.words(game.system.night(game.state.settings))}
    if issubclass(cls, events.Exposure | events.Ruling | events.Source):
        alone = {"characters": list(game.state.sheets)} if len(game.state.sheets) == 1 else {}
        last = _last_exposure(game)
        # Secrecy is remembered only one way, so that a slip can give nothing away.
        secret = {"secret": True} if last and last.secret and issubclass(cls, events.Exposure) else {}
        return {**alone, "disease": last and last.disease, **secret}
    if issubclass(cls, events.Care) and patient:
        return {"carer": _best_carer(game, cls, patient)}
    return {}


def _last_exposure(game: Game) -> events.Exposure | None:
    scene = game.latest("exposure")
    return scene.event if scene and isinstance(scene.event, events.Exposure) else None


def _still_in_play(game: Game, exposure: events.Exposure) -> list[str]:
    sheets = game.state.sheets
    return [who for who in exposure.characters if who in sheets and sheets[who].stopped is None]


def _again(seat: Seat, game: Game, cls: type[events.Event], typed: Json) -> Button | None:
    last = _last_exposure(game) if issubclass(cls, events.Exposure) and not typed else None
    if last is None or not (living := _still_in_play(game, last)):
        return None
    names = Names(game)
    secretly = ", secretly," if last.secret else ""
    label = f"Again: {names.characters(living)}{secretly} to {names.disease(last.disease)}"
    return Button(label, url("declare", seat.campaign_id, last.type, again=1))


def _refuse_namesake(seat: Seat, source: events.Source) -> None:
    """A source is known by its name, so a new one with an old name would replace the old one unseen."""
    if not source.before and cache.game_of(seat.campaign).state.town.source(source.name):
        raise Invalid(f"name: there is already a source called {source.name}. Change that one, or choose another name.")


def _best_carer(game: Game, cls: type[events.Care], patient: Sheet) -> str | None:
    """One who can treat an illness of theirs now. Of those, someone else, and of those the most skilled."""
    system = game.system

    def merit(carer: Sheet) -> tuple[bool, bool, float]:
        can_treat = any(care.main_disease() for care in system.useful_care(patient, carer.id))
        return can_treat, carer is not patient, carer.score(cls.skill) if cls.skill else system.care_skill(carer)

    in_play = [sheet for sheet in game.state.sheets.values() if system.can_tend(sheet)]
    return max(in_play, key=merit).id if in_play else None


def _narrow(controls: list[forms.Control], sheet: Sheet) -> None:
    """Opened from a character's illness, a form is about that character and offers only what they have."""
    for control in controls:
        if control.name == "character":
            control.choices = [choice for choice in control.choices if choice.value == sheet.id]
        elif control.name == "disease":
            control.choices = [
                replace(choice, label=infection.disease.name)
                for choice in control.choices
                if (infection := sheet.infection(choice.value) or sheet.carriage(choice.value))
            ]
