"""The edit game as an OpenEnv environment."""

from buglab.serving.edit.environment import EditEnvironment
from buglab.serving.edit.models import EditAction, EditClient, EditObservation, EditState

__all__ = ["EditAction", "EditClient", "EditEnvironment", "EditObservation", "EditState"]
