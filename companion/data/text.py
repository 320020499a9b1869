"""From a file to its bytes, and from bytes to text."""

import bz2
import gzip
import io
import lzma
import math
import zipfile
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

from companion import require

MOST_BYTES = 1_000_000_000
# The likeliest first. Ids are not prose, so a free guess among all code pages turns Muñoz into Muńoz.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(content: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The text in UTF-8, with every line ended by a line feed. A guess at the encoding goes to `notes`."""
    from charset_normalizer import from_bytes

    advice = "give it with --encoding (encoding= in Python)"
    if encoding is not None:
        try:
            text = content.decode(encoding)
        except LookupError, UnicodeError:
            require.refuse("encoding", encoding, "one that decodes the file, such as 'utf-8' or 'cp1252'")
    else:
        # With no threshold, no encoding is ruled out because its ids read badly as prose. And "charset=" in a cell
        # declares nothing about the file.
        matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        if not matches:
            raise ValueError(f"it is not plain text in UTF-8, UTF-16 or cp1252; if it has another encoding, {advice}")
        # `matches.best()` also judges by prose, and takes the UTF-8 for × to be cp1252.
        match = min(matches, key=lambda match: ENCODINGS.index(match.encoding))
        text = str(match)
        if match.encoding == "cp1252":
            notes.append(f"the encoding looks like cp1252; if ids look wrong, {advice}")
    if "\0" in text:
        raise ValueError(f"it is not plain text; save it as CSV, or if its encoding is unusual, {advice}")
    # Files that were joined end to end have a byte-order mark each.
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return (text if text.endswith("\n") else text + "\n").encode()


def unpack(path: Path) -> bytes:
    """The content of a file, which may be compressed."""
    too_big = ValueError(f"it holds more than the limit of {MOST_BYTES:,} bytes; use a sample of the users")
    if path.stat().st_size > MOST_BYTES:
        raise too_big
    openers: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _open_zip}
    content = io.BytesIO()
    with path.open("rb") as file:
        try:
            with openers.get(path.suffix.lower(), nullcontext)(file) as stream:
                while block := stream.read(2**24):
                    content.write(block)
                    if content.tell() > MOST_BYTES:
                        raise too_big
        except (EOFError, OSError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(f"it cannot be unpacked: {error}") from None
    return content.getvalue()


def _open_zip(file: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
    ratings = names if len(names) == 1 else [name for name in names if Path(name).stem.lower() == "ratings"]
    if len(ratings) != 1:
        raise ValueError(f"it holds {len(names)} files; unpack it and name the one with the ratings")
    return archive.open(ratings[0])
