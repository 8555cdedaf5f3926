"""Packs: programs frozen into locks, and the catalog that indexes them."""
