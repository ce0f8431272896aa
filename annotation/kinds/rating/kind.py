import random
from collections.abc import Mapping, Sequence

from django.utils.text import capfirst

from annotation.exports.tables import Table
from annotation.imports.running import Importer
from annotation.kinds.base import Step
from annotation.kinds.questionnaire.kind import QuestionnaireKind
from annotation.kinds.rating import exports, imports, questions, setup
from annotation.models import Campaign, RatingSetup, Upload
from annotation.questions.types import Choice, Comment, Question, Scale, Several, Spans, YesNo
from corpora.materials import Material
from generation.models import Candidate, Output
from generation.signals import systems_changed
from generation.systems import writing


class RatingKind(QuestionnaireKind):
    description = "people rate systems’ summaries of each text"
    materials = tuple(Material)
    uses_generator = False
    default_lease_minutes = 20
    uploads = (Upload.Holds.SUMMARIES, Upload.Holds.SCORES)
    default_questions = questions.QUESTIONS
    question_types = (YesNo, Scale, Choice, Several, Spans, Comment)
    compares_systems = True
    sets_title = "Rated {plural}"

    def questions_for(self, material: Material) -> tuple[Question, ...]:
        is_gupshups = self.default_questions == questions.QUESTIONS  # a subclass may have its own
        return questions.about(material) if is_gupshups else self.default_questions

    def own_tables(self, campaign: Campaign) -> dict[str, Table]:
        return {"summaries": exports.SUMMARIES, "scores": exports.SCORES}

    def candidate_details(self, candidate: Candidate) -> dict[str, object]:
        """For a multi-view system, each line of the source with its topic and its stage."""
        if not ((output := candidate.output) and output.views):
            return {}
        [source] = writing.sources(output.system, [output.document])
        lines = zip(source.split("\n"), output.views["topic"], output.views["stage"], strict=True)
        return {"views": list(lines)}

    def connect_signals(self) -> None:
        systems_changed.connect(setup.follow)

    def set_up(self, campaign: Campaign) -> None:
        RatingSetup.objects.create(campaign=campaign)

    def add_tasks(self, campaign: Campaign) -> None:
        setup.refresh(campaign)

    def draw(
        self, rating_setup: RatingSetup, outputs: Mapping[int, Sequence[Output]]
    ) -> list[setup.Drawn]:
        """The tasks for these documents' summaries."""
        # Shuffled, or the candidates' ids would tell annotators which system wrote each.
        return [
            setup.Drawn(document, [(one, one.text) for one in random.sample(own, len(own))])
            for document, own in outputs.items()
        ]

    def describe_tasks(self, campaign: Campaign) -> str:
        count = campaign.study_tasks.count()
        return f"{campaign.material.counted(count)} {'is' if count == 1 else 'are'} up for rating"

    def is_preparing(self, campaign: Campaign) -> bool:
        return not campaign.tasks.exists()

    def readiness(self, campaign: Campaign) -> Step:
        obstacle = setup.obstacle(campaign)
        state = capfirst(obstacle or setup.describe(campaign))
        return Step("Systems", "systems", f"{state}.", not obstacle)

    def importer(self, campaign: Campaign, upload: Upload) -> Importer:
        return imports.of_upload(campaign, upload)


KIND = RatingKind()
