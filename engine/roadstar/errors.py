"""Release 1's tracebacks name this module, so programs may import the errors from it."""

from roadstar.core.errors import *  # noqa: F403
