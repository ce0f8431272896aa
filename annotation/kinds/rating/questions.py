from annotation.models import Rating
from annotation.questions.types import Question
from annotation.questions.votes import Questionnaire

ONE_TO_FIVE = tuple((value, str(value)) for value in range(1, 6))
DEFINITIONS = {
    "coherence": "Do its sentences hang together, in a sensible order?",
    "consistency": "Does the chat support every fact in it?",
    "fluency": "Is each sentence grammatical and natural?",
    "relevance": "Does it keep what matters, and nothing else?",
}
# Careful people often differ by one point, so that is neither a mistake nor a dispute.
QUESTIONS = tuple(
    Question(field, field.capitalize(), wording, ONE_TO_FIVE, tolerance=1)
    for field, wording in DEFINITIONS.items()
)
FIELDS = list(DEFINITIONS)
QUESTIONNAIRE = Questionnaire(QUESTIONS, Rating)
