"""Leads who set campaigns up through the pages. All the text is model-written."""

from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client, override_settings

from annotation.imports import running, votes
from annotation.models import Campaign, Person

SENTENCES = "id,source\n1,The zoo reopened on Friday.\n2,The bridge closed for repairs.\n"
WITH_CANDIDATES = "id,source,candidate_1,candidate_2\n1,The zoo reopened.,Zoo opens.,Zoo shuts.\n"
CHATS = 'id,dialogue,summary\n1,"Host: Coming at 5?\nGuest: Yes",The guest is coming.\n'
CHOICES = {"title": "Pilot", "kind": "admissibility", "generator": "own", "overlap": 3}
GENERATED = {"generator": "starter", "lengths": "7-9"}
TRANSLATED = {"kind": "translation", "overlap": 1}


def offering(folder: Path, **models):
    """A context in which the site offers these model folders, each under its keyword."""
    for name, model in models.items():
        (folder / name).symlink_to(model)
    return override_settings(MODELS_FOLDER=folder)


def creator(name="lead"):
    client = Client()
    client.force_login(Person.objects.get_or_create(username=name, may_create_campaigns=True)[0])
    return client


def send(client, data, name="news.csv", to="/new-campaign/"):
    data = data.encode() if isinstance(data, str) else data
    return client.post(to, {"file": SimpleUploadedFile(name, data)})


def draft(client, data=WITH_CANDIDATES, **choices):
    reply = client.post(send(client, data).url, CHOICES | choices)
    assert reply.status_code == 302, reply.context["form"].errors
    return Campaign.objects.get(slug=reply.url.split("/")[2])


def import_votes(campaign, file, **options):
    return running.run(votes.into_campaign(campaign), file, **options)


def confirmed(client, sent):
    """The page that follows on saying yes to an upload."""
    return client.post(sent.url, {"confirm": ""}, follow=True)
