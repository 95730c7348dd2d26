"""The title that a file stores about itself."""

import re

# What programs store when the author gives none.
_NO_TITLE = re.compile(
    r"\W*(?:untitled\b.*|(?:word |powerpoint )?(?:document|presentation)\W*\d*|slide 1|title"
    r"|unknown(?: title)?|anonymous|unspecified|microsoft \w+ - .*|about:blank"
    r"|(?-i:[a-z\d]+(?:[-_][a-z\d]+)+)"
    r"|.*\.(?:docx?|pptx?|html?|pdf|odt|rtf|txt|tex|dvi|ps|indd|qxd))?\W*",
    re.IGNORECASE,
)


def stored_title(given: str | None) -> str | None:
    title = " ".join((given or "")[:500].split())
    return None if _NO_TITLE.fullmatch(title) else title
