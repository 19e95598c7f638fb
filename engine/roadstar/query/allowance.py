"""Searching cell by cell spares a small table a metric of its own, but only for as long as that is the cheaper way.

So all tables that avoid the same roads share an allowance of about what the metric would cost. Once it is spent, the
metric is made.
"""

from dataclasses import dataclass


@dataclass
class Allowance:
    settled: int  # the vertices that searches may still settle


class AllowanceSpentError(Exception):
    """Ask for the query graph again, and it will be a customised one."""
