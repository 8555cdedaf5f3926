import httpx
import pytest

from buglab.episodes.edit import edit_problem, policies


@pytest.fixture
def http(server):
    with httpx.Client(base_url=f"{server}/edit", timeout=60) as client:
        yield client


def test_a_session_is_played_and_graded_apart_from_others(http):
    session, other = (
        http.post("/env/reset", json={"task_id": task}).json()["session_id"]
        for task in ("easy", "hard")
    )
    for name, text in policies.fixes(edit_problem("easy")[0]).items():
        action = {"type": "edit_function", "function_name": name, "new_code": text}
        last = http.post("/env/step", json={"session_id": session, "action": action}).json()
    assert (last["reward"], last["done"], last["info"]["score"]) == (2.95, True, 1.0)
    state = http.get(f"/env/state/{session}").json()
    assert (state["total_reward"], state["tests_passed"], state["score"]) == (4.9, 4, 1.0)
    assert http.get(f"/env/state/{other}").json()["step_count"] == 0
    scores = [
        http.post("/grader/", json={"session_id": s}).json()["score"] for s in (session, other)
    ]
    assert scores == [1.0, 0.0]
    assert http.get("/env/state/unknown").status_code == 404


@pytest.mark.parametrize("seed", [None, 3])
def test_the_grader_scores_final_code(http, seed):
    problem, _ = edit_problem("medium", seed)
    for code, score in ((problem.reference_code, 1), (problem.buggy_code, 0), ("def (", 0)):
        body = {"task_id": "medium", "seed": seed, "code": code}
        assert http.post("/grader/", json=body).json()["score"] == score


@pytest.mark.parametrize("body", [{"code": ""}, {"task_id": "easy"}, {"task_id": "x", "code": ""}])
def test_the_grader_refuses_an_incomplete_request(http, body):
    assert http.post("/grader/", json=body).status_code == 422


def test_a_task_is_described_by_its_id(http):
    assert http.get("/tasks/hard").json()["max_steps"] == 20
    assert "easy, medium, hard" in http.get("/tasks/harder").json()["detail"]


def test_an_environment_can_be_served_at_the_root_and_sealed(start_server):
    with start_server("--env", "edit", "--sealed") as running:
        seen = httpx.post(f"{running.url}/reset", json={"seed": 1}, timeout=60).json()
        assert seen["observation"]["problem_id"].startswith("sealed-")
        assert seen["observation"]["tests_total"] >= 2
        refused = httpx.post(f"{running.url}/grader/", json={"task_id": "easy", "code": ""})
        assert refused.status_code == 403


def test_a_token_guards_every_mount_but_not_its_health():
    from fastapi.testclient import TestClient

    from buglab.serving.app import create_app
    from buglab.serving.settings import Settings

    client = TestClient(create_app(Settings(token="secret")))
    for name in ("edit", "review", "mlops"):
        assert client.get(f"/{name}/health").status_code == 200
        assert client.get(f"/{name}/tasks").status_code == 401
