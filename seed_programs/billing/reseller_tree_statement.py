Account = tuple[str, str, int]


def volume_discount(volume: int) -> int:
    """Return the discount in percent: 20 from a volume of 100, 10 from 40, otherwise 0."""
    if volume >= 100:
        return 20
    if volume >= 40:
        return 10
    return 0


def sub_accounts(name: str, accounts: list[Account]) -> list[Account]:
    """Return the accounts whose parent is `name`, in alphabetical order."""
    return sorted(account for account in accounts if account[1] == name)


def branch_volume(account: Account, accounts: list[Account]) -> int:
    """Return the usage of `account` and of all accounts below it, at any depth."""
    name, _, usage = account
    return usage + sum(branch_volume(child, accounts) for child in sub_accounts(name, accounts))


def branch_lines(
    account: Account, accounts: list[Account], price: int, inherited: int | None = None
) -> list[tuple[str, int]]:
    """Return (name, cents) for `account`, followed by the lines of each sub-account's branch.

    An account's discount is the one for its branch's volume or, if that is more, half of its
    parent's discount (`inherited`), rounded down to a whole percent. It pays `price` for each
    unit of its own usage, less the discount, rounded down to a cent. An account without usage
    of its own gets no line.
    """
    name, _, usage = account
    percent = volume_discount(branch_volume(account, accounts))
    if inherited is not None:
        percent = max(percent, inherited // 2)
    lines = []
    if usage > 0:
        lines.append((name, usage * price * (100 - percent) // 100))
    for child in sub_accounts(name, accounts):
        lines.extend(branch_lines(child, accounts, price, percent))
    return lines


def reseller_statement(accounts: list[Account], price: int) -> list[tuple[str, int]]:
    """Return the lines of every top-level account's branch, in alphabetical order of those.

    `accounts` are (unique name, parent's name, usage) in any order, and form trees.
    A top-level account has the parent "".
    """
    statement = []
    for root in sub_accounts("", accounts):
        statement += branch_lines(root, accounts, price)
    return statement


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def by_paths(accounts: list[Account], price: int) -> list[tuple[str, int]]:
    above = {who: boss for who, boss, _ in accounts}
    paths = []
    for who, _, used in accounts:
        path = [who]
        while above[path[-1]]:
            path.append(above[path[-1]])
        paths.append((path[::-1], used))
    rows = []
    for path, used in sorted(paths):
        sizes = [sum(n for other, n in paths if who in other) for who in reversed(path)]
        off = max((10 * (n >= 40) + 10 * (n >= 100)) >> up for up, n in enumerate(sizes))
        if used:
            rows.append((path[-1], used * price * (100 - off) // 100))
    return rows


def bills_each_user_once(result: Any, accounts: list[Account], price: int) -> bool:
    return sorted(row[0] for row in result) == sorted(a[0] for a in accounts if a[2])


def grow_forest(letters: list[str], rows: list[tuple[int, int]]) -> list[Account]:
    return [(letters[i], ["", *letters][max(0, i + 1 - up)], n) for i, (up, n) in enumerate(rows)]


SPEC = Spec(
    title="Reseller statement",
    description="A hosting firm bills trees of reseller accounts, with discounts by volume.",
    entry=reseller_statement,
    inputs=st.tuples(
        st.builds(
            grow_forest,
            st.permutations("abcdef"),
            st.lists(
                st.tuples(
                    st.integers(1, 3),
                    st.sampled_from([0, 1, 20, 39, 40, 60, 99, 100]) | st.integers(0, 50),
                ),
                min_size=2,
                max_size=6,
            ),
        ),
        st.integers(1, 30),
    ),
    examples=[
        (([("a", "", 30), ("b", "a", 10)], 10), [("a", 270), ("b", 95)]),
        (([("c", "", 0), ("b", "c", 99), ("a", "c", 1)], 10), [("a", 9), ("b", 891)]),
        (([("b", "", 39), ("a", "", 100)], 1), [("a", 80), ("b", 39)]),
    ],
    oracle=by_paths,
    properties=[bills_each_user_once],
    names={
        "reseller_statement": ["consolidated_bill", "bill_account_trees"],
        "branch_volume": ["subtree_usage", "pooled_usage"],
        "inherited": ["parent_discount", "from_above"],
        "percent": ["rebate", "percent_off"],
        "child": ["customer", "member"],
    },
)
