"""Keep a small site as today's code stores it: python -m tests.panch.upgrades.keep NAME"""

import gzip
import os
import sys
import tempfile
from pathlib import Path

import django

KEPT = Path(__file__).with_name("kept")


def keep(folder, scratch):
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection

    from annotation.exports.tables import zipped
    from panch.backups.saving import save
    from tests.panch.upgrades import site

    folder.mkdir(parents=True)  # one that is there must stay as it is
    settings.ALLOWED_HOSTS = ["testserver"]  # drafts are saved and read through the API
    call_command("migrate", verbosity=0)
    site.fill()
    (folder / "exports.zip").write_bytes(zipped(site.exports()))
    settings.MODELS_FOLDER = Path("/data/models")  # a backup records it
    save(folder / "backup.zip", with_models=False)
    connection.cursor().execute("VACUUM INTO %s", [str(copy := scratch / "copy")])
    (folder / "panch.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))


if __name__ == "__main__":
    [_, name] = sys.argv
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {
            **{"DJANGO_SETTINGS_MODULE": "panch.settings", "PANCH_HOME": home},
            **{"DATABASE_URL": "", "REDIS_URL": "", "PANCH_SECRET_KEY": "of the kept site"},
            "PANCH_RUN_SELECTORS": "0",
        }
        django.setup()
        keep(KEPT / name, Path(home))
