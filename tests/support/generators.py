"""What `make generators` installs."""

import sys
from pathlib import Path

import pytest

GENERATORS = Path(sys.prefix, "generators")
needs_generators = pytest.mark.skipif(not (GENERATORS / ".installed").exists(), reason="needs `make generators`")
