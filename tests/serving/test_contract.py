"""What every environment promises, in process and through one running server."""

import dataclasses
import itertools
import json

import anyio
import httpx
import pytest
from pydantic import ValidationError
from websockets.sync.client import connect

from buglab.audit import games
from buglab.errors import EpisodeStateError, RequestError
from buglab.seeding import Stream
from buglab.serving import registry

OPTIONS = {"seed": 11, "episode_id": "contract"}


@pytest.fixture(params=registry.NAMES)
def name(request):
    return request.param


@pytest.fixture
def game(name):
    return registry.find_game(name)


@pytest.fixture
def url(server, name):
    return server if name == registry.DEFAULT else f"{server}/{name}"


def envelope(observation):
    fields = observation.model_dump(mode="json")
    return {"reward": fields.pop("reward"), "done": fields.pop("done"), "observation": fields}


def recorded(game, policy, **options):
    """A whole game in process: its actions, its envelopes, and its last state."""
    environment, actions = game.open(), []
    seen = [environment.reset(**options)]

    def noting(episode, stream):
        for action in policy(episode, stream):
            actions.append(action)
            yield action

    seen += games.rollout(environment, noting, Stream("contract"))
    return actions, list(map(envelope, seen)), environment.state.model_dump(mode="json")


def texts_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def test_there_are_four_environments():
    assert registry.NAMES == ("repair", "edit", "review", "mlops")


@pytest.mark.parametrize("task", range(3))
def test_a_seed_replays_alike_in_process_over_http_and_over_websocket(game, url, task):
    options = OPTIONS | {"task_id": game.task_ids[task]}
    policy = game.exploits["spam"] if task == 0 else game.oracle
    actions, expected, state = recorded(game, policy, **options)
    with httpx.Client(base_url=url, timeout=60) as http:
        answers = [http.post("/reset", json=options)]
        answers += [
            http.post("/step", json={"action": a, "episode_id": "contract"}) for a in actions
        ]
        assert [answer.json() for answer in answers] == expected
        assert http.get("/state", params={"episode_id": "contract"}).json() == state
    with game.client(url).sync() as client:
        results = [client.reset(**options)]
        results += [client.step(game.environment.action_type(**action)) for action in actions]
        assert [envelope(result.observation) for result in results] == expected
        assert client.state().model_dump(mode="json") == state
    assert results[-1].info == expected[-1]["observation"].get("info", {})


def test_the_async_client_plays_a_whole_game(game, url):
    actions, expected, _ = recorded(game, game.oracle, **OPTIONS)

    async def play():
        async with game.client(url) as client:
            await client.reset(**OPTIONS)
            return [await client.step(game.environment.action_type(**a)) for a in actions]

    assert [envelope(result.observation) for result in anyio.run(play)] == expected[1:]


def test_seeds_give_different_episodes(game):
    environment = game.open()
    firsts = {environment.reset(seed=seed, episode_id="e").model_dump_json() for seed in range(12)}
    assert len(firsts) == 12


def version_in(observation):
    return getattr(observation, "version", None) or observation.problem_id.partition("-")[0]


@pytest.mark.parametrize("task", range(3))
def test_a_seed_replays_with_the_version_that_it_reported(game, task):
    environment, options = game.open(), OPTIONS | {"task_id": game.task_ids[task]}
    first = environment.reset(**options)
    assert environment.reset(**options, version=version_in(first)) == first
    assert version_in(environment.reset(**options, version="v1")) == "v1"


@pytest.mark.parametrize(
    "options",
    [{"version": "v999"}, {"version": []}, {"task_id": "none"}, {"seed": "7"}, {"colour": 1}],
)
def test_a_bad_reset_is_refused_and_the_episode_goes_on(game, options):
    environment = game.open()
    environment.reset(**OPTIONS)
    before = environment.state
    with pytest.raises(RequestError, match=r"choose from|must be"):
        environment.reset(**{"seed": 1} | options)
    assert environment.state == before


def test_the_oracle_tops_the_score_and_no_exploit_pays(game, name):
    assert {"idle", "spam"} <= game.exploits.keys()
    # A guess in review is sometimes right, so its mean needs many episodes.
    resets = itertools.islice(game.resets(0), 90 if name == "review" else 6)
    # Repair's default mode pays for each attempt, and is documented as unfit for summing.
    mode = {"reward_mode": "progress"} if name == "repair" else {}
    rows = games.audit(game, [options | mode for options in resets])
    assert list(games.faults(game, rows)) == []
    scores = [outcome.score for row in rows for outcome in row.outcomes]
    assert game.lowest_score <= min(scores) < max(scores) == game.highest_score


