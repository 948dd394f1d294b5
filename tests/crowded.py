"""Files that hold more than one plain table."""

import xlsxwriter

ROWS = [["name", "p1", "p2"], ["Ana", 7, 8], ["Bia", 5, 6], ["Caio", 9, 4], ["Davi", 3, 2]]
CSV = "name,p1,p2\nAna,7,8\nBia,5,6\nCaio,9,4\nDavi,3,2\n"
CSV_WITH_TITLE_AND_TOTALS = f"Marks of 2024\n\n{CSV}Total,24,20\n"
ARFF = "@relation marks\n@attribute p1 numeric\n@attribute p2 numeric\n@data\n7,8\n5,6\n"


def write_workbook(path, rows=ROWS, other_sheets=(), decorate=lambda book, sheet: None):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Marks")
        for i, row in enumerate(rows):
            sheet.write_row(i, 0, row)
        decorate(book, sheet)
        for name in other_sheets:
            book.add_worksheet(name).write(0, 0, "kept")
    return path
