import shutil

import pytest
from django.conf import settings

from annotation.accounts import members, people
from annotation.accounts.erasure import erasing
from annotation.models import AuditEntry, Campaign
from annotation.setup import campaigns, generation, lifecycle, model_choices
from corpora.chats import import_chats
from corpora.models import Corpus
from generation.ml import entities
from generation.ml.text_models import callback
from generation.models import Job, Output, Run, Training
from generation.overgeneration import selecting
from generation.queue import failures, trainings
from tests.annotation.api.calling import Api, as_lead
from tests.support import study
from tests.support.databases import connected_to
from tests.support.models import SENTENCES, capitalised_names
from tests.support.people import admin, client_of, lead_of
from tests.support.study import at_once
from tests.support.training import QUICK, chats, creating_lead, rows_of, translated_campaign
from tests.support.translation import work

PAGE = "/campaigns/chats/training/"


def own_choices(api):
    found = api.get("/choices/").items()
    return {use: own for use, names in found if (own := [n for n in names if "trained:" in n])}


def folder_of(model):
    return settings.MODELS_FOLDER / "trained" / model["folder"]


def test_a_summariser_is_offered_once_it_is_trained_and_runs_under_its_name(lead, api, start):
    model = start(multi_task=True)
    assert (model["state"], own_choices(api)) == ("queued", {})
    work("training")
    done = api.get(f"training/{model['id']}/")
    assert (done["is_ready"], done["step"], done["seconds_left"]) == (True, done["steps"], None)
    assert (len(done["losses"]), len(done["held_out"])) == (done["steps"], 1)
    assert own_choices(api) == {"writers": [f"trained:{model['id']}"]}

    testing = Api(lead.person, api.post("training/test-campaign/")["campaign"])
    testing.post("systems/", model=f"trained:{model['id']}", beam=1)
    [system] = testing.rows("systems/")
    assert (system["name"], system["direction"], system["total"]) == ("mine-h2e", "h2e", 2)


def test_multi_view_is_trained(lead, api, start, tiny_model, monkeypatch):
    monkeypatch.setattr(trainings, "SENTENCE_ENCODER", tiny_model)
    model = start(base_model="folder:bart", multi_view=True)
    work("training")
    testing = Api(lead.person, api.post("training/test-campaign/")["campaign"])
    testing.post("systems/", model=f"trained:{model['id']}", beam=1)
    work("gpu")
    assert [set(output.views) for output in Output.objects.all()] == [{"topic", "stage"}] * 2


def test_a_translator_writes_drafts_and_cannot_be_deleted_meanwhile(campaign, api, start):
    key = f"trained:{(model := start(kind='translator'))['id']}"
    work("training")
    assert own_choices(api) == {"translators": [key]}
    assert api("PATCH", "settings/translation/", {"draft_model": key})["draft_model"] == key

    other = Api(lead_of(campaign, "other").person, "chats")
    assert other("PATCH", "settings/translation/", {"trial_size": 2})["draft_model"] == "present"
    assert other.refusal("PATCH", "settings/translation/", {"draft_model": key})[0] == 400
    status, cause = api.refusal("DELETE", f"training/{model['id']}/")
    assert (status, "in use in a campaign (chats)" in cause) == (409, True)
    api("PATCH", "settings/translation/", {"draft_model": ""})
    api("DELETE", f"training/{model['id']}/")
    assert (folder_of(model).exists(), own_choices(api)) == (False, {})


def test_a_rating_campaign_offers_to_run_its_summariser_until_it_is_archived(sqlite, bases):
    import_chats("own", chats())
    campaign = campaigns.create("own", kind="rating", corpus=Corpus.objects.get())
    as_lead(campaign).post("training/", name="m", **QUICK)
    work("training")
    client = client_of(campaign.trained_models.get().owner)
    for move, is_offered in ("close", True), ("archive", False):
        lifecycle.move(campaign, move)
        assert ('id="add"' in client.get("/campaigns/own/systems/").text) == is_offered
        assert ("run it in this one" in client.get("/campaigns/own/training/").text) == is_offered


