"""From a seed or an id to a problem. Nothing here parses or runs code."""

from buglab.generation.problems import curated, load
from buglab.generation.sampling import generate

__all__ = ["curated", "generate", "load"]
