"""What `panch agreement` finds in a votes file."""

from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from typing import Any, Self

from annotation.stats.agreement import Agreement, agreement
from annotation.stats.annotators import Profile, profiles
from annotation.stats.ballots import Ballots, BallotsError, label_name, pooled
from annotation.stats.intervals import RESAMPLES, UNDEFINED, Estimate
from corpora.formats import labels
from panch.management.votes_files import Question, Votes

MEASURES = ("observed", "fleiss_kappa", "alpha", "ac1", "ac2")


@dataclass(frozen=True)
class Measured:
    level: str
    found: Agreement
    if_ordered: Agreement | None = None  # where the labels may be categories or ratings

    @classmethod
    def of(cls, ballots: Ballots, if_ordered: Ballots | None, seed: int) -> Self:
        found = agreement(ballots, seed=seed)
        if if_ordered is None:
            return cls(ballots.level, found)
        ordered = agreement(if_ordered, seed=seed)
        # Good raters seldom give the very same number, so it takes both levels to show chance.
        said = [one for one in found.remarks if one.code != "chance" or ordered.is_at_chance]
        return cls(ballots.level, replace(found, ac2=ordered.ac2, remarks=tuple(said)), ordered)

    @property
    def ordinal_alpha(self) -> Estimate:
        if self.if_ordered:
            return self.if_ordered.alpha
        return self.found.alpha if self.level == "ordinal" else UNDEFINED


@dataclass(frozen=True)
class Report:
    resampled: str  # sources, or items if the file names no sources
    overall: Measured  # the only criterion, or all of them pooled
    items: int
    criteria: dict[str, Measured]
    profiles: dict[str, Profile]
    warnings: list[str]
    signature: str

    def as_json(self) -> dict[str, Any]:
        return {
            **_agreement_json(self.overall),
            "items": self.items,
            "criteria": {name: _agreement_json(own) for name, own in self.criteria.items()},
            "by_annotator": {name: _profile_json(own) for name, own in self.profiles.items()},
            "warnings": self.warnings,
            "signature": self.signature,
        }


def report(votes: Votes, *, seed: int) -> Report:
    questions = {name: question.ballots for name, question in votes.questions.items()}
    criteria = {n: Measured.of(q.ballots, q.if_ordered, seed) for n, q in votes.questions.items()}
    items = len(set(votes.judged_as.values()))
    warnings = _remarks({name: own.found for name, own in criteria.items()})
    levels = list(dict.fromkeys(own.level for own in criteria.values()))
    overall = next(iter(criteria.values()))
    if len(criteria) > 1:
        level = levels[0] if len(levels) == 1 else "nominal"
        try:
            overall = _all_pooled(list(votes.questions.values()), level, seed)
        except BallotsError as error:
            warnings.append(f"The criteria are not pooled: {error}.")
            overall = Measured(level, _counts_only(list(questions.values()), items))
    if not any(own.found.paired_items for own in criteria.values()):
        warnings.append("No item has votes from two annotators, so agreement is undefined.")
    try:
        people = _profiles(votes, seed)
    except BallotsError as error:
        people = {}
        warnings.append(f"Annotators are not checked one by one: {error}.")
    sizes = dict.fromkeys(str(len(ballots.scale)) for ballots in questions.values())
    resampled = "sources" if votes.has_sources else "items"
    settings = {
        "level": ",".join(levels),
        "categories": ",".join(sizes),
        "resampled": resampled,
        "resamples": RESAMPLES,
        "seed": seed,
        "panch": version("panch"),
    }
    signature = "|".join(f"{name}:{value}" for name, value in settings.items())
    warnings += _concerns(people)
    return Report(resampled, overall, items, criteria, people, warnings, signature)


def _profiles(votes: Votes, seed: int) -> dict[str, Profile]:
    """Where a level is unclear, someone is at chance only if they are at both."""
    people = profiles({name: own.ballots for name, own in votes.questions.items()}, seed=seed)
    if not any(own.if_ordered for own in votes.questions.values()):
        return people
    ordered = {name: own.if_ordered or own.ballots for name, own in votes.questions.items()}
    at_chance = {
        name
        for name, profile in profiles(ordered, seed=seed).items()
        if any(concern.code == "chance" for concern in profile.concerns)
    }
    for name in people.keys() - at_chance:
        others = [concern for concern in people[name].concerns if concern.code != "chance"]
        people[name] = replace(people[name], concerns=others)
    return people


def _all_pooled(questions: list[Question], level: str, seed: int) -> Measured:
    ballots = replace(_pooled([own.ballots for own in questions]), level=level)
    ordered = [own.if_ordered or own.ballots for own in questions]
    is_unclear = level == "nominal" and all(own.is_ordered for own in ordered)
    return Measured.of(ballots, _pooled(ordered) if is_unclear else None, seed)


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


def _agreement_json(measured: Measured) -> dict[str, Any]:
    found = measured.found
    estimates: dict[str, Estimate] = {name: getattr(found, name) for name in MEASURES}
    estimates["ordinal_alpha"] = measured.ordinal_alpha
    return {
        "level": measured.level,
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
