"""Where a map that was fetched, or a graph that was built from one, is kept."""

import hashlib
from pathlib import Path

from roadstar.core.folders import cache_folder

_DIGEST_CHARACTERS = 16


def cache_entry(kind: str, name: str) -> Path:
    """By its digest, since a name may be long, or an address with a token in it."""
    return cache_folder() / kind / hashlib.sha256(name.encode()).hexdigest()[:_DIGEST_CHARACTERS]
