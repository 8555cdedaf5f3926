"""The application with default settings, for `uvicorn buglab.serving.asgi:app`."""

import os

from buglab.serving.app import create_app
from buglab.serving.settings import Settings

app = create_app(Settings(token=os.environ.get("BUGLAB_TOKEN") or None))
