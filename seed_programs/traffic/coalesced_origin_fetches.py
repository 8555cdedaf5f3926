def origin_fetches(requests: list[tuple[int, str]], latency: int, ttl: int) -> tuple[int, int]:
    """Return (fetches from the origin, total waiting time) for a caching proxy.

    `requests` holds up to 50,000 (time, url) pairs in time order. A fetch started at time t
    is ready at t + `latency`, and its copy expires `ttl` after it is ready. Both are positive.
    A request starts a fetch if its url has never been fetched, or if the latest copy expires
    at or before the request's time. Otherwise it shares the latest fetch.
    Every request waits until its fetch is ready, which takes no time if it is ready already.
    """
    ready_at: dict[str, int] = {}
    fetches = 0
    waited = 0
    for moment, url in requests:
        ready = ready_at.get(url)
        if ready is None or ready + ttl <= moment:
            ready = moment + latency
            ready_at[url] = ready
            fetches += 1
        if ready > moment:
            waited += ready - moment
    return fetches, waited


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def scan_history(requests: list[tuple[int, str]], latency: int, ttl: int) -> tuple[int, int]:
    history: list[tuple[str, int]] = []
    waited = 0
    for moment, url in requests:
        ready = None
        for fetched, finish in history:
            if fetched == url:
                ready = finish
        if ready is None or ready + ttl <= moment:
            ready = moment + latency
            history.append((url, ready))
        if ready > moment:
            waited += ready - moment
    return len(history), waited


def url_by_url(requests: list[tuple[int, str]], latency: int, ttl: int) -> tuple[int, int]:
    fetches = waited = 0
    for url in {u for _, u in requests}:
        times = [t for t, u in requests if u == url]
        while times:
            fetches += 1
            waited += sum(len(range(t, times[0] + latency)) for t in times)
            times = [t for t in times if t - times[0] >= latency + ttl]
    return fetches, waited


def every_url_is_fetched(result: tuple[int, int], requests: list[Any], *_: int) -> bool:
    return len({u for _, u in requests}) <= result[0] <= len(requests)


SPEC = Spec(
    title="Coalesced origin fetches",
    description="A proxy lets requests for one URL share a fetch, and then caches the answer.",
    entry=origin_fetches,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(0, 20), st.sampled_from("abc")), max_size=10).map(sorted),
        st.integers(1, 5),
        st.integers(1, 6),
    ),
    examples=[
        (([(0, "a"), (1, "a"), (4, "a"), (5, "a")], 3, 2), (2, 8)),
        (([(0, "a"), (0, "b")], 2, 5), (2, 4)),
        (([], 1, 1), (0, 0)),
    ],
    oracle=url_by_url,
    properties=[every_url_is_fetched],
    large=[
        ("[(i, str(i % 40_000)) for i in range(50_000)], 2, 60_000", (40_000, 80_000)),
        ("[(i, str(i)) for i in range(50_000)], 3, 5", (50_000, 150_000)),
    ],
    naive={origin_fetches: scan_history},
    names={
        "origin_fetches": ["proxy_cost", "replay_proxy"],
        "requests": ["access_log", "lookups"],
        "latency": ["fetch_time", "round_trip"],
        "ready_at": ["finish_times", "available_at"],
        "waited": ["total_wait", "delay"],
    },
)
