"""Size limits, checked before the costly work starts."""

import io
import zipfile

from bot.knowledge.problems import Unreadable

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_CELLS = 5_000_000
MAX_COLUMNS = 1_000
MAX_PAGES = 2_000

PROTECTED = "it is protected by a password. Save a copy without one."

_CHUNK = MEGABYTE


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // MEGABYTE
        raise Unreadable(f"it is {size / MEGABYTE:,.0f} MB, over the limit of {limit} MB. Split it.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(
            f"it spans over {MAX_CELLS:,} cells. Split it, or clear stray cells far from the table."
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise Unreadable(
            f"it has a table of over {MAX_COLUMNS:,} columns. Keep those that customers ask about."
        )


def open_archive(data: bytes) -> zipfile.ZipFile:
    """An Office file's parts, once they are known to unpack to a bounded size."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise Unreadable(PROTECTED)
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB. Split it.")
    for part in parts:
        # A part that understates its size fails its checksum here, before another library trusts it.
        with archive.open(part) as stream:
            while stream.read(_CHUNK):
                pass
    return archive
