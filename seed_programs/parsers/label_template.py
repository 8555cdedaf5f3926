from typing import Any


def apply_filter(value: str, step: str) -> str:
    """Return `value` passed through one filter.

    "up" makes it uppercase, "cut:N" keeps its first N characters, "pad:N" adds zeros on
    the left up to N characters, and "or:X" replaces an empty value by X.
    """
    kind, _, argument = step.partition(":")
    if kind == "up":
        return value.upper()
    if kind == "cut":
        return value[: int(argument)]
    if kind == "pad":
        return value.rjust(int(argument), "0")
    return value or argument


def fill_field(field: str, record: dict[str, Any]) -> str:
    """Return the text of a field "name|filter|...", applying filters from left to right.

    A name that is not in `record` gives "". Numbers, 0 included, are written in decimal.
    """
    name, *steps = field.split("|")
    value = str(record.get(name, ""))
    for step in steps:
        value = apply_filter(value, step)
    return value


def render_from(template: str, position: int, record: dict[str, Any]) -> tuple[str, bool, int]:
    """Render from `position` up to the unmatched "]" or the end of `template`.

    Return the text, whether no field directly in it came out empty, and where it stopped.
    """
    output = ""
    complete = True
    while position < len(template) and template[position] != "]":
        if template[position] == "{":
            closing = template.index("}", position)
            filled = fill_field(template[position + 1 : closing], record)
            complete = complete and filled != ""
            output += filled
            position = closing
        elif template[position] == "[":
            section, keep, position = render_from(template, position + 1, record)
            if keep:
                output += section
        else:
            output += template[position]
        position += 1
    return output, complete, position


def render_label(template: str, record: dict[str, Any]) -> str:
    """Return the well-formed `template` filled from `record`, trimmed of outer spaces.

    "{field}" is replaced by its text. "[...]" is an optional section, shown without its
    brackets, or left out if a field directly in it comes out empty after its filters.
    Sections nest, and leaving out an inner one does not affect the outer one.
    """
    return render_from(template, 0, record)[0].strip()


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def inside_out(template: str, record: dict[str, Any]) -> str:
    def look_up(m: re.Match[str]) -> str:
        parts = m[1].split("|")
        got = f"{record[parts[0]]}" if parts[0] in record else ""
        for part in parts[1:]:
            if part == "up":
                got = got.upper()
            elif part.startswith("or"):
                got = got if got else part[3:]
            else:
                got = format(got, ("." if part[0] == "c" else "0>") + part[4:])
        return got or "!"

    page = re.sub(r"\{(.*?)\}", look_up, template)
    while "[" in page:
        page = re.sub(r"\[([^\[\]]*)\]", lambda m: "" if "!" in m[1] else m[1], page)
    return page.replace("!", "").strip()


def no_markup_left(result: str, template: str, record: dict[str, Any]) -> bool:
    return not set(result) & set("[]{}")


slots = st.builds(
    "{{{}{}}}".format,
    st.sampled_from(["who", "no", "zip"]),
    st.sampled_from(["", "", "|up", "|cut:2", "|pad:3", "|or:na", "|or:na|up", "|cut:1|pad:2"]),
)
layouts = st.sampled_from(
    ["{0}[, {1}]", "[{0} {1}] x", "[{0}[/{1}].]{2}", "To {0} {1}", "[a[{0}]-{1}] ", "[{0}][#{1}]"]
)

SPEC = Spec(
    title="Label template",
    description="Fills in a shipping label whose optional parts vanish when data is missing.",
    entry=render_label,
    inputs=st.tuples(
        st.builds(str.format, layouts, slots, slots, slots),
        st.fixed_dictionaries(
            {"who": st.sampled_from(["Ann", "bo", "", "Carla"])},
            optional={"no": st.integers(0, 120), "zip": st.sampled_from(["e14", "n1"])},
        ),
    ),
    examples=[
        (("{who|up}[, {zip}]", {"who": "Ann"}), "ANN"),
        (("[{no|pad:3}[/{zip}].]", {"no": 0}), "000."),
        (("[{who} {no}] {zip|or:na}", {"who": "", "no": 7}), "na"),
        (("To [{who|cut:2}]", {"who": "Carla"}), "To Ca"),
    ],
    oracle=inside_out,
    properties=[no_markup_left],
    names={
        "render_label": ["fill_label", "format_label"],
        "record": ["row", "data"],
        "position": ["cursor", "offset"],
        "complete": ["all_filled", "intact"],
        "output": ["rendered", "built"],
        "apply_filter": ["run_filter", "transform"],
    },
)
