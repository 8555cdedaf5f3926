"""Finding the code in a reply, and fitting it into the program."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import buglab
from buglab.grading.extract import ReplyError, extract
from buglab.grading.merge import merge
from buglab.lines import edit_size

FIX = "def f(x):\n    return 1\n"
DRAFT = "def f(x):\n    return 0\n"


@pytest.mark.parametrize(
    "reply",
    [
        FIX,
        "\ufeff" + FIX.replace("\n", "\r\n"),
        "    def f(x):\n        return 1\n",
        f"<think>\n```python\n{DRAFT}```\n</think>\n```python\n{FIX}```\nUse:\n```python\nprint(f(1))\n```",
        f"```python\n{DRAFT}```</think>{FIX}",
        f"Before:\n```\n{DRAFT}```\nAfter:\n```Python\n{FIX}```",
        f"Here it is: ```py\n{FIX}```",
        f"~~~\n{FIX}~~~\n",
        f"```python\n{FIX}",
        "```python\ndef f(x):\n    return 1```",
        "1. Change it:\n   ```python\n   def f(x):\n       return 1\n   ```\n",
        f"Sure, here is the fix:\n\n{FIX}\nThis returns one.",
    ],
)
def test_the_final_code_is_found(reply):
    assert extract(reply, ["f"]).source.strip() == FIX.strip()


@pytest.mark.parametrize(
    "statement", ["LIMIT: int = 3", "low, high = 1, 2", "for n in range(3):\n    pass"]
)
def test_a_statement_in_unfenced_code_is_not_taken_for_prose(statement):
    code = f"{DRAFT}{statement}\n{FIX}"
    assert extract(f"Here is the fix:\n{code}Now, x = 1 is the result.", ["f"]).source == code


@pytest.mark.parametrize("wrap", ["{}", "Fixed:\n```python\n{}```"])
def test_fences_within_the_code_are_code(wrap):
    code = 'def f(x):\n    """Like:\n    ```\n    f(1)\n    ```\n    """\n    return "```"\n'
    assert extract(wrap.format(code), ["f"]).source == code


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (f"```\n{DRAFT}```\n```\ndef f(x:\n```", "does not parse"),
        (f"<think>```\n{DRAFT}```", "defines none"),
        ("I cannot help.", "defines none"),
        (FIX + "#" * 70_000, "longer than"),
    ],
    ids=range(4),
)
def test_a_draft_never_stands_in_for_a_missing_answer(reply, complaint):
    with pytest.raises(ReplyError, match=complaint):
        extract(reply, ["f"])


PROGRAM = """from itertools import Counter, chain

LIMIT = 1


def helper():
    return "old helper"


TABLE = {"h": helper}


class Box:
    def get(self):
        return "old get"

    def put(self):
        return "old put"


def f():
    return [TABLE["h"](), Box().get(), Box().put(), LIMIT, chain.__name__]
"""
FUNCTIONS = ["helper", "Box.get", "Box.put", "f"]
IMPORT = "from collections import Counter\n"


def merged(reply):
    return merge(PROGRAM, FUNCTIONS, extract(reply, FUNCTIONS)).source


@pytest.mark.parametrize(
    ("reply", "changes"),
    [
        ("def helper(): return 'new'", {0: "new"}),
        ("NEW = 'new'\ndef helper(x=NEW): return x", {0: "new"}),
        ("def helper(): return later()\ndef later(): return 'new'", {0: "new"}),
        ("def helper(): return 'draft'\ndef helper(): return 'new'", {0: "new"}),
        ("LIMIT = 2\nhelper = lambda: 'new'", {0: "new", 3: 2}),
        (
            "class Box:\n  def more(self): return 'new'\n  def put(self): return self.more()",
            {2: "new"},
        ),
        ("A = []\nA.append('new')\nB = A[0]\ndef helper(): return B", {0: "new"}),
        ("def helper(): return B\nA = {}\nfor k in ['new']: A[k] = 1\nB = max(A)", {0: "new"}),
        ("print(len(''))\nN = len('abc')\ndef helper(n=N): return 'newer'[:n]", {0: "new"}),
        ("def get(self):\n    return 'new'", {1: "new"}),
    ],
)
def test_a_partial_reply_replaces_what_it_defines(make_problem, reply, changes):
    expected = ["old helper", "old get", "old put", 1, "chain"]
    expected = [changes.get(at, value) for at, value in enumerate(expected)]
    assert buglab.grade(make_problem(PROGRAM, [("", repr(expected))]), IMPORT + reply).solved


METHOD = """def get(self):
    # As it was written.
    return "a" + '''b
  c''' + str(
        1
    )
"""


@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
def test_a_method_without_its_class_keeps_its_layout_and_its_strings(indent):
    program = f"class Box:\n{indent}def get(self): pass\n{indent}def put(self): pass\n"
    source = merge(program, FUNCTIONS, extract(METHOD, FUNCTIONS)).source
    moved = textwrap.indent(METHOD, indent, lambda line: not line.startswith("  c"))
    assert source == f"class Box:\n{moved}{indent}def put(self): pass\n"


def test_a_method_that_two_classes_have_needs_its_class():
    program = f"{PROGRAM}class Bag:\n    def get(self): pass\n"
    with pytest.raises(ReplyError, match="get is a method of Box and Bag"):
        merge(program, FUNCTIONS, extract(METHOD, FUNCTIONS))


def test_a_star_import_does_not_replace_another():
    program = "from math import *\ndef f(): pass\ndef g(): pass\n"
    reply = extract("from heapq import *\ndef f(): pass", ["f", "g"])
    assert merge(program, ["f", "g"], reply).source == f"from heapq import *\n{program}"


def test_a_reply_that_defines_every_function_stands_alone():
    reply = (
        "def helper(): pass\nclass Box:\n    def get(s): pass\n    def put(s): pass\ndef f(): pass"
    )
    assert merged(reply) == reply


def test_edit_size_counts_changed_lines():
    assert edit_size(PROGRAM, merged('def helper():\n    return "new"')) == 1
    assert edit_size("a\nb\nc\nd\n", "x\n\nb\nd\ny\n") == 3


pieces = st.sampled_from(
    [
        "```",
        "```python\n",
        "\n",
        "    ",
        "<think>",
        "</think>",
        FIX,
        "def helper():",
        "class Box:\n",
        "def get(self): pass",
        " pass",
        ";",
        "import x",
        "\r",
        "\f",
        "'''",
        "é",
    ]
)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(pieces).map("".join))
def test_any_text_gives_a_whole_program_or_a_reply_error(reply):
    try:
        source = merged(reply)
    except ReplyError as error:
        assert str(error)
    else:
        assert "def f(" in source


@pytest.mark.parametrize("before", [" ", "\n ", "<think>Hm.</think> "])
def test_a_space_before_bare_code_loses_no_line(before):
    source = "import math\n\ndef f(x):\n    return math.floor(x)\n"
    assert extract(before + source, ["f"]).source.lstrip("\n") == source
