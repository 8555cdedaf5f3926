"""The review game as an OpenEnv environment."""

from buglab.serving.review.environment import ReviewEnvironment
from buglab.serving.review.models import ReviewAction, ReviewClient, ReviewObservation, ReviewState

__all__ = ["ReviewAction", "ReviewClient", "ReviewEnvironment", "ReviewObservation", "ReviewState"]
