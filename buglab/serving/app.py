"""Assembles the web application."""

import functools

from fastapi import FastAPI, Response
from openenv.core.env_server.http_server import HTTPEnvServer
from openenv.core.env_server.types import ConcurrencyConfig, ServerMode
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.routing import Mount

from buglab import __version__
from buglab.serving import metrics, registry
from buglab.serving.guard import Guard
from buglab.serving.http import HttpEpisodes, add_episode_routes
from buglab.serving.playground import add_episode_aids, add_page
from buglab.serving.queue import SandboxQueue
from buglab.serving.refusals import add_error_handlers
from buglab.serving.settings import Settings
from buglab.serving.store import EpisodeStore


def environment_app(name: str, settings: Settings, queue: SandboxQueue) -> FastAPI:
    """One whole OpenEnv server."""
    kind = registry.find_game(name).environment
    # FastAPI's documentation pages load their scripts from another host.
    app = FastAPI(title=kind.name, version=__version__, docs_url=None, redoc_url=None)
    factory = functools.partial(kind, settings)
    store = EpisodeStore(settings)
    metrics.EPISODES.labels(kind.name).set_function(lambda: len(store))
    app.state.queue = queue
    app.state.episodes = HttpEpisodes(factory, store, queue)
    add_error_handlers(app)
    add_episode_routes(app, app.state.episodes)
    kind.add_routes(app, settings)
    add_episode_aids(app, name, settings)
    limits = ConcurrencyConfig(
        max_concurrent_envs=settings.max_sessions, session_timeout=settings.idle_seconds
    )
    server = HTTPEnvServer(
        factory,
        kind.action_type,
        kind.observation_type,
        concurrency_config=limits,
        env_name=kind.name,
        state_cls=kind.state_type,
    )
    # This mode leaves out OpenEnv's /reset, /step and /state, which forget the episode each time.
    server.register_routes(app, ServerMode.PRODUCTION)
    return app


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    queue = SandboxQueue()
    app = environment_app(settings.env, settings, queue)
    mounted = [name for name in registry.NAMES if name != settings.env == registry.DEFAULT]
    for name in mounted:
        inner = environment_app(name, settings, queue)
        # First, or OpenEnv's `/{env_name}/tasks` and the like would answer for the mount.
        app.router.routes.insert(0, Mount(f"/{name}", inner))
        # A mounted app hears of no start-up, so OpenEnv would never expire its sessions.
        app.router.on_startup += inner.router.on_startup
        app.router.on_shutdown += inner.router.on_shutdown
    add_page(app, settings, {settings.env: ""} | {name: f"{name}/" for name in mounted})

    @app.get("/metrics", response_class=Response)
    async def prometheus_metrics() -> Response:
        return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)

    health = ["/health", *(f"/{name}/health" for name in mounted)]
    app.add_middleware(Guard, settings=settings, public_paths=frozenset(health))
    return app
