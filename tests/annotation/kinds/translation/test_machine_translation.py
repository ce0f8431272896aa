import json
import re
import shutil

import pytest

from annotation.accounts import members
from annotation.kinds.translation import machine_translation, setup
from annotation.kinds.translation.kind import TranslationKind
from annotation.kinds.translation.machine_translation.changes import Change
from annotation.models import AuditEntry, Snapshot, TranslationSetup
from annotation.models.translations import InitialText, MachineTranslation
from annotation.monitoring.work import purposes
from corpora.chats import import_chats
from generation.models import Job
from tests.support import drafts
from tests.support.study import at_once, claim, pass_minutes, team
from tests.support.translation import (
    campaign_of_chats,
    chat,
    drafted,
    machine_translate,
    review,
    translate,
    work,
)

CHAT = "Host: Come to the office tomorrow\nGuest: Okay"
DRAFT = ["Come to the office tomorrow yaar", "Okay yaar", "The guest is coming. yaar"]
MODEL = "/srv/models/hinglish"


def drafting(chats=1, **changes):
    campaign = campaign_of_chats([CHAT] * chats, **{"draft_model": MODEL} | changes)
    machine_translate()
    return campaign


def shown(assignment):
    return TranslationKind().present(assignment) | drafts.presented(assignment)


def groups():
    return list(InitialText.objects.order_by("pk").values_list("group", flat=True))


def exported(panch):
    out = panch("export", "chats", "--table", "translations", "--format", "jsonl").out
    return [json.loads(line) for line in out.splitlines()]


def test_machine_translation_is_off_by_default(sqlite):
    assignment = shown(claim(*team(campaign_of_chats(), 1)))
    assert (assignment["machine_draft"], assignment["boxes"][0]["text"]) == (None, "")
    assert not Job.objects.filter(queue="gpu").exists()


def test_a_lead_picks_a_model_by_name_and_a_worker_translates_with_it(
    sqlite, signed_in, panch, tiny_text_model, tmp_path, monkeypatch
):
    monkeypatch.setattr("django.conf.settings.MODELS_FOLDER", tmp_path)
    shutil.copytree(tiny_text_model, tmp_path / "tiny")
    campaign = campaign_of_chats(["Host: Okay 😂"])
    lead, page = signed_in(members.add(campaign, "lead", role="lead")), "/campaigns/chats/settings/"
    form = setup.current(campaign) | {"overlap": 1, "lease_minutes": 60, "counts_imported": ""}
    assert lead.post(page, form | {"draft_model": tiny_text_model}).status_code == 400
    assert lead.post(page, form | {"draft_model": "folder:tiny"}).status_code == 302
    assert purposes(Job.objects.filter(queue="gpu")) == ["Writing machine drafts for chats"]
    work("gpu")
    draft = MachineTranslation.objects.get()
    assert draft.revision
    assert draft.texts[0].endswith("😂")
    assert shown(claim(*team(campaign, 1)))["machine_draft"] == draft.texts

    assert panch("campaign", "set", "chats", "--draft-model", tiny_text_model).code == 0
    assert re.search('value="present"[^>]* checked', html := lead.get(page).text)
    assert tiny_text_model not in html
    lead.post(page, form | {"draft_model": "present", "draft_share": 0.5})
    stored = TranslationSetup.objects.values_list("draft_model", "draft_share")
    assert stored.get() == (tiny_text_model, 0.5)
    assert panch("campaign", "set", "chats", "--no-drafts").code == 0
    assert stored.get() == ("", 0.5)
    assert AuditEntry.objects.filter(detail="Model for machine drafts: from none to tiny").exists()


def test_a_model_that_fails_is_shown_to_the_lead_and_strands_nobody(sqlite, signed_in, tmp_path):
    campaign = campaign_of_chats(draft_model=str(tmp_path))
    [person], lead = team(campaign, 1), signed_in(members.add(campaign, "lead", role="lead"))
    assert claim(person).reason == "preparing"
    assert "1 translator is waiting" in lead.get("/campaigns/chats/").text
    work("gpu")
    assert shown(claim(person))["machine_draft"] is None
    assert groups() == ["free"]
    for page in ("", "results/", "settings/"):
        assert "have stopped" in lead.get(f"/campaigns/chats/{page}").text
    setup.change(campaign)
    assert machine_translation.failure(TranslationSetup.objects.get()) == ""


