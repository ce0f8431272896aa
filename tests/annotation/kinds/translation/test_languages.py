"""Campaigns in other languages than Hinglish. All text is model-written."""

import json
import re

import pytest
import yaml
from django.test import override_settings

from annotation.accounts import members
from annotation.kinds.translation import checks, completion, setup
from annotation.kinds.translation.machine_translation.cleaning import cleaned
from annotation.kinds.translation.must_survive import must_survive
from annotation.models import Assignment, Campaign, Translation
from annotation.setup import campaigns, guidelines, model_choices
from annotation.training import examples, held_out, splitting
from corpora.chats import import_chats
from corpora.codemix.languages import HINGLISH, parse
from corpora.errors import Refusal
from generation.languages import for_model
from generation.ml.text_models.settings import TO_HINGLISH, Decoding, TrainedTasks
from tests.support import releases
from tests.support.languages import CHAT, HINGLISH_TURNS, SAMPLES, SUMMARY
from tests.support.people import client_of, lead_of
from tests.support.study import claim, team
from tests.support.translation import campaign_of_chats, chat, review, translate, work

pytestmark = pytest.mark.usefixtures("sqlite")
HINDI = re.compile(r"Hindi|Hinglish|Devanagari|hi-Latn|\"hi\"")


def translated(code, count=1):
    campaign = campaign_of_chats([chat(n, CHAT, SUMMARY) for n in range(count)], language=code)
    [member] = team(campaign, 1)
    for _ in range(count):
        translate(claim(member), SAMPLES[code].turns, SAMPLES[code].summary)
    work()
    return campaign


def imported(turns, **changes):
    return campaign_of_chats([chat(1, CHAT, SUMMARY, translation=turns)], **changes)


def beside(campaign, code):
    other = campaigns.create(code, kind="translation", corpus=campaign.corpus, language=parse(code))
    setup.change(other, uses_ner=False, trial_size=0, review_share=0)
    work()
    return other


def state(campaign):
    """How many translations it counts, and how many places it has for translators."""
    return Translation.objects.filter(task__campaign=campaign).count(), campaign.seats.count()


@pytest.mark.parametrize("code", SAMPLES)
def test_pages_exports_and_the_release_follow_the_language(code, panch, tmp_path):
    campaign, sample = translated(code, 3), SAMPLES[code]
    lead, pk = client_of(lead_of(campaign).person), Translation.objects.first().pk
    paths = ("", "results/", "statistics/", f"statistics/chats/{pk}/", "training/", "guidelines/")
    for path in (*paths, f"translations/{pk}/review/", "statistics/numbers.json"):
        page = lead.get(f"/campaigns/chats/{path}")
        text = page.content.decode().replace("knows only Hindi in Roman script", "")
        assert (page.status_code, HINDI.findall(text)) == (200, []), path
    text = lead.get("/campaigns/chats/statistics/").content.decode()
    assert f"50% mix {sample.name} and English" in text
    assert "first rule to hold: majority, bigram. The rule about verbs" in text

    out = tmp_path / "out.jsonl"
    panch("export", "chats", "--table", "translations", "--out", out)
    assert json.loads(out.read_text().splitlines()[0])["translation_language"] == code
    measured = json.loads(panch("codemix", out, "--json").out)
    assert (measured["language"], measured["c_avg"]) == (code, 15)
    conll = panch("export", "chats", "--table", "tags", "--format", "conll").out.split("\n\n")[0]
    assert " ".join(re.findall(r"\n\d\t\S+\t(\w+)", conll)) == sample.tags

    folder = releases.unpacked(releases.made(campaign), tmp_path)
    assert not HINDI.findall(releases.everything_in(folder))
    card = (folder / "README.md").read_text()
    assert yaml.safe_load(card.split("---")[1])["language"] == ["en", code]
    assert f"into {sample.name}-English" in card
    assert dict(releases.statistics(folder)["code-mixing-turns"]).keys() >= {"C_avg"}
    assert panch("verify", folder).code == 0


def test_a_hinglish_export_has_no_column_for_the_language(panch):
    imported(HINGLISH_TURNS)
    assert "language" not in panch("export", "chats", "--table", "translations").out


def test_one_corpus_is_translated_into_several_languages():
    hindi = imported(HINGLISH_TURNS)
    spanish, tamil = beside(hindi, "es"), beside(hindi, "ta")
    assert [state(one) for one in (hindi, spanish, tamil)] == [(1, 0), (0, 1), (0, 1)]
    translate(claim(members.add(spanish, "ana")), SAMPLES["es"].turns)
    assert [state(one)[0] for one in (hindi, spanish, tamil)] == [1, 1, 0]
    with pytest.raises(Refusal, match="another campaign counts them as Hindi in Roman script"):
        setup.change(tamil, counts_imported=True)

    # A later file of Spanish is not taken for Hinglish.
    import_chats("chats", [chat(2, CHAT, SUMMARY, translation=SAMPLES["es"].turns)])
    work()
    assert state(hindi) == (1, 1)