def test_a_generator_and_a_selector_are_offered_for_runs_and_tries(sqlite, bases, monkeypatch):
    monkeypatch.setattr(entities, "find", capitalised_names)
    records = [study.record(n, s, summary=" ".join(s.split()[:4])) for n, s in enumerate(SENTENCES)]
    campaign = campaigns.create("pilot", kind="admissibility", corpus=study.corpus_of(records))
    api = as_lead(campaign)
    api("PATCH", "training/split/", {"shares": "3/0/1"})
    made = [api.post("training/", kind=k, name=k, epochs=1) for k in ("generator", "selector")]
    assert len(rows_of(made[0])) == len(SENTENCES) - made[0]["sizes"]["test"] < len(SENTENCES)
    work("training")
    generator, selector = (f"trained:{one['id']}" for one in made)
    assert own_choices(api) == {"generators": [generator], "selectors": [selector]}
    page = client_of(campaign.trained_models.first().owner).get("/campaigns/pilot/training/").text
    assert "try it on a sentence</a>" in page

    chosen = {"generator": generator, "lengths": "3", "beam": 1}
    other = Api(lead_of(campaign, "other").person)
    for route, more in ("tryouts/", {"source": "Rain."}), ("documents/generate/", {}):
        assert other.refusal("POST", route, chosen | more)[0] == 400
    tried = api.post("tryouts/", source="Rain.", **chosen)
    api.post("documents/generate/", selector=selector, **chosen)
    work(), work("gpu")
    assert api.get(f"tryouts/{tried['id']}/")["summaries"][0]["length"] == 3
    run = Run.objects.exclude(model="").get()
    assert [run.model_name, run.selector_name] == [one["folder"] for one in made]
    assert campaign.tasks.count() == len(SENTENCES)
    for one in made:
        assert api.refusal("DELETE", f"training/{one['id']}/")[0] == 409
    lifecycle.move(campaign, "close")
    api("DELETE", f"training/{made[0]['id']}/")
    assert [file.name for file in folder_of(made[0]).iterdir()] == ["learnt.json"]


def closed_campaign_with(kind, role):
    records = [study.record(n, candidates=["One."], summary="One") for n in range(3)]
    campaign = campaigns.create("pilot", kind="admissibility", corpus=study.corpus_of(records))
    model = (api := as_lead(campaign)).post("training/", kind=kind, name="m")
    Run.objects.update(**{role: folder_of(model)})
    lifecycle.move(campaign, "close")
    return api, f"training/{model['id']}/"


def test_a_selector_stays_until_it_has_picked_even_in_a_closed_campaign(sqlite, bases):
    api, address = closed_campaign_with("selector", "selector")
    selecting.JOB.request(Run.objects.get().pk)
    assert api.refusal("DELETE", address)[0] == 409
    selecting.JOB.cancel(Run.objects.get().pk)
    api("DELETE", address)


def test_a_reopened_campaign_is_told_that_its_generator_was_deleted(sqlite, bases):
    api, address = closed_campaign_with("generator", "model")
    api("DELETE", address)
    api.post("state/", move="reopen")
    assert generation.retry_obstacle(Run.objects.get()) == "its generator has been deleted"
    refused = api.refusal("POST", "documents/generate/", {})
    assert refused == (409, "this campaign’s generator has been deleted")
    upload = api.upload("id,source\nnew,The zoo has reopened.\n")
    assert "generator has been deleted" in str(api.post(f"/uploads/{upload['key']}/confirm/"))
    assert [row["is_queued"] for row in api.rows("documents/")] == [False] * 4


def test_another_lead_of_the_campaign_neither_sees_nor_uses_the_model(campaign, api, start):
    model = start("zanzibar")
    work("training")
    person = creating_lead(campaign, "other").person
    other = Api(person, "chats")
    assert (other.rows("training/"), own_choices(other)) == ([], {})
    for method, rest in ("GET", ""), ("DELETE", ""), ("POST", "cancel/"), ("POST", "resume/"):
        assert other.refusal(method, f"training/{model['id']}/{rest}")[0] == 404
    testing = Api(person, other.post("training/test-campaign/")["campaign"])
    inside = f"trained/{model['folder']}"
    for typed in (f"trained:{model['id']}", f"folder:{inside}", str(folder_of(model)), "mine"):
        said = testing.refusal("POST", "systems/", {"model": typed})[1]
        assert said.endswith("The choices are: 'folder:bart', 'folder:t5'.")
        assert other.refusal("POST", "training/", {"name": "m", "base_model": typed})[0] == 400
    for page in (PAGE, "/campaigns/chats/log/", f"/campaigns/{testing.slug}/systems/"):
        assert "zanzibar" not in client_of(person).get(page).text
    assert start("zanzibar", api=other)["id"] != model["id"]


