"""PDF files: PDFium gives each page's words and their places, from which its prose is rebuilt."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ielm_fast.errors import InputError
from ielm_fast.io.readers import columns, layout, paragraphs
from ielm_fast.io.readers.inline import LOWERED, RAISED
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.layout import Line, Word
from ielm_fast.io.readers.records import EMPTY, MOST_MARKUP, Prose, Record
from ielm_fast.io.readers.running_heads import without_running_heads
from ielm_fast.io.readers.streams import ExpansionError
from ielm_fast.io.readers.titles import stored_title

_PDFIUM = threading.Lock()  # it is not thread-safe
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# One filter expands a stream about 1,000 times at most, which is the limit. Two multiply.
_FILTERS = re.compile(rb"/Filter\s*\[([^\]]{1,1000})")
_EXPANDING = re.compile(rb"/(?:Fl|LZW|R)")
_HYPHEN = "\x02"  # PDFium's mark for one at a line's end, after which it breaks no line
_WORD = re.compile(f"[^\\s{_HYPHEN}]+{_HYPHEN}?|{_HYPHEN}")
_MAY_BE_RAISED = re.compile(r"[\d*∗†‡§]")
_NO_TEXT = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ud800-\uf8ff\ufffd-\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# TeX draws an accent, and then its letter.
_ACCENTS = dict(zip("´ˆ˜¨˚ˇ¸", "\u0301\u0302\u0303\u0308\u030a\u030c\u0327", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
_STAMP = 0.12  # of the page's height: the margin where a scanner or a registry may add words
_DARK = bytes(range(160))  # grey levels


def records(file: Input) -> Iterator[Record]:
    yield file.record(file.content(), prose)


def prose(content: bytes) -> Prose:
    if b"%PDF-" not in content[:1030]:
        raise InputError("it is not a PDF, whatever its name says" if content else EMPTY)
    if any(len(_EXPANDING.findall(names)) > 1 for names in _FILTERS.findall(content)):
        raise ExpansionError("a stream in it is compressed twice, which could pass any limit")
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            title = document.get_metadata_value("Title")
            pages, unread = _pages(document)
    except (pdfium.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in _LOCKED:
            raise InputError("it is locked with a password") from error
        raise InputError(f"it is not a whole PDF: {error}") from error
    if not any(pages):
        raise InputError("it has no text: it may be a scan, which needs OCR first")
    pages = list(map(columns.in_order, without_running_heads(pages)))
    text, starts = paragraphs.text_of(pages)
    numbers = ", ".join(map(str, unread[:10])) + " and more" * (len(unread) > 10)
    lost = f"no text on page {numbers}: a scan needs OCR first" if unread else None
    return Prose(
        text, stored_title(title) or stored_title(paragraphs.heading_of(pages)), starts, lost
    )


def _pages(document: pdfium.PdfDocument) -> tuple[list[list[Line]], list[int]]:
    """Each page's lines, and the numbers of the pages whose text cannot be had."""
    pages, unread, size = [], [], 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
            size += (count := text_page.count_chars())
            if size > MOST_MARKUP:
                raise InputError(f"it is over the limit of {MOST_MARKUP >> 20} million characters")
            handle = text_page.raw
            codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
            text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
            garbled = 3 * len(_NO_TEXT.findall(text)) > len(text)
            lines = [] if garbled else _lines(page, handle, text)
            bare = not any(_STAMP < line.place < 1 - _STAMP for line in lines)
            if garbled or (bare and _is_scan(page)):
                unread.append(number + 1)
                lines = []
            pages.append(lines)
    return pages, unread


def _is_scan(page: pdfium.PdfPage) -> bool:
    """Whether pictures fill the page, and are mostly as light as paper. A photograph is not."""
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    width, height = page.get_size()
    if not area > 0.5 * width * height > 0:
        return False
    with closing(page.render(scale=64 / max(width, height), grayscale=True)) as picture:
        levels = bytes(picture.buffer)
    return len(levels.translate(None, _DARK)) > 0.7 * len(levels)


def _lines(page: pdfium.PdfPage, handle: object, text: str) -> list[Line]:
    """Text in each direction is laid out by itself. Slanted text is a watermark."""
    words = list(_words(handle, text))
    left, bottom, right, top = page.get_bbox()
    lines = []
    for turn in sorted({word.turn for word in words}):
        edges = sorted([_turned(left, bottom, turn)[1], _turned(right, top, turn)[1]])
        lines += layout.lines_of([word for word in words if word.turn == turn], *edges)
    return lines


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
    """Along the line of text, and down the page."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


def _words(handle: object, text: str) -> Iterator[Word]:
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()

    def place(index: int, turn: int) -> tuple[float, float, float]:
        """Where a character starts, its baseline and its size."""
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        scale = math.hypot(matrix.c, matrix.d)
        return *_turned(x.value, y.value, turn), abs(
            raw.FPDFText_GetFontSize(handle, index)
        ) * scale

    for found in _WORD.finditer(text):
        start, end = found.span()
        raw.FPDFText_GetMatrix(handle, start, matrix)
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if not math.isfinite(turns) or abs(turns - round(turns)) > 0.15:
            continue
        turn = round(turns) % 4
        left, base, size = place(start, turn)
        raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
        near, far = _turned(box.left, box.top, turn), _turned(box.right, box.bottom, turn)
        if not 0.3 < size / (height := abs(far[1] - near[1]) or 1) < 3:
            size = height  # a font of bitmaps has no size of its own
        word = found[0]
        if len(word) > 1 and _MAY_BE_RAISED.search(word):
            bases = [place(index, turn)[1] for index in range(start, end)]
            if bases[0] < bases[-1] - 0.2 * size and word[-1].isalpha():  # a footnote's number
                raw.FPDFText_GetMatrix(handle, end - 1, matrix)
                _, base, size = place(end - 1, turn)
            word = "".join(
                RAISED + character + LOWERED if own < base - 0.2 * size else character
                for character, own in zip(word, bases, strict=True)
            )
        right = max(near[0], far[0], left)
        if (word := _spelled(word)) and math.isfinite(left + right + base + size):
            yield Word(word, left, right, base, size, turn)


def _spelled(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), word)
    word = _ACCENTED.sub(_accented, word.replace(_HYPHEN, "-"))
    return "".join(c for c in word if c in RAISED + LOWERED or not _NO_TEXT.match(c))


def _accented(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 and found[0] != "´s" else found[0]
