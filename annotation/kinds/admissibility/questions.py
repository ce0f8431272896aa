from annotation.models import Judgment
from annotation.questions.types import Question
from annotation.questions.votes import Questionnaire

QUESTIONS = (
    Question("content", "Main idea", "Does it contain the main idea?"),
    Question("truthful", "True to original", "Is it true to the original?"),
    Question("grammatical", "Grammatical", "Is it grammatical?"),
)
FIELDS = tuple(question.field for question in QUESTIONS)
QUESTIONNAIRE = Questionnaire(QUESTIONS, Judgment)
