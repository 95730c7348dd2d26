"""Python's Unicode tables, which the native core asks for a block at a time."""

import unicodedata


def describe(code: int) -> tuple[int, str]:
    """A character's `unicode::Property` bits, and its form in lower case without accents."""
    character = chr(code)
    category = unicodedata.category(character)
    properties = (
        character.isspace(),
        character.isalnum() or character == "_",
        character.isalpha(),
        character.isdecimal(),
        character.islower(),
        character.isupper(),
        category == "So",
        category == "Sc",
    )
    parts = unicodedata.normalize("NFKD", character.lower().replace("’", "'"))
    folded = "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf", "Cs"))
    return sum(holds << bit for bit, holds in enumerate(properties)), folded


def entity(name: str) -> int:
    """The character that HTML writes as `&name;`, or 0."""
    from html.entities import html5

    text = html5.get(f"{name};", "")
    return ord(text) if len(text) == 1 else 0
