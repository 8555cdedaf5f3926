"""Picks each next problem from the results so far."""

from buglab.training.curriculum.curriculum import Curriculum
from buglab.training.curriculum.options import Policy
from buglab.training.curriculum.summary import Row

__all__ = ["Curriculum", "Policy", "Row"]
