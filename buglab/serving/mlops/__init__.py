"""The mlops game as an OpenEnv environment."""

from buglab.serving.mlops.environment import MLOpsEnvironment
from buglab.serving.mlops.models import MLOpsAction, MLOpsClient, MLOpsObservation, MLOpsState

__all__ = ["MLOpsAction", "MLOpsClient", "MLOpsEnvironment", "MLOpsObservation", "MLOpsState"]
