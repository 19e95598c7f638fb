"""A file's bytes as text."""

import math

import charset_normalizer

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference


def encoding_of(start: bytes) -> str:
    """Not by the library's ranking, which takes a few short names in valid UTF-8 for Windows-1252."""
    possible = charset_normalizer.from_bytes(start, cp_isolation=_ENCODINGS, threshold=math.inf)
    encoding = min((each.encoding for each in possible), key=_ENCODINGS.index, default="utf_8")
    return "utf_8_sig" if encoding == "utf_8" else encoding
