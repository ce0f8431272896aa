"""Translation's flags of `panch campaign create` and `panch campaign set`."""

from argparse import BooleanOptionalAction
from collections.abc import Callable, Iterator
from typing import Any

from annotation.kinds.translation import imported, setup
from annotation.kinds.translation.machine_translation import endpoint
from annotation.models import Campaign
from corpora.codemix import taggers
from generation.endpoints import is_endpoint
from generation.ml.options import model_argument


def add_flags(add: Callable[..., None]) -> None:
    add("--language", metavar="TAG", help="mixed with English, such as es (default: hi-Latn)")
    add(
        "--imported",
        dest="counts_imported",
        action=BooleanOptionalAction,
        help="whether imported translations are in that language (default: judged from their text)",
    )
    add("--trial", dest="trial_size", type=int, metavar="N", help="chats in a trial (default: 10)")
    add("--review", dest="review_share", metavar="SHARE", help="reviewed after it (default: 0.2)")
    add("--twice", dest="twice_share", metavar="SHARE", help="translated twice (default: 0)")
    add("--tagger", choices=taggers.NAMES, help="default: paper")
    add("--ner", dest="uses_ner", action=BooleanOptionalAction, help="find entities with a model")
    add(
        "--completion",
        dest="completes_words",
        action=BooleanOptionalAction,
        help="complete words as translators type (default: on)",
    )
    add(
        "--draft-model",
        type=model_argument,
        metavar="MODEL",
        help="a folder, a Hugging Face name or endpoint:NAME, for people to edit (default: none)",
    )
    add("--draft-share", metavar="SHARE", help="of chats that get a machine draft (default: 1)")
    add("--no-drafts", dest="draft_model", action="store_const", const="", help="turn them off")


def apply(campaign: Campaign, given: dict[str, Any]) -> str:
    setup.change(campaign, **given)
    model = given.get("draft_model", "")
    return str(endpoint.estimate(campaign, model)) if is_endpoint(model) else ""


def next_steps(campaign: Campaign) -> Iterator[str]:
    yield f"Campaign {campaign.slug}: a worker (`panch serve`) is to prepare its tasks."
    if count := imported.uncounted(campaign).count():
        if imported.are_its_own(campaign):
            said = f"count as {campaign.language.label}; --no-imported leaves them out"
        else:
            said = f"are left out; if they are {campaign.language.label}, give --imported"
        yield f"The imported translations of {count:,} chat{'s' * (count > 1)} {said}."
