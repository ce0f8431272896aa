"""The example in docs/architecture.md, followed in a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
STUDY = """
import json, re, django
django.setup()
from django.core.management import call_command as panch
from django.test import Client
from annotation.models import Person

panch("import", "stories.jsonl", "--corpus", "news")
panch("campaign", "create", "bait", "--kind", "clickbait", "--corpus", "news", "--overlap", "1")
panch("member", "add", "ann", "--campaign", "bait")
panch("member", "add", "lead", "--campaign", "bait", "--role", "lead")
ann, lead = Client(headers={"host": "localhost"}), Client(headers={"host": "localhost"})
ann.force_login(Person.objects.get(username="ann"))
lead.force_login(Person.objects.get(username="lead"))

page = ann.get("/campaigns/bait/annotate/").text
shown = ann.post("/api/v1/campaigns/bait/next/").json()["assignment"]
answers = [
    {"candidate": one["id"], "misleading": is_loud, "hype": 7 if is_loud else 1}
    for one in shown["candidates"]
    for is_loud in ["!" in one["text"]]
]
ann.post(f"/api/v1/assignments/{shown['id']}/submit/", {"answers": answers}, "application/json")

tabs = re.findall('href="(/campaigns/bait/[^"]*)"', lead.get("/campaigns/bait/").text)
others = ["/campaigns/bait/sets/1/", "/campaigns/bait/gold/1/", "/api/v1/campaigns/bait/results/"]
codes = {address: lead.get(address).status_code for address in tabs + others}
lead.post("/campaigns/bait/disputes/1/", {"hype-2": 6})
tables = {}
for name in ("votes", "verdicts", "documents"):
    lines = lead.get(f"/campaigns/bait/export/{name}.jsonl").getvalue().splitlines()
    tables[name] = list(map(json.loads, lines))
print(json.dumps({"page": page, "source": shown["source"], "codes": codes, **tables}))
"""


def follow_the_manual(folder):
    text = (ROOT / "docs/architecture.md").read_text().partition("## Adding a kind")[2]
    files = dict(re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL))
    files[re.search(r"an empty `(.*?)`", text)[1]] = ""
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    line, registry = re.search(r"add `(.*?)` to `NAMES` in `(.*?)`", text).groups()
    before = (folder / registry).read_text()
    (folder / registry).write_text(before.replace("NAMES = (\n", f"NAMES = (\n    {line}\n"))


@pytest.mark.slow
def test_a_kind_is_one_folder_its_template_and_one_line(tmp_path):
    for name in ("annotation", "panch", "templates", "static"):
        shutil.copytree(ROOT / name, tmp_path / name)
    follow_the_manual(tmp_path)
    story = {"source": "It rained.", "candidates": [{"text": "Rain falls"}, {"text": "Flood!"}]}
    (tmp_path / "stories.jsonl").write_text(json.dumps(story))
    environment = {
        "PANCH_HOME": str(tmp_path / "home"),
        "PYTHONPATH": str(ROOT),
        "DATABASE_URL": "",
    }

    done = subprocess.run(
        [sys.executable, "-c", STUDY],
        cwd=tmp_path,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout.splitlines()[-1])
    assert "Judge the headlines" in seen["page"]
    assert "How exaggerated is it?" in seen["page"]
    assert seen["source"] == "It rained."
    assert {"/campaigns/bait/results/", "/campaigns/bait/disputes/"} < seen["codes"].keys()
    assert {address for address, code in seen["codes"].items() if code != 200} == set()
    for table in ("votes", "verdicts"):
        rows = [(one["text"], one["misleading"], one["hype"]) for one in seen[table]]
        assert rows == [("Rain falls", False, 1), ("Flood!", True, 7)]
    assert [one["adjudicated_hype"] for one in seen["verdicts"]] == [None, 6]
    assert [one["source"] for one in seen["documents"]] == ["It rained."]


def test_no_shared_code_tests_a_kinds_name():
    name = "[\"'](admissibility|rating|translation)[\"']"
    naming = re.compile(rf"kind\S* *(=|==|!=|in) *[(\[{{]?{name}|lead_of\({name}")
    own = re.compile("(annotation/kinds|templates|static/js)/(admissibility|rating|translation)/")
    shared = [
        path
        for folder in ("annotation", "panch", "templates", "static/js")
        for path in (ROOT / folder).rglob("*.*")
        if path.suffix in (".py", ".html", ".js")
        and not (own.search(path.as_posix()) or {"migrations", "demo"} & set(path.parts))
    ]
    assert len(shared) > 100
    assert [path for path in shared if naming.search(path.read_text())] == []
