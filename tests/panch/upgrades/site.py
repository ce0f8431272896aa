"""A site with a campaign of each kind, and all that it exports. The answers are simulated."""

from dataclasses import asdict

from annotation import credentials, engine, guidelines, kinds, members
from annotation.kinds.admissibility.kind import reveal
from annotation.models import Campaign
from annotation.tables import Folder, Options
from tests.support import people, releases, study

LEAD = "lead"


def fill():
    lead = people.account(LEAD)
    for kind, make in releases.CAMPAIGNS.items():
        campaign = make(6)
        members.add(campaign, LEAD, role="lead")
        guidelines.revise(campaign, "Read it all.", by=lead, based_on=campaign.guideline_version)
        type(campaign.corpus).objects.filter(pk=campaign.corpus_id).update(slug=kind)
        Campaign.objects.filter(pk=campaign.pk).update(slug=kind, is_simulated=True)
        releases.made(Campaign.objects.get(slug=kind))
    credentials.new_api_token(lead)
    # So that an excluded person and a task in someone's hands are kept too.
    excluded, *_, midway = study.team(Campaign.objects.get(slug="admissibility"), 4)
    members.remove(excluded, keep_votes=False, reason="Too quick.")
    reveal(engine.claim(midway))


def exports():
    """By file name, every table in each of its text formats."""
    texts, chosen = {}, asdict(Options())
    for campaign in Campaign.objects.order_by("pk"):
        for name, table in kinds.of(campaign).tables.items():
            place = f"{campaign.slug}/{name}"
            if isinstance(table, Folder):
                files = table.files(campaign, **chosen)
                texts |= {f"{place}/{path}": text for path, text in files.items()}
                continue
            for format in set(table.formats) - {"xlsx", "parquet"}:
                texts[f"{place}.{format}"] = "".join(table.lines(campaign, format, **chosen))
    return texts
