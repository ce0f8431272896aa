import random
from collections.abc import Mapping, Sequence

from annotation.kinds.rating import questions
from annotation.kinds.systems import setup
from annotation.kinds.systems.kind import SystemsKind
from annotation.models import Campaign, RatingSetup
from annotation.questions.types import Choice, Comment, Question, Scale, Several, Spans, YesNo
from corpora.materials import Material
from generation.models import Candidate, Output
from generation.systems import writing


class RatingKind(SystemsKind):
    description = "people rate systems’ summaries of each text"
    default_lease_minutes = 20
    default_questions = questions.QUESTIONS
    question_types = (YesNo, Scale, Choice, Several, Spans, Comment)
    sets_title = "Rated {plural}"

    def questions_for(self, material: Material) -> tuple[Question, ...]:
        is_gupshups = self.default_questions == questions.QUESTIONS  # a subclass may have its own
        return questions.about(material) if is_gupshups else self.default_questions

    def candidate_details(self, candidate: Candidate) -> dict[str, object]:
        """For a multi-view system, each line of the source with its topic and its stage."""
        if not ((output := candidate.output) and output.views):
            return {}
        [source] = writing.sources(output.system.direction, [output.document])
        lines = zip(source.split("\n"), output.views["topic"], output.views["stage"], strict=True)
        return {"views": list(lines)}

    def draw(
        self, rating_setup: RatingSetup, outputs: Mapping[int, Sequence[Output]]
    ) -> list[setup.Drawn]:
        # Shuffled, or the candidates' ids would tell annotators which system wrote each.
        return [
            setup.Drawn(document, [(one, one.text) for one in random.sample(own, len(own))])
            for document, own in outputs.items()
        ]

    def describe_tasks(self, campaign: Campaign) -> str:
        count = campaign.study_tasks.count()
        return f"{campaign.material.counted(count)} {'is' if count == 1 else 'are'} up for rating"


KIND = RatingKind()
