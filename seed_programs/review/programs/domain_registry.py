import sqlite3

RESERVED = ("nic", "www")


class Registry:
    """Domain names and their owners, whose ids are never empty. A refusal raises ValueError."""

    def __init__(self) -> None:
        self.store = sqlite3.connect(":memory:")
        self.store.execute("CREATE TABLE names (name TEXT, owner TEXT, locked INTEGER)")
        seats = ", ".join("(?, 'registry', 1)" for _ in RESERVED)
        self.store.execute(f"INSERT INTO names VALUES {seats}", RESERVED)

    def whois(self, domain: str) -> str:
        """Return the owner, or "" for a free name. "nic" and "www" belong to "registry"."""
        answer = self.store.execute("SELECT owner FROM names WHERE name = ?", (domain,))
        return "".join(record[0] for record in answer)

    def is_locked(self, domain: str) -> bool:
        """Tell whether the name is registered and locked."""
        answer = self.store.execute("SELECT locked FROM names WHERE name = ?", (domain,))
        return any(record[0] for record in answer)

    def portfolio(self, account: str) -> list[str]:
        """Return the names that `account` owns, sorted."""
        answer = self.store.execute("SELECT name FROM names WHERE owner = ?", (account,))
        return sorted(record[0] for record in answer)

    def register(self, domain: str, account: str) -> None:
        """Give a free name to `account`, unlocked."""
        if self.whois(domain):
            raise ValueError("the name is taken")
        self.store.execute("INSERT INTO names VALUES (?, ?, 0)", (domain, account))

    def set_lock(self, domain: str, account: str, wanted: bool) -> None:
        """Lock or unlock a name, which only its owner may do."""
        if self.whois(domain) != account:
            raise ValueError("the account does not own the name")
        self.store.execute(f"UPDATE names SET locked = {int(wanted)} WHERE name = ?", (domain,))

    def transfer(self, domain: str, account: str, buyer: str) -> None:
        """Let the owner pass an unlocked name on to `buyer`."""
        if self.whois(domain) != account:
            raise ValueError("only the owner can transfer a name")
        if self.is_locked(domain):
            raise ValueError("the name is locked")
        self.store.execute("UPDATE names SET owner = ? WHERE name = ?", (buyer, domain))

    def release(self, domain: str, account: str) -> int:
        """Let the owner give up an unlocked name; return how many names the owner keeps."""
        if self.is_locked(domain) or self.whois(domain) != account:
            raise ValueError("the name cannot be released")
        self.store.execute("DELETE FROM names WHERE name = ?", (domain,))
        return len(self.portfolio(account))


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Zone:
    def __init__(self) -> None:
        self.owners = {"nic": "registry", "www": "registry"}
        self.locked = {"nic", "www"}

    def whois(self, name: str) -> str:
        return self.owners.get(name, "")

    def portfolio(self, who: str) -> list[str]:
        return sorted(name for name, owner in self.owners.items() if owner == who)

    def register(self, name: str, who: str) -> None:
        require(name not in self.owners)
        self.owners[name] = who

    def set_lock(self, name: str, who: str, wanted: bool) -> None:
        require(name in self.portfolio(who))
        self.locked = self.locked | {name} if wanted else self.locked - {name}

    def transfer(self, name: str, who: str, buyer: str) -> None:
        require(name in set(self.portfolio(who)) - self.locked)
        self.owners[name] = buyer

    def release(self, name: str, who: str) -> int:
        self.transfer(name, who, "")
        del self.owners[name]
        return len(self.portfolio(who))


domains, accounts = texts("shop", "www"), texts("acme")

SPEC = Spec(
    title="Domain registry",
    description="A registry records the owners of names, and locks that stop their transfer.",
    entry=Registry,
    inputs=call_lists(
        register=(domains, accounts),
        set_lock=(domains, accounts, (False, True)),
        transfer=(domains, accounts, accounts),
        release=(domains, accounts),
        whois=(domains,),
        portfolio=(accounts,),
    ),
    examples=[
        example(
            ("register", "www", "acme", REFUSED),
            ("register", "shop", "acme", None),
            ("transfer", "shop", "acme", "zed", None),
            ("whois", "shop", "zed"),
        ),
        example(
            ("register", "a", "x", None),
            ("set_lock", "a", "x", True, None),
            ("release", "a", "x", REFUSED),
            ("transfer", "a", "x", "y", REFUSED),
        ),
    ],
    oracle=player(Zone),
    names={
        "Registry": ["NameRegistry", "Registrar"],
        "domain": ["host", "label"],
        "account": ["client", "holder"],
        "buyer": ["heir", "receiver"],
        "answer": ["rows", "cursor"],
    },
)
