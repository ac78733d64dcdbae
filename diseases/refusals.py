"""The ways in which the rules say no. Each message names the cause and what to change."""


class Refusal(Exception):
    """Something was not done, and nothing was changed."""


class Invalid(Refusal):
    """The request is malformed, names something unknown or is past a limit."""

    def __init__(self, *problems: str) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


class Pointless(Refusal):
    """The request is well formed, but would do nothing as things stand."""
