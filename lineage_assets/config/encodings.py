"""Text as editors and spreadsheets save it: UTF-8, UTF-16, UTF-32 or Windows-1252."""

import codecs

_FALLBACK = "lineage-assets-windows-1252"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32 by its byte-order mark, or UTF-16 by the zero bytes of its first letters."""
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    even, odd = start[0:64:2], start[1:64:2]
    if odd.count(0) * 2 > len(odd) and 0 not in even:
        return "utf-16-le"
    if even.count(0) * 2 > len(even) and 0 not in odd:
        return "utf-16-be"
    return None


def as_utf8(content: bytes) -> bytes:
    """Bytes that are not UTF-8 are read as Windows-1252, so that a file that mixes the two survives."""
    return content if content.isascii() else content.decode(errors=_FALLBACK).encode()


def decoded(content: bytes) -> str:
    if encoding := wide_encoding(content):
        return content.decode(encoding, errors="replace")
    return content.decode("utf-8-sig", errors=_FALLBACK)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error(_FALLBACK, _as_windows_1252)
