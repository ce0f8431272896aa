import csv
import io
import json
import random
import re
from base64 import b64decode
from html import unescape
from xml.etree import ElementTree

import pandas as pd
import pytest

from annotation.accounts import members
from annotation.engine.sources import reveal
from annotation.kinds.admissibility import annotator_pairs, methods
from annotation.kinds.admissibility.questions import FIELDS
from annotation.kinds.admissibility.results import results
from annotation.kinds.admissibility.verdict_table import VerdictTable
from annotation.models import Answer, Assignment, Member
from annotation.questions.votes import by_task
from benchmarks.simulated_campaign import build
from tests.support.study import (
    answer,
    answer_everything,
    campaign_of,
    claim,
    pass_minutes,
    submit,
    team,
)

OUTCOMES = (*FIELDS, "admissible")
PAGE = "/campaigns/pilot/results/"


def answer_at_random(assignment, draw, revision=None):
    assignment = Assignment.objects.get(pk=assignment.pk)
    reveal(assignment)
    answers = [
        {"candidate": pk} | {field: draw.random() < 0.6 for field in FIELDS}
        for pk in assignment.shown_order
    ]
    return submit(assignment, {"answers": answers}, revision=revision)


def rule(task, author, **values):
    task.adjudications.update(is_latest=False)
    adjudication = task.adjudications.create(author=author)
    first = task.candidate_set.candidates.earliest("position")
    for question, value in values.items():
        adjudication.rulings.create(candidate=first, question=question, value=value)


def test_the_pages_verdicts_are_those_of_the_exports(database):
    draw = random.Random(0)
    campaign = campaign_of(6, overlap=2, texts=["One.", "Two.", "One.", "Three."])
    late, excluded, first, second = team(campaign, 4)
    held = claim(late)
    pass_minutes(11)
    for member, sets in ((first, 6), (second, 2), (excluded, 2)):
        for _ in range(sets):
            done = answer_at_random(claim(member), draw)
        answer_at_random(done, draw, revision=2)
    answer_at_random(held, draw)
    members.remove(excluded, keep_votes=False)
    answer_at_random(claim(second), draw)
    gold = campaign.tasks.latest("pk")
    gold.seats.all().delete()
    campaign.tasks.filter(pk=gold.pk).update(gold_use="check")

    expected = {
        verdict.candidate.pk: [*verdict.majorities.values(), verdict.passes]
        for _, judged in by_task(campaign)
        for verdict in judged
    }
    assert {value for row in expected.values() for value in row} == {True, False, None}
    assert len(expected) == 5 * 4
    table = pd.DataFrame.from_dict(expected, orient="index", columns=OUTCOMES).astype(float)
    pd.testing.assert_frame_equal(VerdictTable(campaign).majority, table, check_names=False)


def test_the_latest_rulings_stand_beside_the_majority_and_reach_repeated_texts(sqlite):
    campaign = campaign_of(2, overlap=1, texts=["One.", "Two.", "One."])
    answer_everything(members.add(campaign, "asha"))
    assert results(campaign).adjudicated is None
    task, lead = campaign.tasks.earliest("pk"), members.add(campaign, "lead", role="lead").person
    rule(task, lead, content=0)
    rule(task, lead, truthful=0, grammatical=1)
    found = results(campaign)
    assert (found.majority.admissible.yes, found.adjudicated.group.admissible.yes) == (6, 4)
    assert found.adjudicated.differing == dict(zip(OUTCOMES, (0, 2, 0, 2), strict=True))
    assert (found.adjudicated.tasks, found.ruled_sets) == ([task.pk], 1)


def test_intervals_are_over_sources_so_more_candidates_that_go_together_do_not_narrow_them(sqlite):
    def admissible(slug, texts):
        member = members.add(campaign_of(8, overlap=1, texts=texts, slug=slug), "asha")
        for number in range(8):
            answer(claim(member), content=number < 5)
        return results(member.campaign).majority.admissible.share

    few, many = admissible("few", ["A."]), admissible("many", list("ABCDEFGH"))
    assert few.low < few.value == 5 / 8 < few.high
    assert (many.low, many.high) == pytest.approx((few.low, few.high))


