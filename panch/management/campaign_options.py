"""The flags of `panch campaign` that belong to one kind."""

from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from annotation.kinds.rating import setup as lineups
from annotation.kinds.translation import setup
from annotation.models import Campaign
from corpora.codemix import taggers
from corpora.errors import Refusal
from panch.management import arguments, lookups


def add_to(parser: ArgumentParser) -> None:
    _add_translation_options(parser)
    _add_rating_options(parser)


def apply(campaign: Campaign, options: dict[str, Any]) -> None:
    _set_up_translation(campaign, options)
    _set_up_rating(campaign, options)


def _add_translation_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("translation campaigns").add_argument
    add("--trial", dest="trial_size", type=int, metavar="N", help="chats in a trial (default: 10)")
    add("--review", dest="review_share", metavar="SHARE", help="reviewed after it (default: 0.2)")
    add("--twice", dest="twice_share", metavar="SHARE", help="translated twice (default: 0)")
    add("--tagger", choices=taggers.NAMES, help="default: paper")
    add("--ner", dest="uses_ner", action=BooleanOptionalAction, help="find entities with a model")
    add(
        "--draft-model",
        type=arguments.model,
        metavar="MODEL",
        help="a folder or a Hugging Face name, whose translations people edit (default: none)",
    )
    add("--draft-share", metavar="SHARE", help="of chats that get a machine draft (default: 1)")
    add("--no-drafts", dest="draft_model", action="store_const", const="", help="turn them off")


def _set_up_translation(campaign: Campaign, options: dict[str, Any]) -> None:
    changes = {n: options[n] for n in setup.SetupForm.base_fields if options.get(n) is not None}
    if changes and campaign.kind != "translation":
        raise Refusal(
            "--trial, --review, --twice, --tagger, --ner and the options for machine drafts "
            "are for translation only"
        )
    if changes:
        setup.change(campaign, **changes)


def _add_rating_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rating campaigns").add_argument
    add("--systems", dest="chosen", nargs="*", metavar="NAME", help="default: all of the corpus's")
    size = arguments.whole_number(1, lineups.MAX_SAMPLE)
    add("--sample", dest="sample_size", type=size, metavar="N", help="chats to rate (default: 100)")
    add(
        "--seed",
        type=arguments.whole_number(0, lineups.MAX_SEED),
        help="of the sample (default: 0)",
    )
    add(
        "--show",
        dest="shown",
        choices=("english", "hinglish"),
        help="the chat's language (default: Hinglish if every system read that)",
    )


def _set_up_rating(campaign: Campaign, options: dict[str, Any]) -> None:
    changes = {
        name: options[name]
        for name in ("chosen", "sample_size", "seed", "shown")
        if options[name] is not None
    }
    if changes and campaign.kind != "rating":
        raise Refusal("--systems, --sample, --seed and --show are for rating only")
    if "chosen" in changes:
        changes["chosen"] = [lookups.system(campaign.corpus, name) for name in changes["chosen"]]
    if changes:
        lineups.change(campaign, **changes)
