import gzip
from pathlib import Path

from django.test import Client

SCRIPT = "static/js/workbench/tab.js"


def test_a_script_is_compressed_and_not_sent_again_while_it_is_unchanged():
    client = Client(headers={"Accept-Encoding": "gzip"})
    first = client.get(f"/{SCRIPT}")
    assert gzip.decompress(first.getvalue()) == (Path(__file__).parents[2] / SCRIPT).read_bytes()
    again = client.get(f"/{SCRIPT}", headers={"If-Modified-Since": first["Last-Modified"]})
    assert (again.status_code, "ETag" in first) == (304, False)
