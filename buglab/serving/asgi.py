"""The application with default settings, for `uvicorn buglab.serving.asgi:app`."""

from buglab.serving.app import create_app
from buglab.serving.settings import Settings, token_from_environment

app = create_app(Settings(token=token_from_environment()))
