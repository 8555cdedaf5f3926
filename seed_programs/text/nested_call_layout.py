from typing import Any

INDENT = 2


def one_line(node: Any) -> str:
    """Return `node` on a single line: an atom as it is, a call as "name(a, b)"."""
    if isinstance(node, str):
        return node
    name, operands = node
    inner = ", ".join(one_line(operand) for operand in operands)
    return f"{name}({inner})"


def pack_atoms(atoms: list[str], margin: int, width: int) -> list[str]:
    """Return lines that start with `margin` spaces and hold the `atoms`, each with a comma.

    An atom joins the current line, after a space, if the line then has at most `width`
    characters. Otherwise it starts a new line, however long it is.
    """
    rows: list[str] = []
    for atom in atoms:
        if rows and len(rows[-1]) + len(atom) + 2 <= width:
            rows[-1] += f" {atom},"
        else:
            rows.append(" " * margin + atom + ",")
    return rows


def lay_out(node: Any, margin: int, suffix: str, width: int) -> list[str]:
    """Return the lines of `node`, indented by `margin` spaces and ending in `suffix`.

    It takes one line if that has at most `width` characters, margin and suffix included,
    or if it is an atom or a call without operands. Otherwise "name(" and ")" get lines of
    their own, with the operands between them, 2 spaces further in. If all operands are
    atoms they are packed. If not, each is laid out by these rules, with a comma as suffix.
    """
    padding = " " * margin
    flat = padding + one_line(node) + suffix
    if len(flat) <= width or isinstance(node, str) or not node[1]:
        return [flat]
    name, operands = node
    rows = [f"{padding}{name}("]
    if all(isinstance(operand, str) for operand in operands):
        rows.extend(pack_atoms(operands, margin + INDENT, width))
    else:
        for operand in operands:
            rows.extend(lay_out(operand, margin + INDENT, ",", width))
    rows.append(f"{padding}){suffix}")
    return rows


def format_statement(node: Any, width: int) -> list[str]:
    """Return the lines of a statement, which starts at the left edge and ends in ";".

    A node is an atom (a string) or a call (name, list of operand nodes).
    """
    return lay_out(node, 0, ";", width)


# ---- spec ----
import textwrap

from hypothesis import strategies as st

from buglab.spec import Spec


def expand_until_stable(node: Any, width: int) -> list[str]:
    def spell(item: Any) -> str:
        return item if type(item) is str else item[0] + "(" + ", ".join(map(spell, item[1])) + ")"

    todo, out = [("", node, ";")], []
    while todo:
        lead, item, end = todo.pop()
        whole = lead + spell(item) + end
        if type(item) is str or item[1] == [] or not whole[width:]:
            out.append(whole)
            continue
        out.append(lead + item[0] + "(")
        todo.append((lead, ")", end))
        lead += "  "
        if {type(x) for x in item[1]} == {str}:
            run = ", ".join(item[1]) + ","
            out += [
                lead + r
                for r in textwrap.wrap(run, max(1, width - len(lead)), break_long_words=False)
            ]
        else:
            todo += [(lead, x, ",") for x in reversed(item[1])]
    return out


def is_balanced(result: list[str], node: Any, width: int) -> bool:
    page = "".join(result)
    return page.count("(") == page.count(")") and page.endswith(";")


def call_of(below: Any, least: int) -> Any:
    return st.tuples(
        st.sampled_from(["f", "max", "print"]), st.lists(below, min_size=least, max_size=4)
    )


leaves = st.sampled_from(["x", "10", "row", "total"])

SPEC = Spec(
    title="Call layout",
    description="A code formatter breaks nested calls over lines when they are too wide.",
    entry=format_statement,
    inputs=st.tuples(
        call_of(leaves, 2) | call_of(leaves | call_of(leaves, 0), 1), st.integers(6, 22)
    ),
    examples=[
        ((("f", ["x", "10"]), 9), ["f(x, 10);"]),
        ((("max", ["x", "10", "row"]), 8), ["max(", "  x, 10,", "  row,", ");"]),
        (
            (("f", [("print", []), ("f", ["row"])]), 8),
            ["f(", "  print(),", "  f(", "    row,", "  ),", ");"],
        ),
    ],
    oracle=expand_until_stable,
    properties=[is_balanced],
    names={
        "format_statement": ["pretty_statement", "statement_lines"],
        "lay_out": ["arrange", "node_lines"],
        "operands": ["arguments", "children"],
        "margin": ["offset", "left_margin"],
        "suffix": ["trailer", "ending"],
        "rows": ["lines", "output"],
    },
)
