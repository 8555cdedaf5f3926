def reminder_hours(appointment: int, leads: list[int]) -> list[int]:
    """Return the distinct hours at which reminders go out, ascending.

    Hours count from midnight of day 0. Each of `leads` asks for a reminder that many hours
    before `appointment`. One that falls from 22:00 to 06:00, both included, goes out at the
    preceding 21:00 instead. Reminders that end up before hour 0 are dropped.
    """
    sends = set()
    for lead in leads:
        moment = appointment - lead
        past_nine = (moment - 21) % 24
        if past_nine <= 9:
            moment -= past_nine
        if moment >= 0:
            sends.add(moment)
    return sorted(sends)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def step_back(appointment: int, leads: list[int]) -> list[int]:
    def awake(hour: int) -> int:
        return hour if 7 <= hour % 24 <= 21 else awake(hour - 1)

    return [h for h in range(appointment + 1) if any(awake(appointment - n) == h for n in leads)]


def nobody_is_woken(result: list[int], appointment: int, leads: list[int]) -> bool:
    return all(7 <= hour % 24 <= 21 for hour in result)


SPEC = Spec(
    title="Reminders outside quiet hours",
    description="A dental practice texts reminders before an appointment, but never at night.",
    entry=reminder_hours,
    inputs=st.tuples(st.integers(10, 100), st.lists(st.integers(1, 48), min_size=1, max_size=6)),
    examples=[
        ((34, [1, 24]), [10, 33]),
        ((34, [4, 12, 3]), [21, 31]),
        ((10, [5, 20]), []),
        ((10, []), []),
    ],
    oracle=step_back,
    properties=[nobody_is_woken],
    names={
        "reminder_hours": ["reminder_schedule", "send_hours"],
        "appointment": ["visit_hour", "due_at"],
        "sends": ["planned", "outbox"],
        "moment": ["send_at", "when"],
        "past_nine": ["since_evening", "overshoot"],
    },
)
