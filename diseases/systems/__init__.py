"""The rule systems. Each is one module, with its starter diseases in a file of the same name."""

from diseases.system import AnySystem
from diseases.systems.pestilence import Pestilence
from diseases.systems.staged import Staged
from diseases.systems.wounds import Wounds

_ALL: tuple[AnySystem, ...] = (Pestilence(), Staged(), Wounds())
SYSTEMS = {system.name: system for system in _ALL}
