"""The ARFF viewer: tables that are edited like a spreadsheet."""