def test_the_model_of_a_removed_or_erased_lead_stays_with_the_campaign(campaign, bases):
    asha, heir = lead_of(campaign, "asha"), as_lead(campaign)
    own = Api(asha.person, "chats")
    lead_of(study.campaign_of(), "asha"), lead_of(Campaign.objects.get(slug="pilot"))
    model = own.post("training/", name="By Asha", **QUICK)
    work("training")
    members.remove(asha, keep_votes=True)
    assert (own_choices(own), own_choices(heir)) == ({}, {"writers": [f"trained:{model['id']}"]})
    erasing.erase(asha.person, by=None)
    assert [one["name"] for one in heir.rows("training/")] == ["By [withheld]"]


def test_a_name_is_taken_once_and_a_lead_has_only_so_many(api, start, monkeypatch):
    start("Mine")
    assert api.refusal("POST", "training/", {"name": " mine"}) == (
        409,
        "you have a model named Mine already, in chats",
    )
    for limit, cause in (1, "which is 1; delete one"), (0, "turned training off"):
        monkeypatch.setattr(settings, "MODELS_PER_LEAD", limit)
        assert cause in api.refusal("POST", "training/", {"name": "next"})[1]


def test_a_form_sent_twice_at_once_starts_one_training(database, bases):
    person = lead_of(translated_campaign()).person
    tabs = [Api(person, "chats") for _ in range(2)]
    at_once(*(lambda tab=tab: tab.send("POST", "training/", {"name": "m"}) for tab in tabs))
    assert Training.objects.count() == len(list(bases.glob("trained/*"))) == 1


def test_a_cancelled_training_is_not_offered_and_resumes_from_its_checkpoint(
    api, start, monkeypatch
):
    address = f"training/{start(epochs=2)['id']}/"

    def cancel(*_, **__):
        api.post(f"{address}cancel/")

    with monkeypatch.context() as meddling:
        meddling.setattr(callback.ReportingCallback, "on_save", cancel)
        work("training")
    assert (api.get(address)["state"], own_choices(api)) == ("cancelled", {})
    assert "ended already" in api.post(f"{address}cancel/")["message"]
    assert "queued again" in api.post(f"{address}resume/")["message"]
    assert "already" in api.post(f"{address}resume/")["message"]
    work("training")
    assert "Resuming after step 1." in api.get(address)["notes"]
    assert api.get(address)["is_ready"]
    assert AuditEntry.objects.filter(action__endswith="training").count() == 3


def test_a_cancel_that_comes_as_the_model_is_saved_loses_nothing(api, start):
    model = start()
    work("training")
    Job.objects.filter(queue="training").update(state="cancelled")
    api.post(f"training/{model['id']}/resume/")
    work("training")
    assert api.get(f"training/{model['id']}/")["is_ready"]


def test_what_a_worker_writes_after_a_deletion_is_cleared(api, start):
    model = start()
    api("DELETE", f"training/{model['id']}/")
    assert not trainings.is_any_due()
    folder_of(model).mkdir()
    trainings.clear_deleted()
    assert not folder_of(model).exists()


def test_a_deleted_models_system_keeps_its_summaries(lead, api, start):
    model = start()
    work("training")
    testing = Api(lead.person, api.post("training/test-campaign/")["campaign"])
    testing.post("systems/", model=f"trained:{model['id']}", beam=1)
    assert api.refusal("DELETE", f"training/{model['id']}/")[0] == 409
    work("gpu")
    api("DELETE", f"training/{model['id']}/")
    [system] = testing.rows("systems/")
    assert system["written"] == 2
    assert "has been deleted" in testing.refusal("POST", f"systems/{system['id']}/carry-on/")[1]