def test_chats_are_translated_a_few_at_a_time_and_awaited_ones_first(database):
    campaign = campaign_of_chats(10, draft_model=MODEL)
    [person] = team(campaign, 1)
    assert claim(person).reason == "preparing"
    machine_translate(jobs_at_most=1)
    assert MachineTranslation.objects.get().task == claim(person).task
    machine_translate(jobs_at_most=1)
    assert MachineTranslation.objects.count() == 9
    import_chats("chats", [chat("later")])
    work()
    Job.objects.create(task=machine_translation.JOB.name, queue="gpu", subject=campaign.pk)
    at_once(machine_translate, machine_translate)
    assert MachineTranslation.objects.count() == 11
    assert not Job.objects.exclude(state="done").exists()


def test_what_someone_was_shown_stays_when_the_settings_or_the_weights_change(sqlite):
    campaign = campaign_of_chats([CHAT] * 4)
    before, during, retrained, after = team(campaign, 4)
    claim(before)
    for person, revision in ((during, "first"), (retrained, "second")):
        setup.change(campaign, draft_model=MODEL)
        machine_translate(revision=revision)
        assert claim(person).initial_text.machine_translation.revision == revision
    setup.change(campaign, draft_model="")
    seen = [shown(claim(person))["machine_draft"] for person in (before, during, after)]
    assert seen == [None, DRAFT, None]


def test_a_trial_and_a_chats_second_translation_are_written_freely(database):
    campaign = drafting(2, trial_size=1, twice_share=1)
    newcomer, *others = team(campaign, 3)
    translate(claim(newcomer))
    setup.change(campaign, trial_size=0)
    translate(claim(others[0]))
    at_once(*(lambda person=person: claim(person) for person in others))
    assert groups() == ["free", "drafted", "drafted", "free"]


def test_a_machine_translation_passes_on_and_two_translations_from_it_are_no_pair(sqlite):
    gone, stays = team(drafting(twice_share=1), 2)
    late = claim(gone)
    pass_minutes(24 * 60 + 1)
    translate(claim(stays))
    translate(late)
    work()
    assert groups() == ["drafted", "drafted"]
    assert Snapshot.objects.get().report["agreement"]["chats"] == 0


def test_bare_punctuation_is_no_machine_translation(sqlite):
    campaign = campaign_of_chats(["Host: Come\nGuest: Okay\nHost: ??"], draft_model=MODEL)
    machine_translate(by=lambda source: "Aao\0\nna" if source == "Come" else "?")
    assert shown(claim(*team(campaign, 1)))["machine_draft"] == ["Aao na", "", "?", ""]


def test_a_chat_for_which_the_model_wrote_nothing_is_free(sqlite):
    campaign = campaign_of_chats([CHAT], draft_model=MODEL)
    machine_translate(by=lambda source: "")
    assert shown(claim(*team(campaign, 1)))["machine_draft"] is None
    assert groups() == ["free"]


def test_a_lead_sees_the_latest_translations_and_is_warned_of_english_ones(sqlite, signed_in):
    campaign = campaign_of_chats([CHAT] * 8, draft_model=MODEL)
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    machine_translate(by=str.upper)
    page = lead.get("/campaigns/chats/settings/").text
    assert "COME TO THE OFFICE" in page
    assert "nearly all English" in page
    setup.change(campaign)
    machine_translate(revision="retrained", by=lambda source: "Kal office aao")
    page = lead.get("/campaigns/chats/results/").text
    assert "Kal office aao" in page
    assert "nearly all English" not in page


def test_a_box_that_was_cleared_stays_cleared(sqlite):
    held = claim(*team(drafting(), 1))
    drafts.save(held, 1, "")
    assert drafts.shown(held) == [[DRAFT[0]], [""], [DRAFT[2]]]


