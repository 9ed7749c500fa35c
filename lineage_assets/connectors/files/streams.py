"""A file's content in blocks, whatever its compression, encoding and line ends."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from lineage_assets.config.encodings import as_utf8, wide_encoding
from lineage_assets.model.errors import SourceError

MEGABYTE = 1 << 20
BLOCK_BYTES = 4 * MEGABYTE
MAX_ROW_BYTES = 64 * MEGABYTE
MAX_WHOLE_BYTES = 1024 * MEGABYTE
"""For the forms that cannot be streamed: a JSON document, a workbook."""
FREE_EXPANSION_BYTES = 256 * MEGABYTE
MAX_EXPANSION = 200

ZIP = b"PK\x03\x04"
_CARRIAGE_RETURNS_ONLY = re.compile(rb"[^\r\n]*\r+[^\r\n]")


def raw_blocks(path: Path) -> Iterator[bytes]:
    """The decompressed bytes. Compression is known by content, since names are often wrong."""
    is_cleared = False
    for block, expansion in _expanding(path):
        if expansion > MAX_EXPANSION / 4 and not is_cleared:
            # Decompressing is far quicker than reading rows, so a bomb is refused before its rows are read.
            deque(_expanding(path), maxlen=0)
            is_cleared = True
        yield block


def _expanding(path: Path) -> Iterator[tuple[bytes, float]]:
    try:
        with path.open("rb") as file, _decompressed(file, path) as stream:
            size = 0
            while block := stream.read(_to_line_end(file) if stream is file else BLOCK_BYTES):
                size += len(block)
                check_expansion(path, size, file.tell())
                yield block, size / max(file.tell(), 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise unreadable(path, error) from None


def _to_line_end(file: IO[bytes]) -> int:
    """The size of a next block that ends with a line, and so need not be cut and copied."""
    start = file.tell()
    file.seek(start + BLOCK_BYTES)
    rest = file.readline(BLOCK_BYTES // 16)
    file.seek(start)
    return BLOCK_BYTES + len(rest)


def unreadable(path: Path, error: Exception) -> SourceError:
    if isinstance(error, OSError) and error.strerror:
        return SourceError(f"{path}: {error.strerror}. Check the path and its permissions.")
    return SourceError(f"{path}: the file is cut short or damaged. Export it again.")


def check_expansion(path: Path, size: int, compressed_size: int) -> None:
    if size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * compressed_size):
        raise SourceError(
            f"{path}: it expands to over {FREE_EXPANSION_BYTES // MEGABYTE} MB and over {MAX_EXPANSION} "
            "times its size, which is the limit. If it is a real export, decompress it first."
        )


def text_blocks(path: Path, blocks: Iterator[bytes]) -> Iterator[bytes]:
    """UTF-8 with no byte-order mark. Every block but the last ends with a line feed."""
    first = next(blocks, b"")
    if encoding := wide_encoding(first):
        text = codecs.iterdecode(chain([first], blocks), encoding, errors="replace")
        blocks = (piece.encode() for piece in text)
        first = next(blocks, b"")
    blocks = chain([first.removeprefix(codecs.BOM_UTF8)], blocks)
    if _CARRIAGE_RETURNS_ONLY.match(first):
        blocks = (block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for block in blocks)
    return map(as_utf8, _whole_lines(path, blocks))


def skipping(size: int, blocks: Iterable[bytes]) -> Iterator[bytes]:
    for block in blocks:
        if size < len(block):
            yield block[size:]
        size = max(0, size - len(block))


def whole(path: Path, blocks: Iterable[bytes]) -> bytes:
    content = bytearray()
    for block in blocks:
        content += block
        check_whole(path, len(content))
    return bytes(content)


def check_whole(path: Path, size: int) -> None:
    if size > MAX_WHOLE_BYTES:
        raise SourceError(
            f"{path}: this form is read whole, and it is over the limit of {MAX_WHOLE_BYTES // MEGABYTE} MB. "
            "Split it, or export it as CSV, JSON Lines or Parquet."
        )


def _whole_lines(path: Path, blocks: Iterable[bytes]) -> Iterator[bytes]:
    held: list[bytes | memoryview] = []
    for block in blocks:
        if end := block.rfind(b"\n") + 1:
            is_whole = end == len(block) and not any(held)
            yield block if is_whole else b"".join([*held, memoryview(block)[:end]])
            held = []
        held.append(block[end:])
        check_whole(path, sum(map(len, held)))
    if last := b"".join(held):
        yield last


def _decompressed(file: IO[bytes], path: Path) -> Any:
    start = file.read(10)
    file.seek(0)
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(file)
    if start.startswith(b"BZh") and start[4:] == b"1AY&SY":
        return bz2.open(file)
    if start.startswith(b"\xfd7zXZ\0"):
        return lzma.open(file)
    if start.startswith(b"\x28\xb5\x2f\xfd") or start[1:4] == b"\x2a\x4d\x18":
        import pyarrow

        return pyarrow.CompressedInputStream(file, "zstd")
    if start.startswith(ZIP) and (member := _only_member(file, path)):
        return member
    file.seek(0)
    return file


def _only_member(file: IO[bytes], path: Path) -> IO[bytes] | None:
    """None for a workbook, which is a zip archive too."""
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    if "[Content_Types].xml" in names or "mimetype" in names:
        return None
    if len(names) != 1:
        raise SourceError(f"{path}: the archive holds {len(names)} files. Unpack it, and name the folder.")
    try:
        return archive.open(names[0])
    except RuntimeError:
        raise SourceError(f"{path}: the archive is encrypted or of a rare kind. Unpack it first.") from None
