"""The environments, by name. Each is imported on first use, since OpenEnv is slow to load."""

import reprlib
from importlib import import_module
from typing import TYPE_CHECKING

from buglab.errors import RequestError

if TYPE_CHECKING:
    from buglab.serving.game import Game

DEFAULT = "repair"
NAMES = (
    DEFAULT,
    "edit",
    "review",
    "mlops",
)
"""The module `buglab.serving.NAME.game` holds each one's GAME."""


def find_game(name: str) -> "Game":
    if name not in NAMES:
        raise RequestError(f"unknown env {reprlib.repr(name)}; choose from {', '.join(NAMES)}")
    game: Game = import_module(f"buglab.serving.{name}.game").GAME
    return game