def test_a_lead_who_tries_the_task_sees_the_machine_translation_and_nothing_is_recorded(sqlite):
    task = drafting().tasks.get()
    assert [box["text"] for box in TranslationKind().preview(task, [])["boxes"]] == DRAFT
    assert TranslationKind().preview(task, ["", "", ""])["boxes"][0]["text"] == ""
    assert groups() == []


def test_edited_machine_translations_are_suggested_only_to_those_who_edit_one(sqlite):
    campaign = drafting(3)
    first, second, free = team(campaign, 3)
    translate(claim(first), ["Kal office aao", "Theek hai"])
    assert shown(claim(second))["suggestions"][1] == ["Theek hai"]
    setup.change(campaign, draft_share=0)
    assert shown(claim(free))["suggestions"] == [[], [], []]


def test_the_translators_own_change_is_recorded_shown_and_exported(sqlite, signed_in, panch):
    campaign = drafting()
    reviewer = members.add(campaign, "ravi", role="reviewer")
    held = translate(claim(*team(campaign, 1)), DRAFT[:2], DRAFT[2])
    assert Change(InitialText.objects.get().edits).unchanged_share == 1
    translate(held, [DRAFT[0], "Okay"], DRAFT[2], revision=2)  # 5 edits in 32 + 9 + 25
    review(held.translation, reviewer, texts=["Kal office aao", "Okay", "Guest aa raha hai."])
    [row] = exported(panch)
    assert {name: value for name, value in row.items() if name.startswith("draft")} == {
        "draft_group": "drafted",
        "draft_model": "hinglish",
        "draft_revision": "first",
        "draft_translation": f"Host: {DRAFT[0]}\nGuest: {drafted('Okay')}",
        "draft_summary": DRAFT[2],
        "draft_change": 0.0758,
        "draft_change_by_box": "0.0000 0.5556 0.0000",
        "draft_unchanged_share": 0.6667,
    }
    client = signed_in(reviewer)
    page = client.get(f"/campaigns/chats/translations/{held.translation.pk}/review/").text
    assert "changed 8% of its characters, and left 2 of 3" in page
    assert "Changed 56%" in page
    assert ">67%<" in client.get("/campaigns/chats/results/").text
    assert "/srv" not in page


def test_the_page_and_the_command_split_the_statistics_alike(sqlite, signed_in, panch, tmp_path):
    imported = chat("imported", CHAT, translation=["Kal aao", "Haan"])
    campaign = campaign_of_chats([*[CHAT] * 15, imported])
    [person] = team(campaign, 1)
    client = signed_in(members.add(campaign, "ravi", role="reviewer"))
    translate(claim(person))
    work()
    assert "Drafted against free" not in client.get("/campaigns/chats/statistics/").text
    setup.change(campaign, draft_model=MODEL, draft_share=0.5)
    machine_translate()
    for number in range(14):
        translate(claim(person), ["Kal tum office aao" + " please" * number, "Okay"])
    work()
    sizes = {"drafted": groups().count("drafted"), "control": groups().count("control")}
    sizes["free"] = sizes["control"] + 1
    assert min(sizes.values()) >= 5
    assert MachineTranslation.objects.count() == sizes["drafted"]

    on_page = client.get("/campaigns/chats/statistics/numbers.json").json()["draft_groups"]
    panch("export", "chats", "--table", "translations", "--out", tmp_path / "out.csv")
    in_file = json.loads(panch("codemix", tmp_path / "out.csv", "--json").out)["draft_groups"]
    for group, size in sizes.items():
        turns = on_page[group]["turns"]
        assert turns["conversations"] == in_file[group]["conversations"] == size
        assert turns["c_c"] == pytest.approx(in_file[group]["c_c"])
        assert turns["intervals"]["cmi"][0] < turns["cmi"] < turns["intervals"]["cmi"][1]
        listed = client.get(f"/campaigns/chats/statistics/?by={group}").context["page"]
        assert listed.paginator.count == size
    row = "| Translations | {drafted} | {free} | {control} |".format(**sizes)
    assert row in client.get("/campaigns/chats/statistics/").text
