"""What spreadsheets and wrong encodings leave in the place of a text."""

import re

# In English, and as Excel writes the commonest into a German, French or Spanish CSV file.
SPREADSHEET_ERROR = re.compile(
    r"#(N/A|NAME\?|GETTING_DATA|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY"
    r"|UNKNOWN|EXTERNAL|PYTHON|TIMEOUT|ERROR)!"
    r"|NV|N/D|NOM\?|¿NOMBRE\?|(WERT|BEZUG|ZAHL|VALEUR|NOMBRE|¡VALOR|¡REF|¡NUM|¡DIV/0)!)|Err:5\d\d"
)


def is_error(cell: str) -> bool:
    return bool(SPREADSHEET_ERROR.fullmatch(cell.strip()))


def was_utf8(value: object) -> bool:
    """Of a cell that was read as cp1252. Real cp1252 letters are hardly ever valid UTF-8 too."""
    if isinstance(value, dict | list):
        return any(map(was_utf8, value.values() if isinstance(value, dict) else value))
    try:
        return isinstance(value, str) and value.encode("cp1252").decode() != value
    except UnicodeError:
        return False
