import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.accounts import members
from annotation.accounts.erasure import erasing
from annotation.models import Member
from annotation.prolific import submissions
from corpora.errors import Refusal
from tests.annotation.api.calling import as_lead
from tests.support.prolific import inside, study_of
from tests.support.study import answer_everything, counted

PAGE = "/campaigns/pilot/prolific/unlisted/"
EXPORT = (
    "\ufeffSubmission id,Participant id,Status,Fluent languages\r\n"
    's-real,REAL,AWAITING REVIEW,"English, Hindi"\r\n'
    "s-genuine,borrowed,RETURNED,English\r\n"
    "s-absent,absent,TIMED-OUT,English\r\n"
)
EVERYONE = {"0": ["asha", "borrowed", "invented", "real"]}


@pytest.fixture
def study(sqlite):
    study = study_of(1, overlap=5)
    for pid in ("real", "borrowed", "invented"):
        inside(study, pid=pid, session=f"s-{pid}").answer()
    answer_everything(members.add(study.campaign, "asha"))
    return study


def test_the_page_shows_who_is_missing_and_then_excludes_just_those(study, signed_in):
    lead = signed_in(members.add(study.campaign, "lead", role="lead"))
    page = lead.post(PAGE, {"files": SimpleUploadedFile("export.csv", EXPORT.encode())})
    shown = page.context["comparison"].members
    assert [member.name for member in shown] == ["borrowed", "invented"]
    assert counted(study.campaign) == EVERYONE
    inside(study, pid="later").answer()
    sent = {"exclude": " ".join(str(member.pk) for member in shown)}
    for count in (2, 0):
        assert f"Excluded {count} participants" in lead.post(PAGE, sent, follow=True).text
    assert counted(study.campaign) == {"0": ["asha", "later", "real"]}
    assert (
        study.campaign.audit_entries.filter(action="Excluded", actor__username="lead").count() == 2
    )
    assert lead.post(PAGE).status_code == 400


def test_the_api_excludes_only_when_asked(study):
    lead = as_lead(study.campaign)
    found = lead.post("prolific/unlisted/", submissions=EXPORT)
    rows = [(one["member"]["name"], one["has_other_submission"]) for one in found["unlisted"]]
    assert (found["listed"], rows) == (1, [("borrowed", True), ("invented", False)])
    assert counted(study.campaign) == EVERYONE
    lead.post("prolific/unlisted/", submissions=EXPORT, exclude=True)
    assert counted(study.campaign) == {"0": ["asha", "real"]}


def test_the_command_takes_several_lists_and_plain_ids(study, panch, tmp_path):
    (tmp_path / "first.csv").write_text(EXPORT, encoding="utf-8")
    (tmp_path / "second.txt").write_text("\n borrowed \n")
    command = ("prolific", tmp_path / "first.csv", tmp_path / "second.txt", "--campaign", "pilot")
    assert (panch(*command).out, counted(study.campaign)) == ("invented\tNot listed\n", EVERYONE)
    panch(*command, "--exclude")
    assert counted(study.campaign) == {"0": ["asha", "borrowed", "real"]}


def test_another_studys_list_excludes_nobody_by_command_or_api(study, panch, tmp_path, signed_in):
    (tmp_path / "other.txt").write_text("stranger\n")
    done = panch("prolific", tmp_path / "other.txt", "--campaign", "pilot", "--exclude")
    assert (done.code, "another study" in done.err) == (1, True)
    lead = signed_in(members.add(study.campaign, "lead", role="lead"))
    body = {"submissions": "stranger", "exclude": True}
    assert lead.post(f"/api/v1{PAGE}", body, "application/json").status_code == 400
    assert counted(study.campaign) == EVERYONE


def test_someone_who_was_erased_is_not_taken_for_an_intruder(study):
    erasing.erase(Member.objects.get(outside_id="real").person, by=None)
    found = submissions.compare(study.campaign, submissions.read("list", EXPORT.encode()))
    assert [member.name for member in found.members] == ["borrowed", "invented"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_list_may_have_been_saved_by_a_spreadsheet(delimiter):
    content = "Submission id,Participant id\nS1,p1\n".replace(",", delimiter).encode()
    assert submissions.read("list", content) == {("p1", "s1")}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "list: it lists nobody"),
        (b"Submission id,Participant id\n", "list: it lists nobody"),
        (b"participant_id,session_id,tasks\nreal,s,1\n", "line 1: no participant id"),
        (b"Submission id,Participant id,Status\ns,real,APPROVED\ns,rea", "line 3: no participant"),
        (b'Participant id\n"real\n', "line 2: it is not CSV"),
        ("real\n".encode("utf-16"), "line 1"),
    ],
)
def test_a_file_that_is_not_such_a_list_is_refused(content, cause):
    with pytest.raises(Refusal, match=cause):
        submissions.read("list", content)
