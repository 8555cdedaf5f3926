"""Measures a chat model on many episodes. Only a `Player` knows which environment they are from."""
