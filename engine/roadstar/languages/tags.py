"""Which catalogues serve a language tag."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
ENGLISH = "en"
_TAG = re.compile(r"([a-z]{2,3})(?:-[a-z]{4})?(?:-([a-z]{2}|\d{3}))?(?:-[a-z\d]{1,8}){0,6}", re.ASCII | re.IGNORECASE)


@cache
def catalogue_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.ftl"))


def read_tag(text: str) -> str:
    """Its language and any region, as in `pt-PT`. Phones write `pt_PT`, and may add more."""
    match = _TAG.fullmatch(text.strip().replace("_", "-"))
    if not match:
        raise ValueError("give a language tag, such as de or pt-PT")
    language, region = match.groups()
    return f"{language.lower()}-{region.upper()}" if region else language.lower()


def catalogues_for(tag: str) -> list[str]:
    """That of a region comes first. It holds only what differs from its language's."""
    return [name for name in dict.fromkeys([tag, tag.partition("-")[0]]) if name in catalogue_names()]


def read_known_tag(text: str) -> str:
    tag = read_tag(text)
    if not catalogues_for(tag):
        raise ValueError(f"there are no directions in {tag}. Choose from {', '.join(catalogue_names())}")
    return tag