def test_a_filled_page_shows_every_part(sqlite, signed_in, monkeypatch):
    campaign = build("pilot", sources=25, annotators=7)
    members.remove(campaign.members.get(person__username="simulated-06"), keep_votes=False)
    campaign.overlap = 4
    campaign.save(update_fields=["overlap"])
    tallied, found = VerdictTable(campaign), results(campaign)
    given = {
        (question, item, ballots.annotator_ids[who]): label
        for question, ballots in tallied.ballots.items()
        for item, who, label in zip(ballots.items, ballots.annotators, ballots.labels, strict=True)
    }
    assert found.pairs.members == sorted({who for *_, who in given})
    for pair in found.pairs.pairs:
        first, second = (found.pairs.members[at] for at in (pair.first, pair.second))
        same = [
            label == given[question, item, second]
            for (question, item, who), label in given.items()
            if who == first and (question, item, second) in given
        ]
        assert pair.observed.value == pytest.approx(sum(same) / len(same))
    assert found.dawid_skene.settled["admissible"] > 0  # ties of two against two

    said = methods.paragraph(campaign, found)
    for fact in (
        *("simulated", "6 annotators judged 175 candidates of 25 sources", "majority of 4 votes"),
        *("5 sets in an entry quiz", "excluded 1 further annotator", "2,000 bootstrap", "seed 0"),
    ):
        assert fact in said

    lead = signed_in(campaign.members.get(role=Member.Role.LEAD))
    page = lead.get(PAGE).text
    assert said in unescape(page)
    assert "With adjudication" in page
    assert f"/sets/{found.dawid_skene.tasks[0]}/" in page
    monkeypatch.setattr(annotator_pairs, "MAX_PEOPLE", 3)
    page = lead.get(PAGE).text
    assert "Of 6 annotators, these 3 gave the most votes." in page
    assert "simulated-0" not in page
    assert "simulated-0" in lead.get(f"{PAGE}?pseudonyms=false").text
    *_, heat_map = (ElementTree.fromstring(b64decode(s)) for s in re.findall('base64,(.*?)"', page))
    assert sum(text.startswith("annotator-") and "%" in text for text in heat_map.itertext()) == 3


def test_the_pages_figures_are_those_of_the_commands_on_the_votes_export(
    sqlite, signed_in, panch, tmp_path
):
    campaign, path = build("pilot", sources=25, annotators=7), tmp_path / "votes.csv"
    members.remove(campaign.members.get(person__username="simulated-06"), keep_votes=False)
    campaign.overlap = 4
    campaign.save(update_fields=["overlap"])
    lead = signed_in(campaign.members.get(role=Member.Role.LEAD))
    path.write_bytes(lead.get("/campaigns/pilot/export/votes.csv?pseudonyms=on").getvalue())

    copies = map(unescape, re.findall('data-copy="(.*?)"', lead.get(PAGE).text, re.DOTALL))
    [table] = (text for text in copies if text.startswith("Statistic,"))
    shown = {name: cells for name, *cells in csv.reader(io.StringIO(table))}
    criteria = json.loads(panch("agreement", path, "--json").out)["criteria"]
    printed = [criteria[field] for field in FIELDS]
    expected = {"Yes rate": [end for one in printed for end in one["shares"]["yes"].values()]}
    names = ("Observed agreement", "Fleiss’ κ", "Krippendorff’s α", "Gwet’s AC1")
    for name, key in zip(names, ("observed", "fleiss_kappa", "alpha", "ac1"), strict=True):
        expected[name] = [end for one in printed for end in (one[key], *one["intervals"][key])]
    for name, numbers in expected.items():
        assert list(map(float, shown[name])) == pytest.approx(numbers, abs=1e-6), name

    tallied = VerdictTable(campaign)
    for method, own in (("majority", tallied.majority), ("dawid-skene", tallied.dawid_skene)):
        labels = pd.read_csv(io.StringIO(panch("aggregate", path, "--method", method).out))
        wide = labels.pivot(index="item", columns="criterion", values="label").astype(float)
        by_id = own[list(FIELDS)].sort_index()
        pd.testing.assert_frame_equal(wide[list(FIELDS)], by_id, check_names=False)


def test_the_page_warns_when_the_crowd_is_at_chance(sqlite, signed_in):
    campaign = build("pilot", sources=25, annotators=5)
    everything = list(Answer.objects.order_by("pk"))
    noes = set(random.Random(0).sample(everything, 600))
    for one in everything:
        one.values["content"] = one not in noes
    Answer.objects.bulk_update(everything, ["values"])
    page = signed_in(campaign.members.get(role=Member.Role.LEAD)).get(PAGE).text
    assert "<strong>Main idea.</strong> The annotators as a whole are at chance" in page


def test_the_page_holds_up_with_no_votes_and_with_one(sqlite, signed_in):
    campaign = campaign_of(2)
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    assert "No answers count yet" in lead.get(PAGE).text
    answer(claim(members.add(campaign, "asha")))
    page = lead.get(PAGE).text
    assert "4 of the 4 candidates are undecided" in page
    assert "There is no pair to compare yet" in page
