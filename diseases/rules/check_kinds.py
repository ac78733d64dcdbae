"""What sorts of check there are. A system lists those that it asks for, and may make its own."""

from msgspec import Struct


class CheckKind(Struct, frozen=True, gc=False):
    name: str  # In the API and the log.
    title: str  # With {} for the illness.
    bare_title: str = ""  # For a check that is about no one illness, if its name will not do.
    by_server: bool = False  # The server rolls it at once, and nobody can reroll it.
    gm_only: bool = False  # Players never learn of it.
    takes_total: bool = False  # A table that rolls its own way may type a total in place of the faces.

    def title_for(self, illness: str = "") -> str:
        if illness:
            return self.title.format(illness)
        return self.bare_title or self.name.capitalize()


EXPOSURE = CheckKind("exposure", "Exposure to {}")
ONSET = CheckKind("onset", "Onset of {}")
PROGRESSION = CheckKind("progression", "Progression of {}")
DIAGNOSIS = CheckKind("diagnosis", "Diagnosis of {}")
TREATMENT = CheckKind("treatment", "Treatment of {}")
# How long something lasts, when a disease gives that as dice. Every system has this one.
PERIOD = CheckKind("period", "A length of time in {}", by_server=True, gm_only=True)
