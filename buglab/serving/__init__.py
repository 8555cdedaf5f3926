"""Serving over OpenEnv. No other package imports openenv."""
