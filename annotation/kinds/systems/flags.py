"""The flags of `panch campaign create` and `panch campaign set` that choose the sample."""

from collections.abc import Callable, Iterator
from typing import Any

from annotation.kinds.systems import setup
from annotation.models import Campaign
from corpora.errors import Refusal


def add_flags(add: Callable[..., None]) -> None:
    add("--systems", dest="chosen", nargs="*", metavar="NAME", help="default: all of the corpus's")
    add(
        "--sample",
        dest="sample_size",
        type=int,
        metavar="N",
        help="documents to rate (default: 100)",
    )
    add("--seed", type=int, help="of the sample (default: 0)")
    add(
        "--show",
        dest="shown",
        choices=("english", "hinglish"),
        help="a chat's language (default: Hinglish if every system read that)",
    )


def apply(campaign: Campaign, given: dict[str, Any]) -> None:
    if not 1 <= given.get("sample_size", 1) <= setup.MAX_SAMPLE:
        raise Refusal(f"--sample is a whole number from 1 to {setup.MAX_SAMPLE:,}")
    if not 0 <= given.get("seed", 0) <= setup.MAX_SEED:
        raise Refusal(f"--seed is a whole number from 0 to {setup.MAX_SEED:,}")
    if "chosen" in given:
        known = {system.name: system for system in campaign.corpus.systems.order_by("-pk")}
        for name in set(given["chosen"]) - known.keys():
            raise Refusal(f"there is no system {name!r}; known: {', '.join(known) or 'none'}")
        given["chosen"] = [known[name] for name in given["chosen"]]
    setup.change(campaign, **given)


def next_steps(campaign: Campaign) -> Iterator[str]:
    yield f"Campaign {campaign.slug}: {setup.obstacle(campaign) or setup.describe(campaign)}."
    if not campaign.corpus.systems.exists():
        yield f"Add some with: panch systems run --corpus {campaign.corpus.slug}"
        if campaign.corpus.runs.filter(model="").exists():
            yield "To rate a file's own candidates, import it again with --as-systems."
