"""What `panch agreement` finds in a votes file."""

from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

from annotation.stats.agreement import Agreement, agreement
from annotation.stats.annotators import Profile, profiles
from annotation.stats.ballots import Ballots, BallotsError, label_name, pooled
from annotation.stats.intervals import RESAMPLES, Estimate
from corpora.formats import labels
from panch.management.votes_files import Votes

MEASURES = ("observed", "fleiss_kappa", "alpha", "ac1", "ac2")


@dataclass(frozen=True)
class Report:
    level: str
    resampled: str  # sources, or items if the file names no sources
    overall: Agreement  # the only criterion, or all of them pooled
    items: int
    criteria: dict[str, Agreement]
    profiles: dict[str, Profile]
    warnings: list[str]
    signature: str

    def as_json(self) -> dict[str, Any]:
        return {
            **_agreement_json(self.overall),
            "items": self.items,
            "level": self.level,
            "criteria": {name: _agreement_json(own) for name, own in self.criteria.items()},
            "by_annotator": {name: _profile_json(own) for name, own in self.profiles.items()},
            "warnings": self.warnings,
            "signature": self.signature,
        }


def report(votes: Votes, *, level: str, seed: int) -> Report:
    questions = {name: question.ballots for name, question in votes.questions.items()}
    criteria = {name: agreement(ballots, seed=seed) for name, ballots in questions.items()}
    items = len(set(votes.judged_as.values()))
    warnings = _remarks(criteria)
    overall = next(iter(criteria.values()))
    if len(criteria) > 1:
        try:
            overall = agreement(_pooled(list(questions.values())), seed=seed)
        except BallotsError as error:
            warnings.append(f"The criteria are not pooled: {error}.")
            overall = _counts_only(list(questions.values()), items)
    if not any(own.paired_items for own in criteria.values()):
        warnings.append("No item has votes from two annotators, so agreement is undefined.")
    try:
        people = profiles(questions, seed=seed)
    except BallotsError as error:
        people = {}
        warnings.append(f"Annotators are not checked one by one: {error}.")
    sizes = dict.fromkeys(str(len(ballots.scale)) for ballots in questions.values())
    resampled = "sources" if votes.has_sources else "items"
    settings = {
        "level": level,
        "categories": ",".join(sizes),
        "resampled": resampled,
        "resamples": RESAMPLES,
        "seed": seed,
        "panch": version("panch"),
    }
    signature = "|".join(f"{name}:{value}" for name, value in settings.items())
    warnings += _concerns(people)
    return Report(level, resampled, overall, items, criteria, people, warnings, signature)


def _pooled(questions: list[Ballots]) -> Ballots:
    scales = [ballots.scale for ballots in questions]
    kinds = {(isinstance(scale[0], bool), isinstance(scale[0], str)) for scale in scales}
    if len(kinds) > 1:
        raise BallotsError("they have different kinds of label")
    if len(set(scales)) == 1:
        return pooled(questions, scales[0])
    return pooled(questions, labels.in_order(label for scale in scales for label in scale))


def _counts_only(questions: list[Ballots], items: int) -> Agreement:
    return Agreement(
        items=items,
        paired_items=len({one for b in questions for one in b.item_ids[b.items[b.panel > 1]]}),
        annotators=len({one for ballots in questions for one in ballots.annotator_ids}),
        votes=sum(map(len, questions)),
        sources=len({one for ballots in questions for one in ballots.source_ids}),
        label_shares={},
    )


def _remarks(criteria: dict[str, Agreement]) -> list[str]:
    """A sentence that holds for several criteria is said once."""
    said: dict[str, list[str]] = {}
    for name, own in criteria.items():
        for remark in own.remarks:
            said.setdefault(remark.sentence, []).append(name)
    if len(criteria) == 1:
        return list(said)
    return [f"{', '.join(names)}: {sentence}" for sentence, names in said.items()]


def _concerns(people: dict[str, Profile]) -> list[str]:
    return [
        f"Annotator {name}: {concern.text('annotator {}'.format)}"
        for name, profile in people.items()
        for concern in profile.concerns
        if concern.other is None or name < concern.other  # once for each pair
    ]


def _agreement_json(found: Agreement) -> dict[str, Any]:
    estimates: dict[str, Estimate] = {name: getattr(found, name) for name in MEASURES}
    return {
        "items": found.items,
        "annotators": found.annotators,
        "votes": found.votes,
        "sources": found.sources,
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {
            name: None if estimate.low is None else [estimate.low, estimate.high]
            for name, estimate in estimates.items()
        },
        "shares": {label_name(label): asdict(own) for label, own in found.label_shares.items()},
    }


def _profile_json(profile: Profile) -> dict[str, Any]:
    return {
        "votes": profile.votes,
        "agreement": asdict(profile.agreement),
        "top_label": asdict(profile.yes_rate),
        "kappa": profile.kappa,
        "concerns": [
            {"code": concern.code, "sentence": concern.text(), "other": concern.other}
            for concern in profile.concerns
        ],
    }