@pytest.mark.parametrize("code", SAMPLES)
def test_imported_translations_count_in_their_own_language_alone(code):
    campaign = imported(SAMPLES[code].turns, language=code)
    assert (state(campaign), state(beside(campaign, "hi-Latn"))) == ((1, 0), (0, 1))


@pytest.mark.parametrize(
    ("turns", "chats", "counted"),
    [
        (SAMPLES["ta"].turns, 1, 0),
        (SAMPLES["ur"].turns, 1, 0),
        (SAMPLES["es"].turns, 10, 0),
        (["Office aa jaana", "Theek"], 1, 1),
        (["कल office आ जाना", "ठीक है"], 10, 10),
        (HINGLISH_TURNS, 10, 10),
    ],
)
def test_the_default_language_does_not_take_another_for_hindi(turns, chats, counted):
    campaign = campaign_of_chats([chat(n, CHAT, SUMMARY, turns) for n in range(chats)])
    assert state(campaign) == (counted, chats - counted)


def test_translations_that_are_left_out_stay_out_of_exports_releases_and_training(panch, tmp_path):
    hindi = imported(HINGLISH_TURNS)
    spanish = beside(hindi, "es")
    translate(claim(members.add(spanish, "ana")), SAMPLES["es"].turns, SAMPLES["es"].summary)
    work()
    assert "jaana" not in panch("export", "es", "--table", "documents").out
    assert "jaana" not in releases.everything_in(
        releases.unpacked(releases.made(spanish), tmp_path)
    )

    def uses_them():
        [to_learn] = examples.chats(hindi, "imported")
        return bool(to_learn.translation), "jaana" in panch(
            "export", "chats", "--table", "documents"
        ).out

    assert uses_them() == (True, True)
    setup.change(hindi, counts_imported=False)
    assert uses_them() == (False, False)


def test_the_lead_is_told_of_translations_that_are_left_out_and_can_count_them():
    campaign = imported(HINGLISH_TURNS, language="pa-Latn")
    lead = client_of(lead_of(campaign).person)
    said = "1 chat was imported with a translation that does not seem to be in Punjabi"
    assert said in lead.get("/campaigns/chats/settings/").content.decode()
    for counts, expected in ((True, (1, 0)), (False, (0, 1)), (True, (1, 0))):
        setup.change(campaign, counts_imported=counts)
        work()
        assert state(campaign) == expected
        assert said not in lead.get("/campaigns/chats/settings/").content.decode()


def test_the_language_can_be_put_right_until_someone_is_given_a_chat():
    campaign = campaign_of_chats([chat(1, CHAT, SUMMARY, SAMPLES["ta"].turns), chat(2)])
    setup.change(campaign, language="Spanish")
    work()
    assert state(campaign) == (0, 2)
    setup.change(campaign, language="ta")
    work()
    assert state(campaign) == (1, 1)
    assert Translation.objects.get().tagging.turn_tally["ta_words"]["வா"] == 1
    assert "Write in Tamil script" in guidelines.current(campaign).text
    claim(*team(campaign, 1))
    with pytest.raises(Refusal, match="a translator has been given a chat"):
        setup.change(campaign, language="es")
    setup.change(campaign, language="ta-Taml", trial_size=3)


def test_a_reviewers_work_keeps_imported_translations_in_place():
    campaign = imported(HINGLISH_TURNS)
    review(Translation.objects.get(), members.add(campaign, "ravi", role="reviewer"))
    for change in ({"language": "es"}, {"counts_imported": False}):
        with pytest.raises(Refusal, match="a reviewer has worked on"):
            setup.change(campaign, **change)


def test_a_leads_own_guidelines_outlive_a_change_of_language():
    guidelines.revise(campaign := campaign_of_chats(), "Write as you speak.")
    setup.change(campaign, language="es")
    assert guidelines.current(campaign).text == "Write as you speak."


def test_the_command_names_the_language_and_refuses_what_knows_only_hindi(panch):
    import_chats("c", [chat(1)])
    create = ("campaign", "create", "x", "--kind", "translation", "--corpus", "c", "--language")
    assert "knows only Hindi" in panch(*create, "es", "--tagger", "model").err
    assert "Spanish is es" in panch(*create, "spansh").err
    assert not Campaign.objects.exists()
    assert panch(*create, "es").code == 0
    assert Campaign.objects.get().language.label == "Spanish"
    assert not HINDI.findall(Campaign.objects.get().guidelines.get().text)


