"""Sample campaigns. Their sentences are model-written and describe no real event."""

from pathlib import Path

from django.db import transaction

from annotation import campaigns, members
from annotation.models import Campaign, Member, Person
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from corpora.formats.sources import read_sources
from corpora.models import Corpus
from generation import runs
from generation.candidates import import_sources
from panch.demo import simulation

FOLDER = Path(__file__).parent
LIVE, SIMULATED = "demo", "demo-simulated"
LEAD = "demo-lead"
ANNOTATORS = [f"demo-annotator-{number}" for number in range(1, 6)]
# The seven lengths that the paper's annotators judged.
LENGTHS = range(7, 14)


@transaction.atomic
def set_up(model: str) -> list[Person]:
    """Create the campaigns if this is the first run. Returns the lead and the annotators."""
    if not Campaign.objects.filter(slug=SIMULATED, is_simulated=True).exists():
        if Corpus.objects.filter(slug__in=[LIVE, SIMULATED]).exists():
            raise Refusal(f"a corpus of yours is named {LIVE!r}; give the demo its own PANCH_HOME")
        live = _campaign(LIVE, "sentences.txt", is_simulated=False)
        for name in ANNOTATORS:
            members.add(live, name)
        simulation.fill(_campaign(SIMULATED, "generated.jsonl", is_simulated=True))
    # On a later run, this queues whatever failed, such as for want of a network.
    runs.start(Corpus.objects.get(slug=LIVE), model=model, lengths=LENGTHS, beam=None)
    return [Person.objects.get(username=name) for name in (LEAD, *ANNOTATORS)]


def _campaign(slug: str, file_name: str, *, is_simulated: bool) -> Campaign:
    records, _ = read_sources(InputFile(FOLDER / file_name))
    corpus = import_sources(slug, records, file_name=file_name).corpus
    campaign = campaigns.create(
        slug, kind="admissibility", corpus=corpus, is_simulated=is_simulated
    )
    members.add(campaign, LEAD, role=Member.Role.LEAD)
    return campaign
