"""Release 1's classes name this module, so programs may import the results from it."""

from roadstar.api.results import *  # noqa: F403
