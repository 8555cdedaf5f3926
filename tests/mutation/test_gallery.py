"""The gallery page shows today's mutators."""

from pathlib import Path

from buglab.mutation import load_mutators
from buglab.mutation.gallery import gallery

ROOT = Path(__file__).parents[2]


def test_gallery_is_current():
    page = (ROOT / "docs/gallery.md").read_text(encoding="utf-8")
    assert page == gallery(load_mutators(ROOT / "mutators")), (
        "run python -m buglab.mutation.gallery"
    )
