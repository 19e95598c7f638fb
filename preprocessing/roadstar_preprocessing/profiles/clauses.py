"""The syntax of `*:conditional` tags: `value @ condition; value @ (condition)`."""

from typing import NamedTuple

CONDITIONAL = ":conditional"


class Clause(NamedTuple):
    value: str
    condition: str


def split_clauses(text: str) -> list[Clause]:
    """In the order written. Any text is taken: one without an `@` has no clauses, and a missing part is empty.

    Values and conditions may both hold semicolons, and brackets are often left open. So the `@`s lead.
    """
    value, *pieces = text.split("@")
    clauses = []
    for position, piece in enumerate(pieces, start=1):
        condition, next_value = (piece, "") if position == len(pieces) else _condition_and_value(piece)
        clauses.append(Clause(value.strip(), _unwrapped(condition.strip("; \t\n"))))
        value = next_value
    return clauses


def _condition_and_value(piece: str) -> tuple[str, str]:
    """Part the text between two `@`s."""
    bracketed, bracket, rest = piece.rpartition(")")
    if bracket and rest.lstrip().startswith((";", ",")):
        return bracketed + bracket, rest.lstrip(";, ")
    condition, separator, value = piece.rpartition(";" if ";" in piece else ",")
    return (condition, value) if separator else (piece, "")


def _unwrapped(condition: str) -> str:
    """Without the brackets round the whole. Those of `(a) AND (b)` stay."""
    inner = condition[1:-1]
    is_wrapped = condition.startswith("(") and condition.endswith(")") and inner.find("(") <= inner.find(")")
    return inner.strip() if is_wrapped and inner.count("(") == inner.count(")") else condition
