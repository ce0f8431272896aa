"""Every page and download of a campaign whose names and texts all try to be something else."""

import csv
import io
import re
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from django.test import Client
from openpyxl import load_workbook

from annotation import kinds
from annotation.accounts import credentials, members
from annotation.exports.downloads import attachment
from annotation.models import Campaign, Member, Person
from corpora.models import Document
from generation.models import System
from tests.annotation.access import world
from tests.annotation.access.rules import JUDGED, KINDS, PAIRED, RATED, TRANSLATED
from tests.annotation.access.walking import open_routes, visit
from tests.support import preference, rating, study, translation
from tests.support.slow import slow_except
from tests.support.study import claim

# A formula, the end of an attribute, a tag, and a LaTeX command.
AWKWARD = "=x\"' x-ray=1><x-ray>&\\input{x}%"
POLICY = {"default-src 'self'", "base-uri 'none'", "form-action 'self'", "frame-ancestors 'none'"}
FILE_NAME = re.compile(r'attachment; filename="[\w-]+\.\w+"')


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))


def check_page(text):
    """Returns what kinds of thing it held."""
    held = {"page"}
    for tag, attributes in Page(text).tags:
        assert "x-ray" not in (tag, *attributes)
        # The policy would block these, so a page that had one would be broken.
        assert tag != "style"
        assert not any(name == "style" or name.startswith("on") for name in attributes)
        assert tag != "script" or "src" in attributes or "json" in attributes["type"]
        copied = attributes.get("data-copy") or ""
        if r"\begin{table}" in copied:
            assert r"\input" not in copied
            held |= {"latex"} if "x-ray" in copied else set()
        if (link := attributes.get("href") or "").startswith("data:image/svg"):
            held |= check_picture(b64decode(link.partition(",")[2]))
    return held


def check_picture(image):
    if not image:  # a chart of no data
        return set()
    for element in ElementTree.fromstring(image).iter():
        assert "x-ray" not in element.tag + "".join(element.attrib)
    return {"svg"}


def check(reply, body):
    media_type = reply.get("Content-Type", "")
    assert reply["X-Content-Type-Options"] == "nosniff"
    assert set(reply["Content-Security-Policy"].split("; ")) - {"img-src 'self' data:"} == POLICY
    if "Content-Disposition" in reply and not media_type.endswith("javascript; charset=utf-8"):
        assert FILE_NAME.fullmatch(reply["Content-Disposition"])
    if media_type.startswith("text/html"):
        return check_page(body.decode())
    if media_type.startswith("image/svg"):
        return check_picture(body)
    if media_type.startswith("text/csv"):
        rows = csv.reader(io.StringIO(body.decode("utf-8-sig")))
        assert not any(cell.startswith("=") for row in rows for cell in row)
        return {"csv"}
    if media_type.endswith("sheet"):
        rows = load_workbook(io.BytesIO(body)).active
        assert not any(cell.data_type == "f" for row in rows for cell in row)
        return {"xlsx"}
    return set()


def awkward_world(kind):
    site = world.build(kind, AWKWARD)
    campaign = Campaign.objects.get(slug=site.slug)
    for name, tasks in ((AWKWARD, 2), ("colleague", 1)):
        member = members.add(campaign, name)
        for _ in range(tasks):
            assignment = claim(member)
            if kind in (JUDGED, RATED):
                (study.answer if kind == JUDGED else rating.rate)(assignment)
            elif kind == PAIRED:
                preference.choose(assignment)
            else:
                translation.translate(assignment, [AWKWARD] * 2, AWKWARD)
    translation.work()
    Campaign.objects.update(title=AWKWARD, consent_text=AWKWARD)
    Member.objects.update(consented_at=campaign.created_at)
    for model, field in ((Person, "username"), (System, "name"), (Document, "external_id")):
        for pk in model.objects.values_list("pk", flat=True):
            model.objects.filter(pk=pk).update(**{field: f"{AWKWARD} {pk}"})
    credentials.new_api_token(campaign.members.first().person, AWKWARD)
    return site, campaign


# An admissibility campaign's jobs load the real starter model.
@pytest.mark.parametrize("kind", slow_except(KINDS, TRANSLATED))
def test_every_reply_has_the_policy_and_keeps_peoples_text_as_text(sqlite, kind):
    (site, campaign), client, held = awkward_world(kind), Client(), set()
    visits = [
        (path, role)
        for path, roles in open_routes(site, kind)
        for role in {"lead", "owner", "admin", "stranger"} & set(roles) or {"lead"}
    ]
    visits += [
        (f"/campaigns/pilot/export/{name}.{ending}?include_unreviewed=on", "lead")
        for name, table in kinds.of(campaign).tables(campaign).items()
        for ending in table.formats
    ]
    visits += [
        ("/nowhere/", "stranger"),
        ("/site/", "owner"),
        (f"/site/people/?q={AWKWARD}", "admin"),
    ]
    for path, role in visits:
        print(path, role)  # shown if the test fails
        held |= check(*visit(client, site.cookies[role], "GET", path)[:2])
    assert held == {"page", "latex", "svg", "csv", "xlsx"}


def test_a_file_name_cannot_leave_its_header():
    header = attachment('a"\r\nSet-Cookie: b=हाँ.csv', "")["Content-Disposition"]
    assert re.fullmatch(r"attachment; filename\*=utf-8''[\w%-]+\.csv", header, re.ASCII)
