from pathlib import Path

import pytest

from corpora.formats.files import InputFile

LONG = "A plane, said to be old, fell near the town, its owners said, on Monday"


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        (f"ID;Body;Title\n13;{LONG};Plane falls\n", ("ID", "Body", "Title")),
        (f"ID\tBody\nb\t{LONG}\n", ("ID", "Body")),
        ("ID;Body\n1;Rain, hail, snow, sun\n", ("ID", "Body")),
        ('Key,Body\na,"It rained; it hailed; it snowed; it cleared."\n', ("Key", "Body")),
        (",Body,Title\n0,The zoo reopened.,Zoo reopens.\n", ("", "Body", "Title")),
        ("Key,Body\na,The zoo reopened.\nb,Rain,hail,snow\n", ("Key", "Body")),
        (f"Export, March\n\nNo.;Body;Is it true?\n1;{LONG};y\n", ("No.", "Body", "Is it true?")),
        (f"Saved on 3 March.;;\nKey;Body;Title\na;{LONG};Plane\n", ("Key", "Body", "Title")),
        (f"Body\n{LONG}.\nRain, hail and snow fell.\n", ("Body",)),
        ('Key,Talk\na,"Ann: I will be late.\nBo: ok, fine, sure, bye"\n', ("Key", "Talk")),
    ],
)
def test_the_header_is_offered_for_mapping_and_never_a_row(text, headings):
    assert InputFile(Path("a.csv"), data=text.encode()).headings() == headings
