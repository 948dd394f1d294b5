"""Icons and style."""

from pathlib import Path

FOLDER = Path(__file__).parent
