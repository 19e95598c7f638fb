"""A file's bytes as text."""

from bs4.dammit import UnicodeDammit


def encoding_of(start: bytes) -> str | None:
    """That of its byte-order mark, or else the first that fits. A statistical guess would misread short files."""
    return UnicodeDammit(start, user_encodings=["utf-8", "cp1252"]).original_encoding
