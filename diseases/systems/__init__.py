"""The rule systems. Each module here is one, and calls it `SYSTEM`. Its starter diseases lie beside it."""

from importlib import import_module
from pkgutil import iter_modules

from diseases.rules.system import System

_FOUND: list[System] = [import_module(f"{__name__}.{module.name}").SYSTEM for module in iter_modules(__path__)]
SYSTEMS = {system.name: system for system in _FOUND}