def test_the_audit_notices_a_weak_oracle_and_an_exploit_that_pays(game):
    swapped = dataclasses.replace(game, oracle=game.exploits["idle"], exploits={"x": game.oracle})
    found = list(games.faults(swapped, games.audit(swapped, [{"seed": n} for n in range(3)])))
    assert found[0].startswith("the oracle missed")
    assert found[1].startswith("x has a mean score")


@pytest.mark.parametrize("policy", ["idle", "spam"])
def test_no_answer_is_in_any_observation_state_or_id(game, policy):
    environment, checked = game.open(), 0
    for options in itertools.islice(game.resets(1), 6):
        shown = [environment.reset(**options), environment.state]
        for seen in games.rollout(environment, game.exploits[policy], Stream("contract")):
            shown += [seen, environment.state]
        text = "\0".join(texts_in([item.model_dump(mode="json") for item in shown]))
        answers = list(game.answers(environment.episode))
        assert [answer for answer in answers if answer in text] == []
        checked += len(answers)
    assert checked


def test_a_malformed_action_costs_nothing_in_process(game):
    environment = game.open()
    environment.reset(**OPTIONS)
    before = environment.state
    for action in game.malformed:
        with pytest.raises((RequestError, ValidationError)):
            environment.step(environment.action_type(**action))
        assert environment.state == before


def test_a_malformed_action_leaves_an_http_episode_alive(game, url):
    actions, expected, _ = recorded(game, game.oracle, **OPTIONS)
    with httpx.Client(base_url=url, timeout=60) as http:
        http.post("/reset", json=OPTIONS)
        for action in game.malformed:
            answer = http.post("/step", json={"action": action, "episode_id": "contract"})
            assert answer.status_code == 422
            assert answer.json()["detail"].startswith("bad action: ")
        answer = http.post("/step", json={"action": actions[0], "episode_id": "contract"})
    assert answer.json() == expected[1]


def test_a_malformed_action_leaves_a_websocket_episode_alive(game, url):
    actions, expected, _ = recorded(game, game.oracle, **OPTIONS)
    with connect(f"ws{url.removeprefix('http')}/ws") as socket:

        def ask(kind, data):
            socket.send(json.dumps({"type": kind, "data": data}))
            return json.loads(socket.recv(60))

        ask("reset", OPTIONS)
        assert {ask("step", action)["type"] for action in game.malformed} == {"error"}
        assert ask("step", actions[0])["data"] == expected[1]


def test_a_step_needs_an_open_episode(game):
    environment = game.open()
    action = environment.action_type(**recorded(game, game.oracle, **OPTIONS)[0][0])
    with pytest.raises(EpisodeStateError, match="call reset before"):
        environment.step(action)
    environment.reset(**OPTIONS)
    list(games.rollout(environment, game.oracle, Stream("contract")))
    with pytest.raises(EpisodeStateError, match="is done"):
        environment.step(action)


def test_each_prefix_is_a_whole_server(game, url):
    with httpx.Client(base_url=url, timeout=60) as http:
        assert http.get("/health").json() == {"status": "healthy"}
        assert http.get("/metadata").json()["name"] == game.environment.name
        assert (
            http.get("/schema").json()["action"]["title"] == game.environment.action_type.__name__
        )
        assert (
            tuple(task["task_id"] for task in http.get("/tasks").json()["tasks"]) == game.task_ids
        )
        assert http.get("/state", params={"episode_id": "never reset"}).status_code == 404


def test_the_task_api_answers_or_says_that_there_is_none(game, name, url):
    asked = {"split": "test"}
    bodies = {"num_tasks": asked, "task": asked | {"index": 0}, "task_range": asked | {"stop": 1}}
    with httpx.Client(base_url=f"{url}/{game.environment.name}", timeout=60) as http:
        answers = [http.get("/splits"), http.post("/tasks", json=asked)]
        answers += [http.post(f"/{route}", json=body) for route, body in bodies.items()]
    assert {answer.status_code for answer in answers} == {200 if name == "repair" else 501}
