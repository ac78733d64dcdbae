"""The controls of an HTML form, drawn from a schema so that no field is described twice."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct

from campaign.projections.names import Names, character_labels
from diseases.engine.game import Game
from diseases.engine.town import THE_PARTY
from diseases.events.field_specs import FieldSpec, Kind, fields_of
from diseases.events.records import Json
from diseases.values import halves
from diseases.values.percents import share_in_words
from diseases.values.text import score_label

MOST_UNFOLDED = 8  # A larger group of characters is folded away, if there are others.
MOST_UNSEARCHED = 12
_WIDE = ("name", "source", "reason", "title")


class Choice(Struct, frozen=True):
    value: str
    label: str
    chosen: bool


class Group(Struct, frozen=True, kw_only=True):
    """The choices for the characters of one group."""

    name: str
    choices: list[Choice]
    is_folded: bool
    is_whole: bool = True

    @property
    def label_for_all(self) -> str:
        if not self.is_whole:
            return f"These {len(self.choices)} of {self.name or 'the party'}"
        label = f"All of {self.name}" if self.name else "The whole party"
        return f"{label} ({len(self.choices)})" if len(self.choices) > MOST_UNFOLDED else label

    @property
    def all_chosen(self) -> bool:
        return all(choice.chosen for choice in self.choices)

    @property
    def partly_chosen(self) -> bool:
        return any(choice.chosen for choice in self.choices) and not self.all_chosen


class Control(Struct, kw_only=True):
    name: str  # A path such as "stages.0.effects".
    kind: Kind
    label: str
    hint: str = ""
    placeholder: str = ""
    required: bool = False
    wide: bool = False
    switch: str = ""
    unless: Mapping[str, str] = {}
    # Its kind says which one of these it uses.
    text: str = ""
    checked: bool = False
    choices: list[Choice] = []
    groups: list[Group] = []
    children: list[Control] = []
    rows: list[list[Control]] = []

    @property
    def is_long(self) -> bool:
        """Whether it lists so many characters or diseases that it needs a search."""
        listed = len(self.choices) + sum(len(group.choices) for group in self.groups)
        return self.kind in ("character", "characters", "disease") and listed > MOST_UNSEARCHED

    @property
    def any_chosen(self) -> bool:
        return any(choice.chosen for choice in self.choices)


def controls(game: Game, cls: type, values: Json, *, skip: Collection[str] = ()) -> list[Control]:
    specs = [spec for spec in fields_of(cls) if spec.name != "before" and spec.name not in skip]
    return _controls(game, specs, values, "")


def some_controls(game: Game, cls: type, values: Json, names: Sequence[str]) -> list[Control]:
    """For just these fields, in this order."""
    specs = {spec.name: spec for spec in fields_of(cls)}
    return _controls(game, [specs[name] for name in names], values, "")


def leave_out_the_dead(game: Game, controls: list[Control]) -> list[Control]:
    """For a form about the present. One who is chosen already stays."""

    def living(choices: list[Choice]) -> list[Choice]:
        return [one for one in choices if one.chosen or game.state.sheets[one.value].alive]

    for control in controls:
        if control.kind == "character":
            control.choices = living(control.choices)
        control.groups = _grouped(game, living([one for group in control.groups for one in group.choices]))
    return controls


def only_chosen(group: Group) -> Group:
    choices = [choice for choice in group.choices if choice.chosen]
    return Group(name=group.name, choices=choices, is_folded=len(choices) > MOST_UNFOLDED, is_whole=False)


def _controls(game: Game, specs: Sequence[FieldSpec], values: Json, prefix: str) -> list[Control]:
    return [_control(game, spec, values.get(spec.name, spec.default), prefix) for spec in specs]


def _control(game: Game, spec: FieldSpec, value: Any, prefix: str) -> Control:
    name = prefix + spec.name
    control = Control(
        name=name,
        kind=spec.kind,
        label=spec.label,
        hint=spec.hint,
        required=spec.required,
        switch=spec.switch,
        unless=spec.unless,
    )
    match spec.kind:
        case "flag":
            control.checked = value in (True, "true")
            control.wide = not prefix
        case "group":
            control.children = _controls(game, spec.fields, value or {}, f"{name}.")
        case "rows":
            rows = enumerate(value or [{}])
            control.rows = [_controls(game, spec.fields, row, f"{name}.{index}.") for index, row in rows]
        case "scores":
            control.children = _scores(game, name, value or {})
        case "characters":
            control.groups = _grouped(game, _choices(game, spec, value or ()))
        case "diseases" | "choices" | "group-names":
            control.choices = _choices(game, spec, value or ())
        case "choice" | "answer" | "character" | "disease" | "stage":
            chosen = (
                {"true": "yes", "false": "no"}.get(_text(value), _text(value))
                if spec.kind == "answer"
                else _text(value)
            )
            control.choices = _choices(game, spec, [] if value is None else [chosen])
        case "share":
            control.text = share_in_words(value) if isinstance(value, int | float) else _text(value)
            control.placeholder = "e.g. 25%"
        case _:
            control.text = _text(value)
            control.required = spec.required or bool(spec.switch)
            control.placeholder = f"e.g. {spec.example}" if spec.example else ""
            control.wide = spec.kind == "prose" or name in _WIDE
    return control


def _scores(game: Game, name: str, values: Json) -> list[Control]:
    scores = dict.fromkeys([*game.system.score_names(game.state.library.values()), *values])
    return [
        Control(name=f"{name}.{one}", kind="half", label=score_label(one), placeholder="0", text=_text(values.get(one)))
        for one in scores
    ]


def _choices(game: Game, spec: FieldSpec, chosen: Collection[str]) -> list[Choice]:
    """What an event already names stays on offer even if it has left the story, or saving would swap it for another."""
    labels = _offered(game, spec)
    if spec.kind in ("character", "characters"):
        labels |= {who: labels.get(who) or game.name(who) for who in sorted(chosen)}
    elif spec.kind in ("disease", "diseases"):
        labels |= {value: Names(game).disease(value) for value in sorted(chosen)}
    elif spec.kind in ("stage", "group-names"):
        labels |= {value: labels.get(value, value) for value in sorted(chosen)}
    wanted = set(chosen)
    return [Choice(value, label, value in wanted) for value, label in labels.items()]


def _offered(game: Game, spec: FieldSpec) -> dict[str, str]:
    """Each value that can be chosen, with its label."""
    state = game.state
    match spec.kind:
        case "character" | "characters":
            labels = character_labels(game)
            in_play = [who for who in labels if not state.sheets[who].retired]
            return {who: labels[who] for who in sorted(in_play, key=lambda who: state.profiles[who].is_extra)}
        case "disease" | "diseases":
            return {disease.id: disease.name for disease in state.library.values() if not disease.shelved}
        case "stage":
            last = max((len(game.system.stages(disease)) for disease in state.library.values()), default=0)
            return {str(stage): game.system.stage_name(stage) for stage in range(1, last + 1)}
        case "group-names":
            return {name: name for name in sorted({profile.group or THE_PARTY for profile in state.profiles.values()})}
        case "answer":
            return {"yes": "Yes", "no": "No"}
    return {option.value: option.label for option in spec.options}


def _grouped(game: Game, choices: list[Choice]) -> list[Group]:
    members: Mapping[str, list[Choice]] = defaultdict(list)
    for choice in choices:
        profile = game.state.profiles.get(choice.value)
        members[profile.group if profile else ""].append(choice)
    return [
        Group(name=name, choices=members[name], is_folded=_is_folded(name, members))
        for name in sorted(members, key=str.lower)
    ]


def _is_folded(group: str, members: Mapping[str, list[Choice]]) -> bool:
    others = sum(len(choices) for name, choices in members.items() if name)
    return len(members) > 1 and (others if group else len(members[group])) > MOST_UNFOLDED


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return halves.show(value)
    if isinstance(value, list | tuple):
        items = [_text(item) for item in value]
        # The last semicolon keeps a lone item with a comma in it from being read back as two.
        return "; ".join(items) + ";" if any("," in item for item in items) else ", ".join(items)
    return "" if value is None else str(value)
