from dataclasses import dataclass, field


@dataclass
class Profile:
    """A section of the file: the profiles it extends, and its own lines in order."""

    parents: list[str] = field(default_factory=list)
    directives: list[str] = field(default_factory=list)


def read_profiles(lines: list[str]) -> dict[str, Profile]:
    """Group `lines`, stripped of outer spaces, into profiles.

    "[name]" or "[name:a,b]" starts a profile, the latter extending a and b. A repeated
    header continues its profile and adds its parents after the earlier ones. Lines before
    any header belong to "base", which always exists. Empty lines and those starting with
    ";" are skipped.
    """
    profiles = {"base": Profile()}
    current = profiles["base"]
    for raw in lines:
        line = raw.strip()
        if line.startswith("["):
            name, _, extended = line[1:-1].partition(":")
            current = profiles.setdefault(name, Profile())
            if extended:
                current.parents.extend(extended.split(","))
        elif line and not line.startswith(";"):
            current.directives.append(line)
    return profiles


def lineage(name: str, profiles: dict[str, Profile], seen: set[str] | None = None) -> list[str]:
    """Return the profiles to apply: the lineage of each parent in order, and then `name`.

    A profile that the walk has entered before (they are gathered in `seen`), or that is
    not defined, contributes nothing, so circles are harmless.
    """
    if seen is None:
        seen = set()
    if name in seen or name not in profiles:
        return []
    seen.add(name)
    order = []
    for parent in profiles[name].parents:
        order.extend(lineage(parent, profiles, seen))
    return [*order, name]


def apply_directive(options: dict[str, str], directive: str) -> None:
    """Apply "k=v" (set), "k+=v" (append after a comma, or set if absent) or "!k" (unset).

    Keys and values are non-empty and alphanumeric. Unsetting an absent key does nothing.
    """
    if directive.startswith("!"):
        options.pop(directive[1:], None)
        return
    left, value = directive.split("=")
    option = left.rstrip("+")
    if left.endswith("+") and option in options:
        value = f"{options[option]},{value}"
    options[option] = value


def profile_options(lines: list[str], wanted: str) -> dict[str, str]:
    """Return the options left by applying each profile in the lineage of `wanted`.

    "base" applies only where it is wanted or extended. An undefined profile has no options.
    """
    profiles = read_profiles(lines)
    options: dict[str, str] = {}
    for name in lineage(wanted, profiles):
        for directive in profiles[name].directives:
            apply_directive(options, directive)
    return options


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def read_backwards(lines: list[str], wanted: str) -> dict[str, str]:
    page = "[base]\n" + "\n".join(x for x in lines if ";" not in x)
    chunks = re.findall(r"\[(\w+):?([\w,]*)\]([^\[]*)", page)
    stack, entered, script = [(wanted, False)], [], []
    while stack:
        who, finished = stack.pop()
        if finished:
            script += [word for c in chunks if c[0] == who for word in c[2].split()]
        elif who not in entered:
            entered.append(who)
            above = [p for c in chunks if c[0] == who for p in re.findall(r"\w+", c[1])]
            stack += [(who, True)] + [(p, False) for p in reversed(above)]
    found: dict[str, list[str]] = {}
    settled = set()
    for word in reversed(script):
        label = word.lstrip("!")[0]
        if label not in settled and "=" in word:
            found[label] = [word[-1], *found.get(label, [])]
        if "+" not in word:
            settled.add(label)
    return {label: ",".join(got) for label, got in found.items()}


def keys_were_written(result: dict[str, str], lines: list[str], wanted: str) -> bool:
    return all(any(x.strip().startswith(label) for x in lines) for label in result)


body = st.lists(
    st.sampled_from(["a=1", "a+=2", "b=3", "b+=4", " a+=5", "c=6 ", "!a", "!b", "", ";c=7"]),
    min_size=1,
    max_size=3,
)


def ini_file(top: list[str], one: str, middle: list[str], two: str, end: list[str]) -> list[str]:
    return [*top, one, *middle, two, *end]


SPEC = Spec(
    title="Inherited profiles",
    description="Reads an INI-like file whose sections extend each other.",
    entry=profile_options,
    inputs=st.tuples(
        st.builds(
            ini_file,
            body,
            st.sampled_from(["[dev:base]", "[dev]", "[dev:ci]", "[ci:base]"]),
            body,
            st.sampled_from(
                ["[ci:dev]", "[ci:dev,base]", "[ci:base,dev]", "[ci:qa,dev]", "[dev:base]", "[ci]"]
            ),
            body,
        ),
        st.sampled_from(["ci", "ci", "dev", "ci", "base"]),
    ),
    examples=[
        ((["a=1", "[dev:base]", "a+=2", "[ci:dev,base]", " a+=5"], "ci"), {"a": "1,2,5"}),
        ((["a=1", "[dev:ci]", "!b", ";c=7", "[ci:dev]", "b=3", "a+=2"], "dev"), {"a": "2"}),
        ((["a=1"], "qa"), {}),
    ],
    oracle=read_backwards,
    properties=[keys_were_written],
    names={
        "profile_options": ["effective_options", "load_profile"],
        "lineage": ["ancestry", "application_order"],
        "wanted": ["selected", "target"],
        "seen": ["visited", "met"],
        "options": ["settings", "merged"],
        "current": ["section", "active"],
    },
)
