import sqlite3

FOUNDER = "root"
QUOTA = 2


class Club:
    """A club that only invited people can join. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.conn = sqlite3.connect(":memory:")
        self.conn.execute("CREATE TABLE members (name TEXT)")
        self.conn.execute("CREATE TABLE invites (code TEXT, issuer TEXT, live INTEGER)")
        self.conn.execute(f"INSERT INTO members VALUES ('{FOUNDER}')")

    def is_member(self, user: str) -> bool:
        """Tell whether `user` belongs to the club, as "root" does from the start."""
        matches = self.conn.execute("SELECT 1 FROM members WHERE name = ?", (user,))
        return matches.fetchone() is not None

    def live_codes(self, user: str) -> list[str]:
        """Return, sorted, the codes from `user` that are neither redeemed nor revoked."""
        matches = self.conn.execute("SELECT code FROM invites WHERE live AND issuer = ?", (user,))
        return sorted(code for (code,) in matches)

    def _liveness(self, token: str) -> list[int]:
        """Return [1] for a live code, [0] for a spent one and [] for an unknown one."""
        matches = self.conn.execute("SELECT live FROM invites WHERE code = ?", (token,))
        return [live for (live,) in matches]

    def issue(self, user: str, token: str) -> None:
        """Let a member with fewer than two live codes issue one that was never used before."""
        if not self.is_member(user) or len(self.live_codes(user)) >= QUOTA:
            raise ValueError("this user cannot invite anyone")
        if self._liveness(token):
            raise ValueError("the code has been issued before")
        self.conn.execute("INSERT INTO invites VALUES (?, ?, 1)", (token, user))

    def redeem(self, user: str, token: str) -> int:
        """Spend a live code to admit someone who is no member yet; return the club's size."""
        if self._liveness(token) != [1] or self.is_member(user):
            raise ValueError("the code cannot be redeemed")
        self.conn.execute("UPDATE invites SET live = 0 WHERE code = ?", (token,))
        self.conn.execute("INSERT INTO members VALUES (?)", (user,))
        return self._count("members")

    def revoke(self, user: str, token: str) -> None:
        """Withdraw a live code. Only its issuer may."""
        if token not in self.live_codes(user):
            raise ValueError("the user has no such code")
        self.conn.execute("UPDATE invites SET live = 0 WHERE code = ?", (token,))

    def _count(self, table: str) -> int:
        """Count the rows of one of the club's own tables."""
        return int(self.conn.execute("SELECT COUNT(*) FROM " + table).fetchone()[0])


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Roll:
    def __init__(self) -> None:
        self.members = {"root"}
        self.live: dict[str, str] = {}
        self.seen: set[str] = set()

    def is_member(self, who: str) -> bool:
        return who in self.members

    def live_codes(self, who: str) -> list[str]:
        return [code for code in sorted(self.live) if self.live[code] == who]

    def issue(self, who: str, code: str) -> None:
        require(who in self.members and code not in self.seen and len(self.live_codes(who)) < 2)
        self.live[code] = who
        self.seen.add(code)

    def redeem(self, who: str, code: str) -> int:
        require(code in self.live and who not in self.members)
        del self.live[code]
        self.members.add(who)
        return len(self.members)

    def revoke(self, who: str, code: str) -> None:
        require(self.live.get(code) == who)
        del self.live[code]


users, codes = texts("root", "eve"), texts("k1", "k2")

SPEC = Spec(
    title="Invitation codes",
    description="Members of a club issue single-use codes with which others join.",
    entry=Club,
    inputs=call_lists(
        issue=(users, codes),
        redeem=(users, codes),
        revoke=(users, codes),
        is_member=(users,),
        live_codes=(users,),
    ),
    examples=[
        example(
            ("issue", "root", "k1", None),
            ("redeem", "eve", "k1", 2),
            ("redeem", "al", "k1", REFUSED),
        ),
        example(
            ("issue", "root", "b", None),
            ("issue", "root", "a", None),
            ("issue", "root", "c", REFUSED),
            ("revoke", "root", "b", None),
            ("live_codes", "root", ["a"]),
        ),
    ],
    oracle=player(Roll),
    names={
        "Club": ["Community", "PrivateBeta"],
        "user": ["who", "login"],
        "token": ["invite", "secret"],
        "matches": ["cursor", "result"],
        "QUOTA": ["MAX_LIVE", "ALLOWANCE"],
    },
)
