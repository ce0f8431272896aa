import json
from collections import Counter

import pytest

from annotation import engine
from annotation.accounts import members
from annotation.imports import uploads
from annotation.kinds.admissibility.kind import KIND
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Assignment, AuditEntry, Campaign, Member, Person
from corpora.formats.files import InputFile
from tests.support.study import (
    answer,
    answer_everything,
    at_once,
    campaign_of,
    claim,
    counted,
    team,
)
from tests.support.uploads import confirmed, import_votes, send

HEADER = "document,text,annotator,content,truthful,grammatical"
PAGE = "/campaigns/pilot/import/votes/"


def whole_set(document, voter, votes="yes,yes,no"):
    return [f"{document},{text},{voter},{votes}" for text in ("Short.", "Rather longer.")]


@pytest.fixture
def file_of(tmp_path):
    def file_of(*rows, header=HEADER, name="votes.csv"):
        (tmp_path / name).write_text("\n".join([header, *rows]), encoding="utf-8")
        return InputFile(tmp_path / name)

    return file_of


def exported(campaign, table, *columns, **options):
    rows = map(json.loads, KIND.tables(campaign)[table].lines(campaign, "jsonl", **options))
    return [tuple(row[column] for column in columns) for row in rows]


def test_imported_answers_take_only_free_seats_and_the_rest_are_kept(database, file_of):
    campaign = campaign_of(2, overlap=2)
    asha = members.add(campaign, "asha")
    held = claim(asha)
    rows = [
        row for voter in ("w1", "w2") for document in "01" for row in whole_set(document, voter)
    ]
    assert "3 counted; 1 kept and not counted" in import_votes(campaign, file_of(*rows)).summary
    assert counted(campaign) == {"0": ["w1"], "1": ["w1", "w2"]}
    engine.skip(held)
    assert counted(campaign)["0"] == ["w1", "w2"]
    assert claim(members.add(campaign, "bela")) == engine.Done()
    assert campaign.members.get(outside_id="w2").answered_count == 2


def test_importing_twice_at_once_stores_and_logs_it_once(database, file_of):
    campaign, file = campaign_of(), file_of(*whole_set(0, "w1"))
    reports = at_once(*[lambda: import_votes(Campaign.objects.get(), file)] * 2)
    assert sorted("1 there already" in report.summary for report in reports) == [False, True]
    assert counted(campaign) == {"0": ["w1"]}
    assert AuditEntry.objects.filter(action="Imported votes").count() == 1


def test_a_voter_is_never_the_account_of_that_name_and_cannot_sign_in(sqlite, file_of):
    campaign = campaign_of()
    account = members.add(campaign, "asha").person
    report = import_votes(campaign, file_of(*whole_set(0, "asha")))
    voter = campaign.members.get(origin=Member.Origin.IMPORTED)
    assert (voter.name, voter.person.is_active) == ("asha", False)
    assert voter.person != account
    assert not voter.person.has_usable_password()
    assert "'asha'" in report.warnings[0]


def test_each_problem_is_named_and_the_other_sets_are_stored(sqlite, file_of):
    campaign = campaign_of(2)
    import_votes(campaign, file_of(*whole_set(0, "w1")))
    campaign.tasks.get(document__external_id="1").seats.all().delete()
    campaign.tasks.filter(document__external_id="1").update(gold_use="check")
    rows = [
        *whole_set(0, "w1", "no,no,no"),
        *("0,Short.,w2,1,1,1", "0,Rather longer.,w2,1,maybe,1", "9,Short.,w2,1,1,1"),
        *("0,Other.,w2,1,1,1", "0,Short.,w4,1,,1"),
        *whole_set(0, "w3"),
        *whole_set(1, "w5"),
    ]
    report = import_votes(campaign, file_of(*rows))
    assert list(map(str, report.problems)) == [
        "line 2: other answers by 'w1' on the document '0' are stored already",
        "line 4: 'w2' has no usable vote on 'Rather longer.', "
        "one of the candidates of the document '0'",
        "line 5: the vote on truthful is 'maybe', not yes or no",
        "line 6: the campaign has no document '9'",
        "line 7: the document '0' has no candidate 'Other.'",
        "line 8: there is no vote on truthful",
    ]
    assert report.summary.endswith("1 passed over, being on gold. New voters: 1 (w3).")
    stored = exported(campaign, "votes", "annotator", "content", pseudonyms=False)
    assert set(stored) == {("w1", True), ("w3", True)}


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "parquet"])
def test_an_export_imports_into_another_campaign_and_adds_nothing_to_its_own(
    sqlite, panch, tmp_path, format
):
    texts, path = ["=One.", "Two.", "=One."], tmp_path / f"votes.{format}"
    first, second = (campaign_of(2, overlap=3, texts=texts, slug=slug) for slug in ("a", "b"))
    for number, member in enumerate(team(first, 3)):
        answer(claim(member), truthful=number == 0)
    answer_everything(member)
    panch("export", "a", "--table", "votes", "--out", path)
    assert "4 there already" in panch("votes", "import", path, "--campaign", "a").err
    assert "4 counted" in panch("votes", "import", path, "--campaign", "b").err
    metadata = ("shown_position", "reading_seconds", "submitted_at", "guideline_version")
    own = {"verdicts": ("votes", "admissible"), "votes": ("annotator", *metadata)}
    for table, columns in own.items():
        columns += ("document", "text", *FIELDS)
        copied, given = (Counter(exported(one, table, *columns)) for one in (second, first))
        assert copied == given
    assert set(exported(second, "votes", "imported")) == {(True,)}
    assert set(exported(first, "votes", "imported")) == {(False,)}


