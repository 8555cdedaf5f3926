"""Finds the code in a reply: bare code, or a model's whole answer."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence

from buglab.errors import RequestError
from buglab.sandbox import Code

MAX_REPLY_CHARS = 400_000
MAX_CODE_CHARS = 60_000

_FENCE = re.compile(
    r"^([ \t>]*+)(?:.{0,200}?[:.] ?)??(`{3,}+|~{3,}+)[ \t]*+([^`\n]*+)$", re.MULTILINE
)
_CODE_START = re.compile(
    r"^(?:def |async def |class |import |from \S+ import |@\w|#|\w+ = )", re.MULTILINE
)
_PROSE_START = re.compile(
    r"^(?!(?:def|async|class|import|from|if|elif|for|while|with|except|assert) )"
    # `low, high = ` and `LIMIT: int = ` are code, but `Now, x = ` is a sentence.
    r"(?!(?![A-Z][a-z])\w++(?:: \w++(?: \| \w++)*+|(?:, \w++)++) = )"
    r"[^\W\d]\w*+[,:']? ?[A-Za-z]++[ .,]",
    re.MULTILINE,
)


class ReplyError(Exception):
    """The reply holds nothing to test. The message is feedback for its author."""


def defined_functions(tree: ast.Module) -> list[str]:
    """The top-level functions, and the methods as `Class.name`."""
    names = []
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            names.append(node.name)
        elif isinstance(node, ast.ClassDef):
            methods = (
                m for m in node.body if isinstance(m, ast.FunctionDef | ast.AsyncFunctionDef)
            )
            names += [f"{node.name}.{method.name}" for method in methods]
    return names


def extract(reply: str | None, functions: Sequence[str] | None) -> Code:
    """The last block of code that defines one of `functions` (any function, for None).

    A reply of None, which endpoints do return, is an empty one.
    """
    if not isinstance(reply, str | None):
        raise RequestError(f"a reply must be text, not {type(reply).__name__}")
    reply = reply or ""
    if len(reply) > MAX_REPLY_CHARS:
        raise ReplyError(f"The reply is longer than {MAX_REPLY_CHARS:,} characters.")
    text = reply.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    names = None if functions is None else {name.rpartition(".")[2] for name in functions}
    # Code comes first, since its strings may hold fences or tags of their own.
    try:
        return _parsed(text, names)
    except ReplyError as error:
        complaint = error
    answer = text.rpartition("</think>")[2].partition("<think>")[0]
    blocks = list(_fenced_blocks(answer)) or [_without_prose(answer.removeprefix(" "))]
    for block in reversed(blocks):
        # A broken last block is an error: an earlier one is a draft, or quotes the bug.
        if _mentions_definition(block, names):
            if block == text:
                raise complaint
            return _parsed(block, names)
    raise _nothing_defined(names)


def _mentions_definition(text: str, names: set[str] | None) -> bool:
    found = re.findall(
        r"^[ \t]*+(?:(?:async )?def[ \t]++(\w++)|(\w++) = lambda)", text, re.MULTILINE
    )
    if names is None:
        return any(function for function, _ in found)
    return any(function in names or assigned in names for function, assigned in found)


def _nothing_defined(names: set[str] | None) -> ReplyError:
    if names is None:
        return ReplyError("The reply defines no function.")
    return ReplyError(
        f"The reply defines none of the program's functions: {', '.join(sorted(names))}."
    )


def _unindented(text: str) -> str:
    """The first line may be indented alone, as a completion model starts with a space."""
    return re.sub(r"\A(\n*+)[ \t]++", r"\1", textwrap.dedent(text))


def _parsed(text: str, names: set[str] | None) -> Code:
    if len(text) > MAX_CODE_CHARS:
        raise ReplyError(f"The code is longer than {MAX_CODE_CHARS:,} characters.")
    try:
        code = Code(_unindented(text) if text.lstrip("\n")[:1].isspace() else text)
    except SyntaxError as error:
        place = f" at line {error.lineno}" if error.lineno else ""
        raise ReplyError(
            f"The code does not parse. SyntaxError{place}: {ascii(error.msg)[1:-1][:200]}"
        ) from None
    defined = {name.rpartition(".")[2] for name in defined_functions(code.tree)}
    if names is not None:
        defined |= assigned_names(code.tree)
        defined &= names
    if not defined:
        raise _nothing_defined(names)
    return code


def assigned_names(tree: ast.Module) -> set[str]:
    """Top-level names that are given a lambda, which defines a function as well as `def` does."""
    return {
        target.id
        for node in tree.body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
        for target in node.targets
        if isinstance(target, ast.Name)
    }


def _fenced_blocks(text: str) -> Iterator[str]:
    """Markdown code blocks. The last may be unclosed, as when a model runs out of tokens."""
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif (
            fence[2].startswith(opening[2])
            and not fence[3].strip()
            and len(fence[1]) <= len(opening[1]) + 3
        ):
            yield text[opening.end() + 1 : fence.start(2)].rstrip(" \t")
            opening = None
    if opening is not None:
        yield text[opening.end() + 1 :].partition("```")[0]


def _without_prose(text: str) -> str:
    """Unfenced code that follows a sentence, up to the next sentence."""
    start = _CODE_START.search(text)
    if start is None or not text[: start.start()].strip():
        return text
    end = _PROSE_START.search(text, start.end())
    return text[start.start() : end.start() if end else None]
