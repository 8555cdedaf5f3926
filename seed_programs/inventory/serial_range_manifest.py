from itertools import groupby


def serial_ranges(serials: list[int]) -> list[str]:
    """Return the distinct `serials` as ascending manifest entries, leaving the list unchanged.

    An unbroken run of three or more consecutive numbers becomes one entry "first-last".
    Every other number is an entry of its own.
    """
    entries = []
    ordered = sorted(set(serials))
    for _, group in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [serial for _, serial in group]
        if len(run) >= 3:
            entries.append(f"{run[0]}-{run[-1]}")
        else:
            entries.extend(str(serial) for serial in run)
    return entries


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec


def look_at_neighbours(serials: list[int]) -> list[str]:
    rows = []
    for n in range(max(serials, default=0) + 1):
        if n in serials and n - 1 not in serials:
            end = n
            while end + 1 in serials:
                end += 1
            rows += {0: [str(n)], 1: [str(n), str(end)]}.get(end - n, [f"{n}-{end}"])
    return rows


def lists_every_serial(result: list[str], serials: list[int]) -> bool:
    ends = [row.split("-") for row in result]
    return {n for e in ends for n in range(int(e[0]), int(e[-1]) + 1)} == set(serials)


SPEC = Spec(
    title="Serial ranges on a manifest",
    description="A delivery note abbreviates the scanned serial numbers, which are positive.",
    entry=serial_ranges,
    inputs=st.tuples(st.lists(st.integers(4, 14), min_size=1, max_size=11)),
    examples=[(([6, 4, 5, 9],), ["4-6", "9"]), (([10, 9, 9],), ["9", "10"]), (([],), [])],
    oracle=look_at_neighbours,
    properties=[lists_every_serial],
    keeps_arguments=True,
    textbook=True,
    names={
        "serial_ranges": ["manifest_entries", "abbreviate_serials"],
        "serials": ["scanned", "numbers"],
        "entries": ["manifest", "labels"],
        "ordered": ["ascending", "distinct"],
        "run": ["streak", "block"],
    },
)