def test_a_long_file_may_name_candidates_by_id_and_questions_by_label(sqlite, file_of):
    campaign = campaign_of(texts=["One."], overlap=1)
    [(pk,)] = exported(campaign, "verdicts", "candidate")
    votes = {"Main idea": "Y", "True to original": "0", "grammatical": "TRUE", "fun": "5"}
    rows = [f"{pk},w1,{question},{label}" for question, label in votes.items()]
    report = import_votes(campaign, file_of(*rows, header="candidate,worker,question,label"))
    assert exported(campaign, "verdicts", *FIELDS) == [(True, False, True)]
    assert report.warnings == ["questions that Panch does not ask: fun"]


def test_an_excluded_voters_further_answers_do_not_count(sqlite, file_of):
    campaign = campaign_of(2)
    import_votes(campaign, file_of(*whole_set(0, "w1")))
    members.remove(campaign.members.get(), keep_votes=False)
    assert "1 kept and not counted" in import_votes(campaign, file_of(*whole_set(1, "w1"))).summary
    assert counted(campaign) == {"0": [], "1": []}


def test_simulated_votes_never_pass_for_real_ones(sqlite, file_of):
    empty, begun = campaign_of(), campaign_of(slug="begun")
    answer_everything(members.add(begun, "asha"))
    file = file_of(*whole_set(0, "w1", "1,1,0,true"), header=f"{HEADER},simulated,same_as")
    import_votes(empty, file)
    assert Campaign.objects.get(pk=empty.pk).is_simulated
    assert "simulated" in import_votes(begun, file).error


def test_the_command_stores_nothing_when_it_previews_or_refuses(sqlite, panch, file_of):
    campaign_of()
    command = ("votes", "import", "--campaign", "pilot")
    path = file_of(*whole_set(0, "w1"), "7,Short.,w1,1,1,1").path
    assert "Nothing was stored" in panch(*command, path, "--preview").err
    strict = panch(*command, path, "--strict")
    assert (strict.code, "line 4: the campaign has no document '7'" in strict.err) == (1, True)
    other = file_of("0,Short.,w1,1", header="document,text,annotator,content", name="other.csv")
    assert "no votes on truthful or grammatical" in panch(*command, other.path).err
    Campaign.objects.update(state="closed")
    assert "the campaign is closed" in panch(*command, path).err
    assert not Assignment.objects.exists()
    assert not Person.objects.exists()


def test_a_lead_previews_a_file_and_then_confirms_it(sqlite, signed_in, monkeypatch):
    campaign = campaign_of()
    lead = signed_in(members.add(campaign, "lead", role="lead"))

    text = "\n".join([HEADER, *whole_set(0, "<b>w1"), "7,Short.,w1,1,1,1"])

    sent = send(lead, text, to=PAGE)
    page = lead.get(sent.url).text
    for part in ("1 counted", "&lt;b&gt;w1", "Line 4"):
        assert part in page
    assert send(signed_in(members.add(campaign, "asha")), text, to=PAGE).status_code == 403
    assert "not a whole xlsx" in lead.get(send(lead, text, "votes.xlsx", PAGE).url).text
    assert not Assignment.objects.exists()
    assert "1 counted" in confirmed(lead, sent).text
    assert "1 there already" in confirmed(lead, send(lead, text, to=PAGE)).text
    assert AuditEntry.objects.get(action="Imported votes").actor.username == "lead"
    monkeypatch.setattr(uploads, "MAX_BYTES", 10)
    assert "is over the limit" in lead.get(send(lead, text, to=PAGE).url).text
