"""Plays the episodes that a run still lacks, many at once, and records each as it ends."""

import copy
import queue
import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from buglab.agent.endpoint import ChatModel, Completion
from buglab.agent.evaluation.player import Assignment, Player
from buglab.agent.evaluation.records import RunFolder, Transcript
from buglab.errors import EndpointError
from buglab.training.selection import Selection

MAX_FAILURES_IN_A_ROW = 20
"""Then the endpoint counts as down, and no further episode starts."""


class RecordingModel(ChatModel):
    """Keeps the last conversation. Each episode takes a copy, which shares the connections."""

    messages: Sequence[dict[str, str]] = ()

    def complete(self, messages: Sequence[Any]) -> Completion:
        self.messages = list(messages)
        completion = super().complete(messages)
        self.messages = [*messages, {"role": "assistant", "content": completion.text}]
        return completion


def play_missing(
    player: Player,
    model: RecordingModel,
    selection: Selection,
    assignments: Sequence[Assignment],
    run: RunFolder,
    concurrency: int,
    progress: Callable[[int, int], None],
) -> None:
    known = run.transcripts
    # Earlier failures go last, so that episodes which always fail cannot hold up the rest.
    waiting = deque(a for a in assignments if a.problem_id not in known)
    waiting += (a for a in assignments if a.problem_id in known and not known[a.problem_id].outcome)
    done = len(assignments) - len(waiting)
    ended: queue.SimpleQueue[Transcript | BaseException] = queue.SimpleQueue()

    def play(assignment: Assignment) -> None:
        try:
            ended.put(_transcript(player, copy.copy(model), selection, assignment))
        except BaseException as error:
            ended.put(error)

    playing = failures = 0
    while True:
        while waiting and playing < concurrency and failures < MAX_FAILURES_IN_A_ROW:
            # An executor's threads would hold up Ctrl-C until the model has answered them all.
            threading.Thread(target=play, args=(waiting.popleft(),), daemon=True).start()
            playing += 1
        if not playing:
            return
        result = ended.get()
        if isinstance(result, BaseException):
            raise result
        run.add(result)
        playing, done = playing - 1, done + 1
        failures = 0 if result.outcome else failures + 1
        progress(done, len(assignments))


def _transcript(
    player: Player, model: RecordingModel, selection: Selection, assignment: Assignment
) -> Transcript:
    outcome = failure = None
    try:
        outcome = player.play(model, selection, assignment.problem_id)
    except EndpointError as error:
        failure = str(error)
    return Transcript(
        **vars(assignment), messages=list(model.messages), outcome=outcome, endpoint_failure=failure
    )
