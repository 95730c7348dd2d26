"""Mail: what each sender wrote, without headers, attachments and quoted messages."""

import email
import email.policy
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email.message import Message
from typing import Any

from w3lib.encoding import html_to_unicode

from ielm_fast.errors import InputError
from ielm_fast.io.readers.blocks import Block, Element, Page
from ielm_fast.io.readers.decoding import TOO_LONG, lines_of, text_of
from ielm_fast.io.readers.fields import Row, records_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_MARKUP, MOST_RECORD, Broken, Record
from ielm_fast.text.sentences import encodable

_SEPARATOR = re.compile(r"From\s\S*\s.*\d\d:\d\d")
_ESCAPED = re.compile(r">+From ")
_HEADERS = ("from", "to", "cc", "date", "subject", "message-id")
_PREFIXES = re.compile(r"(?:\s*(?:re|fwd?|aw|wg|sv) ?:)*\s*", re.IGNORECASE)
_FORWARDED = re.compile(r"\s*(?:fwd?|wg) ?:", re.IGNORECASE)
# Where the whole of another message starts, unmarked: its header, with a rule above it or not.
_OTHER_MESSAGE = re.compile(
    r"^[ \t]*(?:(?:-{2,80} ?(?:Original Message|(Forwarded))\b.*|(Begin forwarded) message:)\s*"
    r"|(?:[_-]{10,80}\s*)?(?=\*?From:.*\n(?:.*\n){0,5}[ \t]*\*?(?:Sent|Subject):))"
    r"(?:^[ \t]*\*?[A-Z][\w-]{1,10}:.*\n?)*",
    re.MULTILINE | re.IGNORECASE,
)
_SENDER = re.compile(r"From:\*? *(.*)")
_ATTRIBUTION = re.compile(r"^(?:On .{1,200}\n)?.{0,200}\b(?:wrote|writes) ?:[ \t]*$", re.MULTILINE)
_QUOTED = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_QUOTING = re.compile(r"yahoo_quoted|protonmail_quote")
_LOCKED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def eml_records(file: Input) -> Iterator[Record | Broken]:
    text = text_of(file.stream, "utf-8").read(MOST_RECORD + 1)
    if len(text) > MOST_RECORD:
        raise InputError(TOO_LONG)
    for found in records_of(file, _rows([text])):
        if isinstance(found, Broken):
            yield found._replace(line=None)
        else:
            yield replace(found, id=file.name) if found.id == f"{file.name}:1" else found


def mbox_records(file: Input) -> Iterator[Record | Broken]:
    return records_of(file, _rows(filter(str.strip, _messages(file))))


def _messages(file: Input) -> Iterator[str]:
    """The standard library's mailbox reads only a plain file, and all of it first."""
    message = io.StringIO(newline="")
    for line in lines_of(text_of(file.stream, "utf-8")):
        if _SEPARATOR.match(line):
            yield message.getvalue()
            message = io.StringIO(newline="")
            continue
        message.write(line[1:] if _ESCAPED.match(line) else line)
        if message.tell() > MOST_RECORD:
            raise InputError(f"a message is too long: {TOO_LONG}")
    yield message.getvalue()


def _rows(messages: Iterable[str]) -> Iterator[Row]:
    """Fields: text, title, and those of `_HEADERS`. A forwarded message is a row of its own."""
    number = 0
    for text in messages:
        try:  # as bytes again, since each part has a charset of its own
            message = email.message_from_bytes(text.lstrip().encode(errors="surrogateescape"))
            if not message.keys():
                raise InputError("it is not a mail: it has no headers")
            rows: list[Any] = list(_fields(message))
        except InputError as error:
            rows = [str(error)]
        except RecursionError:
            rows = ["its parts are nested too deeply"]
        for row in rows:
            yield (number := number + 1), row


def _fields(message: Message) -> Iterator[dict[str, Any]]:
    if message.get_content_type() in _LOCKED:
        raise InputError("it is encrypted")
    stored = {name.lower(): value for name, value in message.raw_items()}
    fields = {name: _header(stored[name]) if name in stored else None for name in _HEADERS}
    subject = fields["subject"] or ""
    fields["title"] = _PREFIXES.sub("", subject, count=1)
    inner: list[Message] = []
    text = "\n\n".join(_texts(message, inner)).replace("\r\n", "\n").replace("\r", "\n")
    other = _OTHER_MESSAGE.search(text)
    yield fields | {"text": _unquoted(text[: other.start()] if other else text)}
    if other and (other[1] or other[2] or _FORWARDED.match(subject)):
        text, sender = text[other.end() :], _SENDER.search(other[0])
        earlier = _OTHER_MESSAGE.search(text)
        yield dict.fromkeys(_HEADERS) | {
            "text": _unquoted(text[: earlier.start()] if earlier else text),
            "from": sender[1].strip() if sender else None,
            "title": fields["title"],
        }
    for own in inner:
        yield from _fields(own)


def _header(value: str) -> str:
    return encodable(str(email.policy.default.header_fetch_parse("subject", value[:2000])))


def _texts(part: Any, inner: list[Message]) -> Iterator[str]:
    kind = part.get_content_type()
    if kind == "message/rfc822" and part.is_multipart():
        inner += part.get_payload()
    elif kind == "multipart/alternative" and part.is_multipart():
        # The plainest form comes first. It may be empty, or a note that points to the HTML.
        forms = ["\n\n".join(_texts(own, inner)) for own in part.get_payload()]
        most = max(map(len, forms), default=0)
        yield next((form for form in forms if 3 * len(form.strip()) >= most), "")
    elif part.is_multipart():
        for own in part.get_payload():
            yield from _texts(own, inner)
    elif kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        content = part.get_payload(decode=True)
        if len(content) > MOST_MARKUP:
            raise InputError(f"its text is over the limit of {MOST_MARKUP >> 20} MB")
        charset = part.get_content_charset("us-ascii")  # often declared of UTF-8 too
        text = html_to_unicode(None if charset == "us-ascii" else f"; charset={charset}", content)[
            1
        ]
        if kind == "text/html":
            text = "\n\n".join(map(_marked, Page(text).blocks()))
        elif str(part.get_param("format")).lower() == "flowed":
            space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!\n--) \r?\n(?![>\r\n])", space, text)
        yield text


def _marked(block: Block) -> str:
    """A block of HTML as plain mail would have it."""
    element: Element | None = block.element
    while element:
        names = element.attributes.get("class") or ""
        cited = element.attributes.get("type") == "cite" or "gmail_quote" in names
        if (element.tag == "blockquote" and cited) or _QUOTING.search(names):
            return ">"
        element = element.parent
    return block.text


def _unquoted(text: str) -> str:
    """Replies may stand between quoted lines. After "... wrote:" with none, all is quoted."""
    if not _QUOTED.search(text):
        dated = (own for own in _ATTRIBUTION.finditer(text) if re.match(r"On .*\d:\d\d", own[0]))
        return text[: next((own.start() for own in dated), None)].strip()
    return re.sub(r"\n\s*\n", "\n\n", _ATTRIBUTION.sub("", _QUOTED.sub("", text))).strip()
