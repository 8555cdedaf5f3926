def fit_trail(crumbs: list[str], width: int) -> str:
    """Join `crumbs` with "/", shortening until the result fits in `width`.

    Each step cuts the leftmost crumb that is longer than one character, and is not the
    last, to its first character. If there is none, the step drops the first crumb.
    A lone crumb is cut to `width`. `crumbs` is not empty and is not changed.
    """
    trail = "/".join(crumbs)
    if len(trail) <= width or len(crumbs) == 1:
        return trail[:width]
    for index, crumb in enumerate(crumbs[:-1]):
        if len(crumb) > 1:
            shorter = list(crumbs)
            shorter[index] = crumb[0]
            return fit_trail(shorter, width)
    return fit_trail(crumbs[1:], width)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def list_all_forms(crumbs: list[str], width: int) -> str:
    initials = [c[0] for c in crumbs[:-1]]
    forms = [initials[:n] + crumbs[n:] for n in range(len(crumbs))]
    forms += [initials[n:] + crumbs[-1:] for n in range(len(crumbs))]
    return next((t for t in map("/".join, forms) if len(t) <= width), crumbs[-1][:width])


def fits(result: str, crumbs: list[str], width: int) -> bool:
    return len(result) <= width and result.endswith(crumbs[-1][:width])


SPEC = Spec(
    title="Breadcrumb trail",
    description="Shortens the path shown in a title bar.",
    entry=fit_trail,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["home", "src", "x", "db", "notes", "v2"]), min_size=1, max_size=5
        ),
        st.integers(1, 16),
    ),
    examples=[
        ((["home", "src", "db"], 8), "h/src/db"),
        ((["home", "src", "db"], 5), "s/db"),
        ((["x", "notes"], 3), "not"),
    ],
    oracle=list_all_forms,
    properties=[fits],
    keeps_arguments=True,
    names={
        "fit_trail": ["shorten_trail", "fit_path"],
        "crumbs": ["segments", "folders"],
        "width": ["limit", "columns"],
        "trail": ["joined", "path"],
        "shorter": ["reduced", "abbreviated"],
    },
)
