"""The one rule for what a word is."""

import unicodedata

import regex

_TOKEN = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'\p{L}[\p{L}\p{M}]*)*")
_TOKEN_OR_NUMBER = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}[\p{L}\p{M}\p{N}]*)*")


def normalize(text: str) -> str:
    """Lower case and NFC, with a curly apostrophe read as a straight one."""
    return unicodedata.normalize("NFC", text.lower().replace("’", "'"))


def tokenize(text: str) -> list[str]:
    """Runs of letters, with their combining marks and inner apostrophes.

    >>> tokenize("Don’t take B12, Zoë!")
    ["don't", 'take', 'b', 'zoë']
    """
    if text.isalpha():
        return [normalize(text)]
    return [normalize(token) for token in _TOKEN.findall(text.replace("’", "'"))]


def stimulus_words(text: str) -> list[str]:
    """Like `tokenize`, but a word with a digit stays whole, so that no corpus has it.

    >>> stimulus_words("Vitamin B12")
    ['vitamin', 'b12']
    """
    pieces = _TOKEN_OR_NUMBER.findall(text.replace("’", "'"))
    return [normalize(piece) for piece in pieces]
