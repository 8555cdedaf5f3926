"""Mutators, and the engine that turns one program into its mutants."""

from buglab.mutation.engine import Mutant, mutants
from buglab.mutation.loading import load_mutators
from buglab.mutation.mutator import Mutator
from buglab.mutation.scope import Scope

__all__ = ["Mutant", "Mutator", "Scope", "load_mutators", "mutants"]
