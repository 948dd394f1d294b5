"""Time zones as Java's dates spell them. Names with several meanings, such as IST, are left out."""

import re

_NAMES = {
    -10: "HST",
    -9: "AKST",
    -8: "PST,AKDT,Pacific Standard Time",
    -7: "MST,PDT,Mountain Standard Time,Pacific Daylight Time",
    -6: "CST,MDT,Central Standard Time,Mountain Daylight Time",
    -5: "EST,CDT,COT,PET,Eastern Standard Time,Central Daylight Time",
    -4: "AST,EDT,CLT,VET,Eastern Daylight Time",
    -3.5: "NST",
    -3: "ADT,BRT,ART,UYT,CLST",
    -2.5: "NDT",
    0: "Z,UTC,GMT,WET,Coordinated Universal Time,Greenwich Mean Time",
    1: "CET,MET,WEST,BST,WAT,British Summer Time,Central European Standard Time",
    2: "EET,CEST,MEST,CAT,SAST,Central European Summer Time",
    3: "EEST,MSK,EAT",
    5: "PKT",
    7: "ICT,WIB",
    8: "SGT,HKT,AWST",
    9: "JST,KST",
    9.5: "ACST",
    10: "AEST",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_HOURS = {name.upper(): hours for hours, names in _NAMES.items() for name in names.split(",")}
OFFSET = "[+-](?:[01][0-9]|2[0-3]):?[0-5][0-9]"
ZONE = rf"(?i:GMT[+-](?:[01]?[0-9]|2[0-3]):[0-5][0-9]|{OFFSET}|(?:{'|'.join(_HOURS)})(?![a-z]|[+-][0-9]))"
WHOLE_HOURS = "Z|[+-](?:[01][0-9]|2[0-3])"


def parse_zone(text: str) -> int:
    """The minutes by which a zone that matches `ZONE` or `WHOLE_HOURS` is ahead of UTC."""
    if offset := re.search("([+-])([0-9]{1,2}):?([0-9]{2})?", text):
        return int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3] or 0))
    return int(60 * _HOURS[text.upper()])
