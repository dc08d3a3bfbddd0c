"""A report as files, by the ending that was asked for."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from treeviz_traces.errors import unknown

if TYPE_CHECKING:
    from treeviz.reporting.report import Report


def save_report(report: Report, path: Path) -> list[Path]:
    raise unknown("file ending", path.suffix, [])