@pytest.mark.parametrize(
    ("code", "source", "text", "found"),
    [
        ("hi", "See you", "कल मिलते", []),
        ("hi-Latn", "See you", "कल milte", ["devanagari"]),
        ("ta-Latn", "See you", "நாளை paakalam", ["script"]),
        ("ur", "See you", "कल ملتے", ["script"]),
        ("es", "See you", "Nos vemos ¯\\_(ツ)_/¯, 1º", []),
        ("es", "She said привет", "Dijo привет", []),
        ("ur", "Ask Ravi at 10:30", "روی سے ۱۰:۳۰ پر پوچھو", []),
        ("ur", "Ask Ravi at 10:30", "ask at 11", ["lost-name", "lost-number"]),
        ("ta-Latn", "Ask Ravi", "Ravikku sollu", []),
        ("es", "Bring 2", "Trae do", ["lost-number"]),
        ("zh", "I will see you there at the usual place", "老地方见", []),
        (
            "ta",
            "Come early to the office if you can",
            "nee naalaikku office ku seekiram vaa da ok",
            ["romanised"],
        ),
    ],
)
def test_the_checks_follow_the_language(code, source, text, found):
    box = checks.Box(source, text, must_survive(source, ["Ravi"]), parse(code))
    assert [finding.check for finding in checks.run([box])] == found


def test_completion_offers_no_hindi_elsewhere():
    campaign = translated("es")
    import_chats("chats", [chat("new")])
    work()
    tables = completion.tables(claim(members.add(campaign, "ana")))
    assert "mañana" in tables["team"]["words"]
    assert not tables["open"]["words"]
    assert "hai" not in json.dumps(tables)


def test_an_endpoint_is_asked_for_the_language(stand_in):
    stand_in.answer = lambda _: dict.fromkeys(("turn_1", "turn_2", "summary"), "Tamil: சரி")
    campaign = campaign_of_chats([CHAT], language="ta")
    setup.change(campaign, draft_model=stand_in.register())
    work()
    [prompt] = stand_in.prompts
    assert "Tamil in Tamil script mixed with English" in prompt
    assert not HINDI.findall(prompt)
    claim(*team(campaign, 1))
    assert Assignment.objects.get().initial_text.machine_translation.texts == ["சரி"] * 3
    assert cleaned("Hi", "Tamil: vanakkam") == "Tamil: vanakkam"


def test_a_translator_is_offered_only_for_the_language_that_it_learnt(tmp_path):
    for name, language in (("hindi", None), ("spanish", for_model(parse("es")))):
        (folder := tmp_path / name).mkdir()
        (folder / "config.json").write_text('{"architectures": ["T5ForConditionalGeneration"]}')
        TrainedTasks(None, {TO_HINGLISH: Decoding(language=language)}).save(folder)
    with override_settings(MODELS_FOLDER=tmp_path, TEXT_MODELS=[]):
        assert list(model_choices.translators(None, HINGLISH)) == ["folder:hindi"]
        assert list(model_choices.translators(None, parse("es-MX"))) == ["folder:spanish"]
    with pytest.raises(Refusal, match="not trained to write Spanish-English"):
        campaign_of_chats(language="es", draft_model=str(tmp_path / "hindi"))


def test_a_test_campaign_keeps_the_language(stand_in):
    campaign = translated("es", 2)
    splitting.change(campaign, seed=0, shares=(0, 0, 1), by=None)
    made = held_out.fill(campaign, by=None).campaign
    lead, model = client_of(lead_of(made).person), stand_in.register()
    for path in ("systems/", f"systems/endpoint/?model={model}&direction=h2h", "guidelines/"):
        text = lead.get(f"/campaigns/{made.slug}/{path}").content.decode()
        assert "Spanish-English" in text, path
        assert not HINDI.findall(text), path


def test_an_export_brings_its_language_into_a_corpus(panch, tmp_path):
    spanish, tamil = tmp_path / "es.jsonl", tmp_path / "ta.jsonl"
    panch("export", translated("es").slug, "--table", "translations", "--out", spanish)
    assert panch("import", spanish, "--corpus", "again").code == 0
    for code in ("fr", "es"):
        create = ("campaign", "create", code, "--kind", "translation", "--corpus", "again")
        panch(*create, "--language", code, "--no-ner")
        work()
    counted = Translation.objects.filter(assignment=None)
    assert list(counted.values_list("task__campaign__slug", flat=True)) == ["es"]
    tamil.write_text(json.dumps(json.loads(spanish.read_text()) | {"translation_language": "ta"}))
    said = panch("import", tamil, "--corpus", "again").err
    assert "in Tamil, and the corpus has some in Spanish" in said
