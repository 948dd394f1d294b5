"""The sizes past which a file is refused before it can fill the memory."""

from saracura.data.limits import MAX_CELLS
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

MAX_ATTRIBUTES = 1_000_000
MAX_TEXT_BYTES = 16 * 2**30
MAX_LINE_BYTES = 64 * 2**20
MAX_SHEET_CELLS = 50_000_000
MAX_WORKBOOK_BYTES = 2 * 2**30
MAX_EXPANSION = 500
"""How many times its size a compressed file may unpack to, once that is more than `FREE_EXPANSION` bytes."""
FREE_EXPANSION = 256 * 2**20


def check_table(rows: float, attributes: int, limit: int | None = None) -> None:
    """Refuse a table with too many stored cells. Of a sparse table, only its entries count."""
    limit = min(MAX_CELLS, limit or MAX_CELLS)
    if attributes > MAX_ATTRIBUTES:
        raise SaracuraError(
            Message("The table has more than {limit:,} attributes, which is the limit.", limit=MAX_ATTRIBUTES)
        )
    if rows * attributes > limit:
        raise SaracuraError(
            Message(
                "The table has about {cells:,.0f} cells, and the limit is {limit:,}.",
                cells=rows * attributes,
                limit=limit,
            )
        )


def check_unpacked(size: int, packed: int, limit: int | None = None) -> None:
    limit = min(limit or MAX_TEXT_BYTES, max(FREE_EXPANSION, packed * MAX_EXPANSION))
    if size > limit:
        raise SaracuraError(
            Message("The file's contents take more than {limit:,.0f} MB, which is the limit.", limit=limit / 2**20)
        )
