"""Puts counts into words."""


def counted(count: int, noun: str) -> str:
    """For a noun whose plural adds an s."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
