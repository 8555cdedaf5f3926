"""The repair environment in process, over HTTP and over WebSocket."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml
from websockets.sync.client import connect

import buglab
from buglab import DebugAction, DebugClient, DebugObservation, PythonDebugEnvironment

ROOT = Path(__file__).parents[2]
BAD_RESETS = [
    ({"task_id": "nope"}, "fix_logic_bug"),
    ({"difficulty": "nope"}, "easy, medium, hard"),
    ({"category": {}}, "logic_error"),
    ({"reward_mode": "nope"}, "blended, progress"),
    ({"dificulty": "easy"}, "unknown option 'dificulty'; choose from seed, task_id, difficulty"),
    ({"pack": "/"}, "unknown option 'pack'"),
    ({"self": 1}, "unknown option|self"),
    ({"seed": "7"}, "seed must be an integer"),
    ({"seed": 1.5}, "seed must be an integer"),
    ({"hints": "no"}, "true or false"),
    ({"episode_id": 5}, "episode_id must be"),
    ({"problem_id": "nope"}, "unknown problem_id"),
    ({"problem_id": "v1-curated-factorial", "seed": 1}, "only one of"),
    ({"problem_id": "v1-curated-factorial", "version": "v999"}, "unknown version"),
    ({"problem_id": "v1-curated-factorial", "split": "nope"}, "train, validation"),
    ({"problem_id": "v1-curated-factorial", "difficulty": "nope"}, "easy, medium, hard"),
    ({"problem_id": "v1-curated-factorial", "category": "import_error"}, "another category"),
    ({"index": -1}, "index must be"),
]


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server, timeout=60) as client:
        yield client


def step(http, code, episode_id=None):
    return http.post("/step", json={"action": {"fixed_code": code}, "episode_id": episode_id})


def test_an_episode_ends_after_three_attempts():
    environment = PythonDebugEnvironment()
    with pytest.raises(ValueError, match="call reset"):
        environment.step(DebugAction(fixed_code=""))
    first = environment.reset(7, "fix_logic_bug", "easy")
    seen = [environment.step(DebugAction(fixed_code=first.buggy_code)) for _ in range(3)]
    assert [(o.attempt, o.done, o.solved) for o in seen] == [
        (1, False, False),
        (2, False, False),
        (3, True, False),
    ]
    state = environment.state
    assert (state.attempt_count, state.rewards_history) == (3, [o.reward for o in seen])
    assert state.episode_reward == sum(state.rewards_history)
    with pytest.raises(ValueError, match="is done"):
        environment.step(DebugAction(fixed_code=""))


def test_no_observation_or_state_holds_an_answer():
    for seed in range(10):
        problem, environment = buglab.generate(seed), PythonDebugEnvironment()
        seen = [
            environment.reset(seed, hints=False),
            environment.step(DebugAction(fixed_code=problem.buggy_code)),
        ]
        text = json.dumps([item.model_dump() for item in (*seen, environment.state)])
        # A bug that only adds text at one end leaves the whole reference inside the buggy code.
        text = text.replace(json.dumps(problem.buggy_code)[1:-1], "")
        secrets = [problem.category, problem.bugs[0].mutator, problem.reference_code]
        secrets += [f"({case.input})" for case in problem.suite.secret if len(case.input) > 12]
        assert [secret for secret in secrets if json.dumps(secret)[1:-1] in text] == []


def test_one_seed_is_the_same_in_process_over_http_and_over_websocket(server, http):
    options = {"seed": 11, "episode_id": "same", "difficulty": "hard", "reward_mode": "progress"}
    problem = buglab.generate(11, difficulty="hard")
    actions = [
        DebugAction(fixed_code=code) for code in (problem.buggy_code, problem.reference_code)
    ]
    environment = PythonDebugEnvironment()
    local = [environment.reset(**options), *map(environment.step, actions)]
    bodies = [http.post("/reset", json=options).json()]
    bodies += [step(http, action.fixed_code, "same").json() for action in actions]
    assert [
        DebugObservation(**b["observation"], reward=b["reward"], done=b["done"]) for b in bodies
    ] == local
    with DebugClient(server).sync() as client:
        assert [
            r.observation for r in [client.reset(**options), *map(client.step, actions)]
        ] == local
        assert client.state() == environment.state
    assert (
        http.get("/state", params={"episode_id": "same"}).json() == environment.state.model_dump()
    )
    assert [observation.reward for observation in local] == [None, 0, 1]


def test_256_async_sessions_each_play_their_own_problem(server):
    async def play(seed, everyone_in):
        problem = buglab.generate(seed, difficulty="easy")
        async with DebugClient(server, connect_timeout_s=120) as client:
            await client.reset(problem_id=problem.problem_id)
            await everyone_in.wait()
            return (
                await client.step(DebugAction(fixed_code=problem.reference_code))
            ).observation.solved

    async def play_all():
        everyone_in = asyncio.Barrier(256)
        return await asyncio.gather(*(play(seed, everyone_in) for seed in range(256)))

    assert asyncio.run(play_all()) == [True] * 256


def test_interleaved_http_episodes_do_not_cross(http):
    problems = [buglab.generate(seed) for seed in range(3)]
    ids = [
        http.post("/reset", json={"seed": seed}).json()["observation"]["episode_id"]
        for seed in (0, 1)
    ]
    http.post("/reset", json={"seed": 2, "episode_id": "named"})
    for problem, episode_id in zip(problems, [ids[0], None, "named"], strict=True):
        assert step(http, problem.reference_code, episode_id).json()["observation"]["solved"]
    assert step(http, "", "unknown").status_code == 404
    assert http.get("/state", params={"episode_id": "unknown"}).status_code == 404
    assert step(http, "", "named").status_code == 409


def test_curl_needs_no_body_and_no_content_type(http):
    assert http.post("/reset").status_code == 200
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (
        http.post("/step", content='{"action": {"fixed_code": ""}}', headers=form).json()["reward"]
        == 0
    )


@pytest.mark.parametrize(("options", "complaint"), BAD_RESETS)
def test_a_bad_reset_is_explained_and_the_session_lives(server, http, options, complaint):
    response = http.post("/reset", json=options)
    assert response.status_code in (404, 422)
    with DebugClient(server) as client:
        client.reset(seed=1)
        if "self" not in options:
            with pytest.raises(RuntimeError, match=complaint) as raised:
                client.reset(**options)
            assert response.json()["detail"] in str(raised.value)
        assert client.step(DebugAction(fixed_code="")).observation.attempt == 1


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        "null",
        '{"action": 1}',
        '{"action": {}}',
        '{"action": {"fixed_code": NaN}}',
        '{"action": {"fixed_code": 1e999}}',
        '{"action": {"\\ud800": 1}}',
        "[" * 100_000,
        b"\xff\xfe\x00",
    ],
    ids=range(10),
)
def test_a_malformed_body_is_a_422(http, body):
    http.post("/reset")
    response = http.post("/step", content=body)
    assert response.status_code == 422 and response.json()["detail"]


def test_a_websocket_session_survives_any_frame(server):
    frames = ["{", "[]", "7", b"\xff", "[" * 100_000, '{"type": []}', '{"type": "\\ud800"}']
    frames += [
        '{"type": "step", "data": {"fixed_code": ""}}',
        '{"type": "step", "data": {"x": "\\ud800"}}',
    ]
    with connect(f"ws{server[4:]}/ws", proxy=None) as link:

        def ask(frame):
            link.send(frame)
            return json.loads(link.recv())

        assert [ask(frame)["type"] for frame in frames] == ["error"] * len(frames)
        ask('{"type": "reset"}')
        assert ask('{"type": "step", "data": {"fixed_code": "\\ud800"}}')["data"]["reward"] == 0


def test_grade_keeps_order_and_names_a_bad_item(http):
    problem = buglab.generate(4)
    items = [
        {"problem_id": problem.problem_id, "reply": reply}
        for reply in (problem.reference_code, None)
    ]
    assert [r["solved"] for r in http.post("/grade", json={"items": items}).json()["reports"]] == [
        True,
        False,
    ]
    response = http.post("/grade", json={"items": [*items, {"problem_id": "x", "reply": ""}]})
    assert response.status_code == 404 and response.json()["detail"].startswith("item 2")
    assert http.post("/grade", json={"items": items[1:] * 1001}).status_code == 422
    assert http.post("/grade", content=b" " * (9 << 20)).status_code == 413


def test_the_task_api_offers_the_splits(http):
    assert [s["name"] for s in http.get("/python-debug-env/splits").json()] == [
        "train",
        "validation",
        "test",
    ]
    task = http.post("/python-debug-env/task", json={"split": "test", "index": 3}).json()["task"]
    observation = http.post("/reset", json={"split": "test", "index": 3}).json()["observation"]
    assert task["id"] == observation["problem_id"]
    span = {"split": "test", "start": 3, "stop": 4}
    assert http.post("/python-debug-env/task_range", json=span).json() == {"tasks": [task]}
    assert http.post("/python-debug-env/task", json={"split": "x", "index": 3}).status_code == 422
    assert http.post("/python-debug-env/task_range", json={"split": "test"}).status_code == 422


def test_the_manifest_agrees_with_the_server(http):
    manifest = yaml.safe_load((ROOT / "openenv.yaml").read_text())
    tasks = http.get("/tasks").json()
    assert [
        {key: task[key] for key in manifest["tasks"][0]} for task in tasks["tasks"]
    ] == manifest["tasks"]
    assert [task["curated"] for task in tasks["tasks"]] == [10, 11, 9]
    assert http.get("/graders").json() == {
        "graders": {t["id"]: t["grader"] for t in manifest["tasks"]},
        "total": 3,
    }
    fields = set(http.get("/schema").json()["observation"]["properties"]) - {"metadata"}
    assert fields == set(manifest["observation_space"]["fields"])
    assert http.get("/metadata").json()["name"] == manifest["name"]


def test_openenv_validates_the_folder_and_the_server(server, tmp_path):
    # OpenEnv hashes the folder, so it gets one without virtual environments or changing caches.
    local = shutil.ignore_patterns(".git", ".venv*", ".*_cache", ".hypothesis", "__pycache__")
    folder = shutil.copytree(ROOT, tmp_path / "project", ignore=local)
    for target in (["--level", "static", folder], ["--url", server]):
        ended = subprocess.run(
            [Path(sys.executable).with_name("openenv"), "validate", *target],
            capture_output=True,
            text=True,
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr
