"""Detect texts that a spreadsheet or a wrong encoding has damaged."""

import re

# In English, and as Excel writes the commonest into a German, French or Spanish CSV file.
SPREADSHEET_ERROR = re.compile(
    r"#(N/A|NAME\?|GETTING_DATA|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY"
    r"|UNKNOWN|EXTERNAL|PYTHON|TIMEOUT|ERROR)!"
    r"|NV|N/D|NOM\?|¿NOMBRE\?|(WERT|BEZUG|ZAHL|VALEUR|NOMBRE|¡VALOR|¡REF|¡NUM|¡DIV/0)!)|Err:5\d\d"
)


def is_error(cell: str) -> bool:
    return bool(SPREADSHEET_ERROR.fullmatch(cell.strip()))


def garbled_part(text: str) -> str:
    """The first word with mojibake, such as cafÃ©, or an empty string if there is none."""
    if text.isascii():
        return ""
    from ftfy.badness import is_bad  # here, since most processes never need its memory

    # ftfy takes any C1 control for damage, but U+0085 is also a line end.
    if not is_bad(text.replace("\x85", " ")):
        return ""
    return next(filter(is_bad, text.split()), text)


def was_utf8(text: str) -> bool:
    """Whether text decoded as cp1252 is really UTF-8. Real cp1252 is hardly ever valid UTF-8."""
    try:
        return text.encode("cp1252").decode() != text
    except UnicodeError:
        return False


def was_another_script(text: str) -> bool:
    """Whether text decoded as cp1252 is Cyrillic, Greek or Arabic: runs of accented letters."""
    return bool(re.search("[À-ÿ]{4}", text))


def texts_in(cell: object) -> list[str]:
    if isinstance(cell, dict | list):
        inside = cell.values() if isinstance(cell, dict) else cell
        return [text for one in inside for text in texts_in(one)]
    return [cell] if isinstance(cell, str) else []
