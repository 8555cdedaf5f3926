"""The baseline agent: a chat model that plays episodes."""
