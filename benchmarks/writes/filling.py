"""Very large corpora and their votes, made in plain SQL since importing is not measured here."""

from django.db import connection, transaction

from annotation.accounts import members
from annotation.models import Campaign, Member
from benchmarks.simulated_campaign import LENGTHS, SOURCE
from corpora.models import Corpus
from generation.models import Metric

VOTERS, SYSTEMS = 4, 7  # so that each task keeps a seat for the annotator who is watched
SUMMARY = "The council will reopen the old river bridge next spring."
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {count})"
DOCUMENTS = f"""
    INSERT INTO corpora_document (corpus_id, external_id, source, summary, other_summaries)
    {NUMBERS} SELECT {{corpus}}, 'd' || i, '{SOURCE.format("X")}', '{{summary}}', '[]' FROM n"""
CANDIDATES = f"""
    INSERT INTO generation_candidateset (run_id, document_id, state, error)
    SELECT {{run}}, id, 'ready', '' FROM corpora_document WHERE corpus_id = {{corpus}};

    INSERT INTO generation_candidate (candidate_set_id, position, text)
    {NUMBERS} SELECT id, i, '{SUMMARY} ' || i FROM generation_candidateset CROSS JOIN n
    WHERE run_id = {{run}}"""
# Each voter takes the seat whose id has their remainder, on each of the first tasks.
VOTES = """
    INSERT INTO annotation_assignment (task_id, member_id, state, shown_order, revision_number,
                                       skip_reason, claimed_at, submitted_at)
    SELECT id, {member}, 'submitted', '[]', 1, '', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP
    FROM annotation_task WHERE campaign_id = {campaign} ORDER BY id LIMIT {tasks};

    UPDATE annotation_seat SET assignment_id = own.id, state = 'taken'
    FROM annotation_assignment AS own WHERE own.member_id = {member}
    AND own.task_id = annotation_seat.task_id AND annotation_seat.id % {overlap} = {number};

    INSERT INTO annotation_revision (assignment_id, number, created_at)
    SELECT id, 1, CURRENT_TIMESTAMP FROM annotation_assignment WHERE member_id = {member};

    INSERT INTO annotation_answer (revision_id, candidate_id, "values")
    SELECT revision.id, candidate.id, '{{"content": {vote}, "truthful": true, "grammatical": true}}'
    FROM annotation_assignment AS own
    JOIN annotation_revision AS revision ON assignment_id = own.id
    JOIN annotation_task AS task ON task.id = task_id
    JOIN generation_candidate AS candidate ON candidate.candidate_set_id = task.candidate_set_id
    WHERE member_id = {member}"""
OUTPUTS = f"""
    INSERT INTO generation_output (system_id, document_id, text)
    SELECT {{system}}, id, '{SUMMARY} {{system}}' FROM corpora_document
    WHERE corpus_id = {{corpus}}"""
SCORES = """
    INSERT INTO generation_score (metric_id, output_id, value)
    SELECT {metric}, id, 50 FROM generation_output
    WHERE system_id IN (SELECT id FROM generation_system WHERE corpus_id = {corpus})"""


def corpus_of(slug: str, sources: int, summary: str = "") -> Corpus:
    corpus = Corpus.objects.create(slug=slug)
    _run(DOCUMENTS, corpus=corpus.pk, count=sources, summary=summary)
    return corpus


def corpus_with_candidates(slug: str, sources: int) -> Corpus:
    corpus = corpus_of(slug, sources)
    run = corpus.runs.create(imported_from="simulated.jsonl")
    _run(CANDIDATES, corpus=corpus.pk, run=run.pk, count=len(LENGTHS))
    return corpus


def add_votes(campaign: Campaign, votes: int) -> list[Member]:
    voters = [members.add(campaign, f"voter-{number}") for number in range(VOTERS)]
    own = {"campaign": campaign.pk, "overlap": campaign.overlap}
    for number, voter in enumerate(voters):
        vote, tasks = "true" if number else "false", votes // VOTERS // len(LENGTHS)
        _run(VOTES, **own, member=voter.pk, number=number, tasks=tasks, vote=vote)
    return voters


def corpus_with_systems(slug: str, sources: int) -> Corpus:
    corpus = corpus_of(slug, sources, SUMMARY)
    for number in range(SYSTEMS):
        system = corpus.systems.create(name=f"system-{number}", direction="e2e", is_finished=True)
        _run(OUTPUTS, corpus=corpus.pk, system=system.pk)
    return corpus


def add_scores(corpus: Corpus) -> Metric:
    scoring = corpus.scorings.create(metric="rouge", settings={})
    metric = corpus.metrics.create(scoring=scoring, name="rouge1", signature="simulated")
    _run(SCORES, corpus=corpus.pk, metric=metric.pk)
    return metric


def _run(statements: str, **values: object) -> None:
    is_postgres = connection.vendor == "postgresql"
    for statement in statements.format(**values).split(";"):
        with transaction.atomic(), connection.cursor() as cursor:
            if is_postgres:  # checking each foreign key takes most of the time
                cursor.execute("SET LOCAL session_replication_role = replica")
            cursor.execute(statement)
            if is_postgres:  # as autovacuum soon would
                cursor.execute(f"ANALYZE {statement.split()[2 if 'INSERT' in statement else 1]}")
