"""The repair game as an OpenEnv environment."""

from buglab.serving.repair.environment import PythonDebugEnvironment
from buglab.serving.repair.models import DebugAction, DebugClient, DebugObservation, DebugState

__all__ = ["DebugAction", "DebugClient", "DebugObservation", "DebugState", "PythonDebugEnvironment"]
