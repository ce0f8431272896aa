"""Campaigns to train on, and tiny base models in the site's folder. The text is model-written."""

import json
import shutil
from itertools import count, islice

import pytest
from django.conf import settings

from annotation.accounts import admins, members
from annotation.models import TrainedModel
from annotation.stats.splits import split_of
from generation.queue import trainings
from tests.support.people import lead_of
from tests.support.study import claim
from tests.support.translation import campaign_of_chats, chat, translate

QUICK = {"epochs": 1, "batch_size": 4, "max_new_tokens": 24}


def ids_in(split, how_many):
    return list(islice((str(n) for n in count() if split_of(str(n)) == split), how_many))


TRAIN, VAL, TEST = ids_in("train", 4), ids_in("val", 1), ids_in("test", 2)


def chats(ids=(*TRAIN, *VAL, *TEST), **more):
    return [chat(id, f"Host: Room {id}", f"It is {id}.", **more) for id in ids]


def translate_all(campaign, name="tara"):
    member = members.add(campaign, name)
    for _ in range(campaign.seats.filter(assignment=None).count()):
        id = (assignment := claim(member)).task.document.external_id
        translate(assignment, [f"Kamra {id}"], f"Yeh {id} hai.")


def translated_campaign(records=None, **changes):
    campaign = campaign_of_chats(records or chats(), **changes)
    translate_all(campaign)
    return campaign


def creating_lead(campaign, name="lead"):
    member = lead_of(campaign, name)
    admins.set_creator(member.person, True, by=None)
    return member


def rows_of(model):
    folder = TrainedModel.objects.get(pk=model["id"]).folder
    return json.loads((folder / trainings.PAIRS_FILE).read_text())


@pytest.fixture
def bases(tiny_text_models, tiny_model, tmp_path, monkeypatch):
    """The site's only base models are the folders `bart`, `roberta` and `t5`."""
    monkeypatch.setenv("PANCH_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(settings, "MODELS_FOLDER", tmp_path / "home" / "models")
    for name in ("TEXT_MODELS", "TEXT_BASES", "ENCODER_BASES"):
        monkeypatch.setattr(settings, name, [])
    folders = {"t5": tiny_text_models("t5"), "bart": tiny_text_models("bart")}
    for name, folder in (folders | {"roberta": tiny_model}).items():
        shutil.copytree(folder, settings.MODELS_FOLDER / name)
    return settings.MODELS_FOLDER
