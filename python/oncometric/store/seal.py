"""A checksum after the end of an HDF5 file.

HDF5 ignores what follows its own end. It can read a damaged file as other numbers, or never return from it, so
the seal is checked before HDF5 sees a byte. A file that another program saved again has no seal.
"""

import re
from pathlib import Path

from xxhash import xxh3_64

from oncometric.errors import InputError

# A gap of one disk block, so that no block holds both the seal and something that it vouches for.
_GAP = b" " * 4096
_SEAL = b"oncometric xxh3 %b\n"
_SEAL_LENGTH = len(_SEAL % bytes(16))
_BYTES_AT_ONCE = 2**20


def seal(content: memoryview) -> bytes:
    """What to write after this content."""
    digest = xxh3_64(content)
    digest.update(_GAP)
    return _GAP + _SEAL % digest.hexdigest().encode()


def check_seal(path: Path) -> None:
    with path.open("rb") as file:
        length = file.seek(max(path.stat().st_size - _SEAL_LENGTH, 0))
        sealed = re.fullmatch(_SEAL % rb"(\w+)", file.read())
        if not sealed:
            return
        file.seek(0)
        digest = xxh3_64()
        for start in range(0, length, _BYTES_AT_ONCE):
            digest.update(file.read(min(_BYTES_AT_ONCE, length - start)))
    if digest.hexdigest().encode() != sealed[1]:
        raise InputError(f"{path} is damaged: its checksum does not match its content. Copy or make it again.")
