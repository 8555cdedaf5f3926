"""The Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

RESETS = Counter("buglab_resets", "Episodes started.", ["env"], registry=REGISTRY)
STEP_SECONDS = Histogram(
    "buglab_step_seconds",
    "Steps, and the time that each took, with its wait for the sandbox.",
    ["env"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 10),
    registry=REGISTRY,
)
GRADES = Counter("buglab_grades", "Replies graded.", ["solved"], registry=REGISTRY)
SESSIONS = Gauge("buglab_websocket_sessions", "Open WebSocket sessions.", registry=REGISTRY)
EPISODES = Gauge("buglab_http_episodes", "HTTP episodes held.", ["env"], registry=REGISTRY)
REFUSALS = Counter("buglab_refusals", "Requests refused.", ["status"], registry=REGISTRY)


def count_grade(solved: bool) -> None:
    GRADES.labels(str(solved).lower()).inc()
