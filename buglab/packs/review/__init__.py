"""The review environment's catalog: its locks, and how they are frozen."""