def test_failures_and_notes_name_no_path_and_no_flag(api, start, bases):
    too_short, broken = start("a", max_new_tokens=1), start("b", base_model="folder:bart")
    (bases / "bart" / "model.safetensors").unlink()
    work("training")
    notes = api.get(f"training/{too_short['id']}/")["notes"]
    assert notes == ["Left out for “Tokens written” or “Tokens read”: 5."]
    failure = api.get(f"training/{broken['id']}/")["failure"]
    assert ("cannot load the model 'bart'" in failure, str(bases) in failure) == (True, False)
    shutil.rmtree(bases / "bart")
    assert "no longer offers" in api.refusal("POST", f"training/{broken['id']}/resume/")[1]
    api("DELETE", f"training/{broken['id']}/")
    assert failures.outstanding().count() == 1


def test_a_closed_campaign_trains_and_archiving_cancels(campaign, api, start):
    lifecycle.move(campaign, "close")
    model = start()
    lifecycle.move(campaign, "archive")
    assert api.rows("training/")[0]["state"] == "cancelled"
    for route in (f"training/{model['id']}/resume/", "training/test-campaign/"):
        assert api.refusal("POST", route) == (403, "the campaign is archived")
    assert api.refusal("POST", "training/", {"name": "m"}) == (403, "the campaign is archived")


def test_an_admin_sees_whose_it_is_and_can_cancel_and_delete_it(api, start):
    model, site = start(), client_of(admin())
    assert "mine, by lead in chats" in site.get("/site/training/").text
    site.post(f"/site/training/{Training.objects.get().pk}/cancel/")
    assert api.rows("training/")[0]["state"] == "cancelled"
    site.post(f"/site/training/{Training.objects.get().pk}/delete/")
    assert (api.rows("training/"), folder_of(model).exists()) == ([], False)


@pytest.mark.parametrize("with_models", [True, False])
def test_a_backup_carries_models_to_another_folder(
    api, start, other_sqlite, panch, tmp_path, monkeypatch, with_models
):
    start("done")
    work("training")
    checkpoints = folder_of(start("waiting")) / "unfinished-training"
    checkpoints.mkdir(), (checkpoints / "half").touch()
    assert panch("backup", tmp_path / "a.zip", *["--without-models"] * (not with_models)).code == 0
    shutil.rmtree(tmp_path / "home")
    monkeypatch.setenv("PANCH_HOME", str(tmp_path / "new"))
    monkeypatch.setattr(settings, "MODELS_FOLDER", tmp_path / "new" / "models")
    with connected_to(other_sqlite):
        assert panch("restore", tmp_path / "a.zip").code == 0
        assert not list(tmp_path.glob("new/**/half"))
        work("training")
        person = people.named("lead")
        names = [offer.name for offer in model_choices.summarisers(person).values() if offer.name]
        page = client_of(person).get(PAGE).text
    assert names == ["done", "waiting"] * with_models
    for words in ("Its files are missing", "its examples are missing"):
        assert (words in page) != with_models


def test_the_bases_are_those_that_the_admin_allows(api, monkeypatch):
    monkeypatch.setattr(settings, "TEXT_BASES", ["google/flan-t5-small"])
    monkeypatch.setattr(settings, "TEXT_MODELS", ["facebook/bart-large"])
    choices = api.get("/choices/")
    assert set(choices["text_bases"]) - set(choices["writers"]) == {"hub:google/flan-t5-small"}
    assert list(choices["encoder_bases"]) == ["folder:roberta"]
    body = {"name": "m", "multi_view": True}
    assert "needs a BART" in api.refusal("POST", "training/", body)[1]
    assert api.post("training/", **body, base_model="hub:facebook/bart-large")["multi_view"]


def test_a_page_that_still_shows_a_deleted_model_is_told_so(lead, api, start):
    model = start()
    api("DELETE", f"training/{model['id']}/")
    pressed = [(lead.person, f"{PAGE}{model['id']}/{verb}/") for verb in ("resume", "delete")]
    pressed.append((admin(), f"/site/training/{Training.objects.get().pk}/delete/"))
    for person, address in pressed:
        assert "That model has been deleted." in client_of(person).post(address, follow=True).text
