def split_alias(value: str) -> tuple[str, int]:
    """Return the target and offset of "@target", "@target+n" or "@target-n"."""
    body = value[1:]
    for mark, sign in (("+", 1), ("-", -1)):
        if mark in body:
            target, digits = body.split(mark)
            return target, sign * int(digits)
    return body, 0


def resolve_port(settings: dict[str, str], name: str) -> int:
    """Return the number that the setting `name` stands for.

    A value is digits, or an alias: "@" and an alphanumeric name, optionally with "+n" or
    "-n", which is that setting's number plus or minus n. The result may be negative.
    Raise KeyError if a setting that is needed is missing, and ValueError if the aliases
    run in a circle. Chains may be 20,000 aliases deep.
    """
    visited = set()
    shift = 0
    while settings[name].startswith("@"):
        if name in visited:
            raise ValueError("circular alias")
        visited.add(name)
        name, offset = split_alias(settings[name])
        shift += offset
    return int(settings[name]) + shift


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def follow_recursively(settings: dict[str, str], name: str) -> int:
    visited = set()

    def follow(current: str) -> int:
        """Return the number that `current` stands for."""
        if not settings[current].startswith("@"):
            return int(settings[current])
        if current in visited:
            raise ValueError("circular alias")
        visited.add(current)
        target, offset = split_alias(settings[current])
        return follow(target) + offset

    return follow(name)


def substitute(settings: dict[str, str], name: str) -> int:
    formula = "@" + name
    for _ in range(len(settings) + 1):
        formula = re.sub(r"@(\w+)", lambda m: settings[m[1]], formula)
    if "@" in formula:
        raise ValueError
    return sum(map(int, re.findall(r"[+-]?\d+", formula)))


def literal_is_kept(result: int, settings: dict[str, str], name: str) -> bool:
    return not settings[name].isdigit() or result == int(settings[name])


def alias(*targets: str) -> st.SearchStrategy[str]:
    return st.builds(
        "@{}{}".format, st.sampled_from(targets), st.sampled_from(["+1", "", "-2", "+10", "-15"])
    )


literal = st.integers(0, 999).map(str)

SPEC = Spec(
    title="Port aliases",
    description="A service's settings may define one port number relative to another.",
    entry=resolve_port,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {
                "web": alias("api", "db"),
                "api": alias("db", "db", "web", "log") | literal,
                "db": literal,
            },
            optional={"log": alias("web", "db", "log")},
        ),
        st.sampled_from(["web", "web", "api", "web", "log"]),
    ),
    examples=[
        (({"web": "@api+10", "api": "@db-2", "db": "80"}, "web"), 88),
        (({"web": "@db", "db": "7"}, "web"), 7),
        (({"web": "@web+1"}, "web"), ValueError),
        (({"web": "@log"}, "web"), KeyError),
    ],
    oracle=substitute,
    properties=[literal_is_kept],
    large=[
        ("{f'p{i}': f'@p{i + 1}-1' for i in range(15_000)} | {'p15000': '7'}, 'p0'", -14_993),
        (
            "{f'p{i}': f'@p{i - 1}+2' if i else '80' for i in range(20_001)}, 'p20000'",
            40_080,
        ),
    ],
    naive={resolve_port: follow_recursively},
    names={
        "resolve_port": ["port_number", "lookup_port"],
        "split_alias": ["parse_alias", "read_alias"],
        "settings": ["config", "table"],
        "visited": ["seen", "followed"],
        "shift": ["total_offset", "adjustment"],
    },
)
