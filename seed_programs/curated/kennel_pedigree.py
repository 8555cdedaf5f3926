from fractions import Fraction

Parents = dict[str, tuple[str, str]]


def breed_share(dog: str, breed: str, parents: Parents, founders: dict[str, str]) -> Fraction:
    """Return the share of `breed` in `dog`.

    A dog in `parents` has the mean of its sire's and its dam's shares. Any other dog is
    wholly of the breed that `founders` gives it, or of no breed if it is not there.
    """
    if dog not in parents:
        return Fraction(1 if founders.get(dog) == breed else 0)
    sire, dam = parents[dog]
    from_sire = breed_share(sire, breed, parents, founders)
    from_dam = breed_share(dam, breed, parents, founders)
    return (from_sire + from_dam) / 2


def full_generations(dog: str, parents: Parents) -> int:
    """Return how many generations behind `dog` are known with no ancestor missing.

    That is 0 for a dog not in `parents`, 1 if both parents but not all four grandparents
    are known, and so on.
    """
    if dog not in parents:
        return 0
    return 1 + min(full_generations(parent, parents) for parent in parents[dog])


def certificate(
    dog: str,
    parents: Parents,
    founders: dict[str, str],
) -> tuple[int, dict[str, int]]:
    """Return the dog's `full_generations`, and its percentage of each breed, rounded down.

    `parents` maps a dog to its (sire, dam), and no dog is its own ancestor. Breeds of which
    the dog has no share are left out.
    """
    percentages = {}
    for breed in sorted(set(founders.values())):
        share = breed_share(dog, breed, parents, founders)
        if share > 0:
            percentages[breed] = int(share * 100)
    return full_generations(dog, parents), percentages


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def row_by_row(dog: str, parents: Parents, founders: dict[str, str]) -> tuple[int, dict[str, int]]:
    row, full, whole = [dog], 0, True
    for _ in parents:
        whole = whole and all(name in parents for name in row)
        full += whole
        row = [older for name in row for older in parents.get(name, (name, name))]
    breeds = [founders[name] for name in row if name in founders]
    return full, {breed: 100 * breeds.count(breed) // len(row) for breed in breeds}


def pair(sires: str, dams: str) -> st.SearchStrategy[tuple[str, str]]:
    return st.tuples(st.sampled_from(sires.split()), st.sampled_from(dams.split()))


SPEC = Spec(
    title="Pedigree certificate",
    description="A kennel club states a dog's breeds and how complete its family tree is.",
    entry=certificate,
    inputs=st.tuples(
        st.sampled_from(["Pip", "Rex", "Sal", "Ace"]),
        st.fixed_dictionaries(
            {"Pip": pair("Rex Ace", "Sal Bea")},
            optional={"Rex": pair("Ace Cal", "Sal Bea"), "Sal": pair("Ace Cal", "Bea Dot")},
        ),
        st.dictionaries(
            st.sampled_from(["Ace", "Bea", "Cal", "Dot"]),
            st.sampled_from(["pug", "collie", "boxer"]),
            min_size=2,
        ),
    ),
    examples=[
        (("Ace", {}, {"Ace": "pug", "Bea": "boxer"}), (0, {"pug": 100})),
        (
            ("Pip", {"Pip": ("Ace", "Bea")}, {"Ace": "pug", "Bea": "boxer"}),
            (1, {"boxer": 50, "pug": 50}),
        ),
        (
            (
                "Pip",
                {"Pip": ("Rex", "Bea"), "Rex": ("Ace", "Bea")},
                {"Ace": "pug", "Bea": "collie"},
            ),
            (1, {"collie": 75, "pug": 25}),
        ),
    ],
    oracle=row_by_row,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="hard",
        flaws=[
            Flaw("recursion_error", "        return 0\n", "        return 1\n"),
            Flaw("logic_error", "1 + min(full_generations", "1 + max(full_generations"),
            Flaw("edge_case", "founders.get(dog)", "founders[dog]"),
        ],
    ),
)
