"""Campaigns whose people and judge answer by a rule. All the answers are simulated."""

from annotation.accounts import members
from annotation.engine.sources import reveal
from annotation.kinds.systems import setup
from annotation.models import Assignment, ModelAnswer
from annotation.questions.types import Scale
from annotation.setup import campaigns
from generation.models import Budget, EndpointUse
from tests.support import preference, rating
from tests.support.study import claim, submit

QUALITY = Scale("quality", "Quality", "How good is it?")
MERITS = {"good": 4, "fair": 3, "poor": 1}


def usual(number, system):
    return {"quality": MERITS[system] + number % 2}


def rated(articles=10, *, questions=(QUALITY,), texts=preference.TEXTS, overlap=3):
    corpus = preference.corpus_of(articles, texts)
    options = {"corpus": corpus, "overlap": overlap, "questions": questions}
    campaign = campaigns.create("pilot", kind="rating", **options)
    setup.change(campaign)
    campaign.refresh_from_db()
    return campaign


def _number(task):
    return int(task.document.external_id.removeprefix("n"))


def people_answer(campaign, rule=usual, names=("asha", "ravi", "mina")):
    """`rule` takes a document's number and a system's name, which is None without systems."""
    team = [members.add(campaign, name) for name in names]
    for member in team:
        while isinstance(assignment := claim(member), Assignment):
            systems, number = rating.system_names(assignment.shown_order), _number(assignment.task)
            if campaign.kind == "admissibility":
                reveal(assignment)
            answers = [{"candidate": pk, **rule(number, name)} for pk, name in systems.items()]
            submit(Assignment.objects.get(pk=assignment.pk), {"answers": answers})
    return team


def judge_of(campaign, rule=usual):
    """For a pair, `rule` takes the two names as shown, and gives the winner's or None."""
    use = EndpointUse.objects.create(
        budget=Budget.objects.create(), purpose="judge", model="/models/small", prompt=""
    )
    versions = {
        name: getattr(campaign, name) for name in ("guideline_version", "questions_version")
    }
    judge, systems = (
        campaign.judges.create(name="small", use=use, **versions),
        campaign.system_names(),
    )
    answers = []
    for task in campaign.study_tasks.select_related("document"):
        for candidate in task.distinct_candidates:
            if task.pair:
                a, b = (systems[one.pk] for one in task.candidates)
                sides = {a: "a", b: "b", None: "tie"}
                given = [{"overall": sides[rule(*shown)]} for shown in ((a, b), (b, a))]
            else:
                given = [rule(_number(task), systems.get(candidate.pk))]
            answers += [
                ModelAnswer(judge=judge, task=task, candidate=candidate, is_swapped=at, values=own)
                for at, own in enumerate(given)
                if own
            ]
    ModelAnswer.objects.bulk_create(answers)
    return judge
