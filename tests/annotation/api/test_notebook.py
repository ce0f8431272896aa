"""The script in docs/reference/api.md, run as it stands against a real server."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import httpx2

from tests.support.people import PASSWORD, secret_on, twice
from tests.support.services import eventually
from tests.support.study import Script
from tests.support.uploads import WITH_CANDIDATES

DOC = Path(__file__).parents[3] / "docs" / "reference" / "api.md"


def token_of_newcomer(link, name):
    """Take an invite in a browser's way, and make a token on the account page."""
    with httpx2.Client(follow_redirects=True, timeout=120) as browser:

        def send(address, **form):
            browser.get(address)
            form["csrfmiddlewaretoken"] = browser.cookies["panch_csrf"]
            return browser.post(address, data=form).raise_for_status()

        send(link, username=name, **twice(PASSWORD))
        return secret_on(send(httpx2.URL(link).join("/account/"), label="notebook"))


def test_the_script_runs_a_study_from_upload_to_export(site):
    script = re.findall(r"```python\n(.*?)```", DOC.read_text(), re.DOTALL)[0]
    (site.folder / "news.csv").write_text(WITH_CANDIDATES)
    server, address = site.serve("serve")
    set_up = eventually(lambda: re.search(r"http\S+/invite/\w+/", site.output(server)))[0]
    settings = {"PANCH_URL": address, "PANCH_TOKEN": token_of_newcomer(set_up, "lead")}

    with subprocess.Popen(
        [sys.executable, "-u", "-c", script],
        cwd=site.folder,
        env=site.environment | settings,
        stdout=subprocess.PIPE,
        text=True,
    ) as notebook:
        try:
            invite = notebook.stdout.readline().split()[-1]
            for number, truthful in enumerate((True, False, False)):
                annotator = Script(address, token_of_newcomer(invite, f"voter-{number}"), "pilot")
                assert annotator.step(truthful=truthful) == "assigned"
            printed = notebook.communicate(timeout=120)[0]
        finally:
            notebook.kill()

    assert (notebook.returncode, "| Majority |" in printed) == (0, True)
    with (site.folder / "verdicts.csv").open(encoding="utf-8-sig") as file:
        verdicts = [(row["text"], row["votes"], row["admissible"]) for row in csv.DictReader(file)]
    assert verdicts == [("Zoo opens.", "3", "false"), ("Zoo shuts.", "3", "false")]
