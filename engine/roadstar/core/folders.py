"""Where Roadstar keeps what it can make again."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For compiled kernels, downloads, and graphs built on the fly."""
    return Path(os.environ.get("ROADSTAR_CACHE_DIR") or platformdirs.user_cache_dir("roadstar"))
