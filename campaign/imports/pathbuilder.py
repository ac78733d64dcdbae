"""Reads a character from the JSON that Pathbuilder 2e exports, which holds the parts of each modifier and no totals."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Struct
from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, Field, model_validator
from pydantic_core import from_json

from diseases.events import records
from diseases.events.errors import Invalid
from diseases.events.records import Json
from diseases.values.fields import Label, Name

LONGEST_EXPORT = 1_000_000
_HOW = "In Pathbuilder, open the menu, choose Export JSON, and paste all of the text that it shows."

_MASTER = 6
_RANKS = {0: "untrained", 2: "trained", 4: "expert", 6: "master", 8: "legendary"}
_ABILITIES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}
_SAVES = {"fortitude": "con", "reflex": "dex", "will": "wis"}
_RUNES = {"resilient": 1, "greaterResilient": 2, "majorResilient": 3}
_LASTING_BONUSES = ("Item Bonus", "Potency Bonus", "Untyped Bonus", "Racial Bonus")
_STAND_IN_CASTER = "Other Spells"  # Anyone may have this list for staves and wands, and it always names Charisma.

# The class features, old and remastered, that make a master of a save and its successes critical.
# Rank alone does not tell, for Canny Acumen and some archetype feats give the rank and nothing more.
_MASTERIES = {
    "fortitude": (
        "Juggernaut",
        "Battle Hardened",
        "Chemical Hardiness",
        "Fifth Doctrine",
        "Kinetic Durability",
        "Sacred Body",
        "Twin Juggernauts",
        "Warden's Endurance",
    ),
    "reflex": (
        "Evasion",
        "Blast Dodger",
        "Confident Evasion",
        "Evasive Reflexes",
        "Explosion Dodger",
        "Kinetic Quickness",
        "Natural Reflexes",
        "Savvy Reflexes",
        "Tempered Reflexes",
    ),
    "will": (
        "Resolve",
        "Agile Mind",
        "Churning Mind",
        "Divine Will",
        "Dogged Will",
        "Indomitable Will",
        "Majestic Will",
        "Mysterious Resolve",
        "Performer's Heart",
        "Prodigious Will",
        "Reinforced Ego",
        "Resolute Faith",
        "Shared Resolve",
        "Walls of Will",
        "Wild Willpower",
        "Will of the Pupil",
    ),
}


class Build(Struct, frozen=True):
    fields: Json  # Of a character.
    notes: tuple[str, ...]  # How each total was made, and what was assumed or left out.


def read(text: str) -> Build:
    sheet = _sheet(text)
    totals = {save: _save(sheet, save) for save in _SAVES}
    totals |= {"medicine": _medicine(sheet), "counteract": _counteract(sheet)}
    masteries = {save: feature for save in _SAVES if (feature := _mastery(sheet, save))}
    notes = [note for score, total in totals.items() for note in total.notes(score)]
    notes += _mastery_notes(sheet, masteries)
    notes += _cautions(sheet)
    scores = {score: total.value for score, total in totals.items()}
    fields = {"name": sheet.name, "level": sheet.level, "scores": scores, "mastered": list(masteries)}
    return Build(fields, tuple(notes))


# The export


def _first(row: object) -> object:
    return row[0] if isinstance(row, list) and row else row


def _without_pool(focus: object) -> object:
    """Older exports keep the number of focus points among the traditions."""
    return {key: value for key, value in focus.items() if key != "focusPoints"} if isinstance(focus, dict) else focus


type _List[T] = Annotated[list[T], FailFast()]  # To word a problem for each item of a huge list would take seconds.
_Rank = Literal[0, 2, 4, 6, 8]
_Number = Annotated[int, Field(strict=True, ge=-100, le=100)]
_Bonuses = Annotated[dict[Label, _Number], Field(max_length=20)]  # By their type.


class _Record(BaseModel):
    model_config = ConfigDict(extra="ignore", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise ValueError("this must be a group of values in { }")
        return {key: value for key, value in given.items() if value is not None}


class _Abilities(_Record):
    strength: _Number = Field(alias="str")
    dexterity: _Number = Field(alias="dex")
    constitution: _Number = Field(alias="con")
    intelligence: _Number = Field(alias="int")
    wisdom: _Number = Field(alias="wis")
    charisma: _Number = Field(alias="cha")

    def modifier(self, ability: str) -> int:
        score: int = getattr(self, _ABILITIES[ability].lower())
        return (score - 10) // 2


class _Proficiencies(_Record):
    fortitude: _Rank
    reflex: _Rank
    will: _Rank
    medicine: _Rank = 0
    crafting: _Rank = 0
    class_dc: _Rank = Field(default=0, alias="classDC")

    def rank(self, statistic: str) -> int:
        rank: int = getattr(self, statistic)
        return rank


class _Armor(_Record):
    worn: bool = False
    # Older exports give a shield the number 0.
    rune: Annotated[Label, BeforeValidator(lambda rune: rune or "")] = Field(default="", alias="res")


class _ArmorClass(_Record):
    proficiency: _Number = Field(default=0, alias="acProfBonus")


class _Casting(_Record):
    name: str = ""
    ability: str = ""
    proficiency: _Rank = 0


class _Sheet(_Record):
    name: Name
    level: Annotated[int, Field(strict=True, ge=1, le=20)]
    main_class: str = Field(default="", alias="class")
    dual_class: str = Field(default="", alias="dualClass")
    abilities: _Abilities
    proficiencies: _Proficiencies
    mods: dict[str, _Bonuses] | None = None  # By statistic. Older exports have none.
    feats: _List[Annotated[str, BeforeValidator(_first)]] = []
    specials: _List[str] = []
    armor: _List[_Armor] = []
    armor_class: _ArmorClass | None = Field(default=None, alias="acTotal")
    casters: _List[_Casting] = Field(default=[], alias="spellCasters")
    # By tradition, then by ability.
    focus: Annotated[dict[str, dict[str, _Casting]], BeforeValidator(_without_pool)] = {}
    pets: list[object] = []
    familiars: list[object] = []

    def has(self, feature: str) -> bool:
        """A choice may follow the name, as in "Fifth Doctrine (Warpriest)"."""
        return any(re.split(r" \(|:", special)[0].replace("’", "'") == feature for special in self.specials)


def _sheet(text: str) -> _Sheet:
    match _parsed(text):
        case {"success": False}:
            raise Invalid(f"This is Pathbuilder saying that it found no such character. {_HOW}")
        case {"characterData": _} | {"build": {"characterData": _}} | {"characterName": _}:
            raise Invalid(f"This is one of Pathbuilder’s own save files, which holds choices and no scores. {_HOW}")
        case {"items": _, "system": _} | {"items": _, "data": _}:
            raise Invalid(f"This is a Foundry actor, not a Pathbuilder export. {_HOW}")
        case {"build": dict(build)}:
            return _checked(build)
        case dict(bare) if "abilities" in bare or "proficiencies" in bare:
            return _checked(bare)
    raise Invalid(f"This JSON has no Pathbuilder character in it. {_HOW}")


def _checked(build: Json) -> _Sheet:
    try:
        return records.read(_Sheet, build)
    except Invalid as error:
        raise Invalid("Parts of this export are missing or wrong.", *error.problems, _HOW) from None


def _parsed(text: str) -> object:
    if len(text) > LONGEST_EXPORT:
        raise Invalid(f"An export has {LONGEST_EXPORT:,} characters at most, and this has {len(text):,}. {_HOW}")
    text = text.removeprefix("\N{BYTE ORDER MARK}").strip()
    if not text:
        raise Invalid(f"There is nothing to read. {_HOW}")
    if text.isdecimal() or text.startswith(("http://", "https://")):
        raise Invalid(f"This is an export’s number or link, and Plaguebook needs its text. {_HOW}")
    try:
        return from_json(text.encode(errors="replace"))
    except ValueError as error:
        raise Invalid(f"This is not JSON, or was cut off in pasting ({error}). {_HOW}") from None


# The totals


class _Total(Struct, frozen=True):
    value: int
    parts: tuple[str, ...]
    remarks: tuple[str, ...] = ()

    def plus(self, source: str, bonus: int) -> _Total:
        if not bonus:
            return self
        return _Total(self.value + bonus, (*self.parts, f"{source} {_signed(bonus)}"), self.remarks)

    def remarking(self, remark: str) -> _Total:
        return _Total(self.value, self.parts, (*self.remarks, remark))

    def notes(self, score: str) -> tuple[str, ...]:
        if not self.parts:
            return self.remarks
        return (f"{score.title()} {_signed(self.value)} is {', '.join(self.parts)}.", *self.remarks)


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def _base(sheet: _Sheet, rank: int, ability: str) -> _Total:
    modifier = sheet.abilities.modifier(ability)
    from_ability = f"{_ABILITIES[ability]} {_signed(modifier)}"
    if not rank:
        return _Total(modifier, ("untrained +0", from_ability))
    return _Total(sheet.level + rank + modifier, (f"level {sheet.level}", f"{_RANKS[rank]} +{rank}", from_ability))


def _with_bonuses(sheet: _Sheet, total: _Total, statistic: str, rune: int = 0) -> _Total:
    bonuses = (sheet.mods or {}).get(statistic.title(), {})
    # The export repeats the rune as an item bonus, and the potency of automatic bonus progression replaces both.
    rivals = {"resilient rune": rune, "item": bonuses.get("Item Bonus", 0), "potency": bonuses.get("Potency Bonus", 0)}
    best = max((source for source in rivals if rivals[source]), key=rivals.__getitem__, default="item")
    total = total.plus(best, rivals[best])
    total = total.plus("other bonuses", bonuses.get("Untyped Bonus", 0) + bonuses.get("Racial Bonus", 0))
    if rivals["potency"] and (rune or rivals["item"]):
        total = total.remarking(f"Of the item and potency bonuses to {statistic.title()}, only the better counts.")
    for kind, bonus in bonuses.items():
        if bonus and kind not in _LASTING_BONUSES:
            total = total.remarking(
                f"The {kind.lower()} of {_signed(bonus)} to {statistic.title()} is left out, as it may not last. "
                "If it does, give it as a modifier."
            )
    return total


def _save(sheet: _Sheet, save: str) -> _Total:
    rune = max((_RUNES.get(armor.rune, 0) for armor in sheet.armor if armor.worn), default=0)
    return _with_bonuses(sheet, _base(sheet, sheet.proficiencies.rank(save), _SAVES[save]), save, rune)


def _skill(sheet: _Sheet, skill: str, ability: str) -> _Total:
    rank = sheet.proficiencies.rank(skill)
    total = _base(sheet, rank, ability)
    if not rank and "Untrained Improvisation" in sheet.feats:
        shortfall = 2 if sheet.level < 5 else 1 if sheet.level < 7 else 0
        total = total.plus("Untrained Improvisation", max(sheet.level - shortfall, 0))
    return _with_bonuses(sheet, total, skill)


def _medicine(sheet: _Sheet) -> _Total:
    medicine = _skill(sheet, "medicine", "wis")
    crafting = _skill(sheet, "crafting", "int")
    is_chirurgeon = sheet.has("Chirurgeon") or sheet.has("Chirurgeon Research Field")
    if is_chirurgeon and crafting.value > medicine.value:
        return crafting.remarking("That is their Crafting, which a chirurgeon may use for Medicine.")
    if not sheet.proficiencies.medicine and "Clever Improviser" not in sheet.feats:
        return medicine.remarking("By the book, treating a disease or poison takes training in Medicine.")
    return medicine


def _counteract(sheet: _Sheet) -> _Total:
    castings = [(one.proficiency, one.ability) for one in sheet.casters if not one.name.startswith(_STAND_IN_CASTER)]
    castings += [(one.proficiency, ability) for group in sheet.focus.values() for ability, one in group.items()]
    ways = [
        _base(sheet, rank, ability).remarking("That is their best spellcasting, whichever spells they know.")
        for rank, ability in castings
        if rank and ability in _ABILITIES
    ]
    if "Alchemist" in (sheet.main_class, sheet.dual_class):
        alchemy = _base(sheet, sheet.proficiencies.class_dc, "int")
        ways.append(alchemy.remarking("That is an alchemist’s class DC less 10. Some items have their own modifier."))
    nothing = _Total(0, (), ("Counteract is +0, as they cast no spells.",))
    return max(ways, key=lambda way: way.value, default=nothing)


# Successes that are critical


def _mastery(sheet: _Sheet, save: str) -> str | None:
    """The feature that makes a success at this save a critical success, where the export leaves no doubt."""
    if save == "fortitude" and sheet.has("Rogue Resilience"):
        return "Rogue Resilience"  # The only one that comes at expert rank.
    masters = [one for one in _SAVES if sheet.proficiencies.rank(one) >= _MASTER]
    if save not in masters:
        return None
    for feature in _MASTERIES[save]:
        if sheet.has(feature):
            return feature
    # A monk chooses a save at level 7 and another at 11, so any more masteries than that came from somewhere else.
    paths = (sheet.level >= 7) + (sheet.level >= 11)
    if "Monk" in (sheet.main_class, sheet.dual_class) and len(masters) <= paths:
        return "Path to Perfection"
    return None


def _mastery_notes(sheet: _Sheet, masteries: dict[str, str]) -> Iterator[str]:
    for save in _SAVES:
        if save in masteries:
            yield f"With {masteries[save]}, a success at a {save.title()} save is a critical success."
        elif (rank := sheet.proficiencies.rank(save)) >= _MASTER:
            yield (
                f"Their rank in {save.title()} is {_RANKS[rank]}, but the export does not show whether a success "
                "is a critical success. If their sheet says so, mark that save as mastered."
            )
    if sheet.has("Bravery") and "will" not in masteries:
        yield "Bravery is left out, as it improves a success only against fear."


def _cautions(sheet: _Sheet) -> Iterator[str]:
    if unknown := {armor.rune for armor in sheet.armor if armor.worn} - {"", *_RUNES}:
        yield f"The armor’s rune “{min(unknown)}” is not known here. Check the saves against their sheet."
    if any(armor.rune and not armor.worn for armor in sheet.armor):
        yield "A resilient rune on armor that is not worn is left out."
    # The variant is not named in the export, but shows in the one proficiency bonus that is given whole.
    whole = sheet.armor_class.proficiency if sheet.armor_class else 0
    if whole and whole in _RANKS and whole < sheet.level + 2:
        yield "Their sheet seems to use Proficiency without Level. If so, take the level off these totals."
    if sheet.mods is None:
        yield "This export lists no bonuses from items other than armor. Add any that they have."
    if sheet.pets or sheet.familiars or any(special.endswith(" Eidolon") for special in sheet.specials):
        yield "Companions, familiars and eidolons are left out. Add any that can fall ill as characters of their own."
    yield "Whatever helps only against disease or poison, such as a heritage, is left out. Give it as a modifier."
