"""Icons, style and translations."""

from pathlib import Path

FOLDER = Path(__file__).parent
CATALOGUES = FOLDER / "locale"
