import io
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from zipfile import ZipFile

from annotation.accounts import members
from annotation.models import Release, ReleasePart
from annotation.releases import making, publication, writing
from annotation.releases.choices import Choices
from annotation.releases.folder import Folder
from annotation.releases.verifying import verify
from tests.support import releases, study
from tests.support.people import client_of, lead_of
from tests.support.releases import made, unpacked
from tests.support.study import claim
from tests.support.translation import work

PAGE = "/campaigns/pilot/releases/"


def test_people_answer_while_it_is_made_and_it_shows_one_moment(database, monkeypatch, tmp_path):
    campaign = study.campaign_of(3, overlap=1)
    [member] = study.team(campaign, 1)
    study.answer(claim(member))
    write_table = writing._write_table

    def interrupted(folder, table, *rest):
        write_table(folder, table, *rest)
        if table == "verdicts":
            with ThreadPoolExecutor() as pool:
                pool.submit(study.with_own_connection, partial(study.answer_everything, member))

    monkeypatch.setattr(writing, "_write_table", interrupted)
    release = made(campaign)
    assert sum(map(len, study.counted(campaign).values())) == 3
    assert set(Folder(unpacked(release, tmp_path)).table("votes", "document")["document"]) == {"0"}
    assert "Answers that were still missing: 2." in release.notes


def test_a_double_click_makes_one_release(database):
    campaign = releases.judged(2)
    first, second = study.at_once(*[partial(making.ask, campaign, "v1", Choices())] * 2)
    assert first == second == Release.objects.get()


def test_a_lead_makes_downloads_and_deletes_a_release(sqlite, monkeypatch):
    monkeypatch.setattr(making, "PART_BYTES", 1000)
    campaign = study.campaign_of(overlap=1)
    lead = client_of(lead_of(campaign).person)
    assert "nothing to release" in lead.get(PAGE).text
    assert "nothing to release" in lead.post(PAGE, {"name": "v1"}).text
    study.answer_everything(members.add(campaign, "asha"))
    refused = lead.post(PAGE, {"name": "../v1", "split": "1/2", "description": "Kept."})
    assert (sorted(refused.context["form"].errors), "Kept." in refused.text) == (
        ["name", "split"],
        True,
    )
    assert "waits for a worker" in lead.post(PAGE, {"name": "v1", "seed": 7}, follow=True).text
    address = f"{PAGE}{Release.objects.get().pk}"
    assert lead.get(f"{address}.zip").status_code == 404
    work()
    page = lead.get(PAGE)
    assert (Release.objects.get().sha256 in page.text, page.context["form"]["seed"].value()) == (
        True,
        7,
    )
    assert (
        "admissibility-v1/README.md"
        in ZipFile(io.BytesIO(lead.get(f"{address}.zip").getvalue())).namelist()
    )
    assert "never changes" in lead.post(PAGE, {"name": "V1"}).text
    lead.post(f"{address}/delete/")
    assert not ReleasePart.objects.exists()


def test_the_command_gives_the_same_release_whatever_has_happened_since(sqlite, panch, tmp_path):
    campaign = releases.judged(3)
    command = ("release", "pilot", "--name", "v1", "--out")
    assert panch(*command, tmp_path / "a.zip", "--license", "mit").out == f"{tmp_path}/a.zip\n"
    members.remove(campaign.members.first(), keep_votes=False)
    assert "as it was made" in panch(*command, tmp_path / "b.zip").err
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()
    panch(*command, tmp_path / "folder")
    assert verify(tmp_path / "folder").faults == []
    assert "exists already" in panch(*command, tmp_path / "folder").err
    assert panch(*command, tmp_path / "same", "--seed", "0").code == 0
    refused = panch(*command, tmp_path / "c", "--ids-only")
    assert "another --ids-only, and it never changes" in refused.err
    assert "--split: '1/2' is not" in panch(*command, tmp_path / "c", "--split", "1/2").err


def test_a_kind_without_releases_has_no_tab_and_refuses_to_make_one(sqlite, panch, monkeypatch):
    campaign = study.campaign_of(overlap=1)
    study.answer_everything(*study.team(campaign, 1))
    client = client_of(lead_of(campaign).person)
    assert PAGE in client.get("/campaigns/pilot/results/").text

    monkeypatch.delitem(publication.by_kind(), "admissibility")
    cause = "Panch makes no releases of admissibility campaigns"
    results = client.get("/campaigns/pilot/results/")
    assert (results.status_code, PAGE in results.text) == (200, False)
    assert cause in client.get(PAGE).text
    posted = client.post(PAGE, {"name": "v1"})
    assert (posted.status_code, cause in posted.text) == (400, True)
    done = panch("release", "pilot", "--name", "v1")
    assert (done.code, cause in done.err) == (1, True)
    assert not Release.objects.exists()
