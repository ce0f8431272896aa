from annotation.questions.types import YesNo

QUESTIONS = (
    YesNo("content", "Main idea", "Does it contain the main idea?"),
    YesNo("truthful", "True to original", "Is it true to the original?"),
    YesNo("grammatical", "Grammatical", "Is it grammatical?"),
)
FIELDS = tuple(question.field for question in QUESTIONS)
