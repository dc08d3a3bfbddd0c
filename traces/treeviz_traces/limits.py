"""Sizes past which input is refused. `docs/limits.md` lists them for users."""

from typing import Final

MAX_PLIES: Final = 30_000
MAX_SEARCH_EVENTS: Final = 2_000_000_000
MAX_LABEL_CHARACTERS: Final = 1_000
MAX_LABELS: Final = 2_000_000
MAX_TEXT_CHARACTERS: Final = 100_000
MAX_LINE_CHARACTERS: Final = 16_000_000
MAX_BATCH_BYTES: Final = 256 * 2**20
MAX_UPLOAD_BYTES: Final = 512 * 2**20
