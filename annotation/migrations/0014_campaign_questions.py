"""Give each campaign the questions that its kind asked when they were fixed in the code."""

from typing import Any

from django.db import migrations, models

YES_NO = {"type": "yes-no", "tolerance": 0}
ENDS = [[1, "poor"], [5, "perfect"]]
SCALE = {"type": "scale", "tolerance": 1, "lowest": 1, "highest": 5, "names": ENDS}
QUESTIONS = {
    "admissibility": [
        (YES_NO, "content", "Main idea", "Does it contain the main idea?"),
        (YES_NO, "truthful", "True to original", "Is it true to the original?"),
        (YES_NO, "grammatical", "Grammatical", "Is it grammatical?"),
    ],
    "rating": [
        (SCALE, "coherence", "Coherence", "Do its sentences hang together, in a sensible order?"),
        (SCALE, "consistency", "Consistency", "Does the chat support every fact in it?"),
        (SCALE, "fluency", "Fluency", "Is each sentence grammatical and natural?"),
        (SCALE, "relevance", "Relevance", "Does it keep what matters, and nothing else?"),
    ],
}


def fill_in(apps: Any, schema_editor: Any) -> None:
    campaigns = apps.get_model("annotation", "Campaign").objects
    for kind, questions in QUESTIONS.items():
        stored = [
            {**settings, "field": field, "label": label, "wording": wording}
            for settings, field, label, wording in questions
        ]
        campaigns.using(schema_editor.connection.alias).filter(kind=kind).update(
            stored_questions=stored
        )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0013_plain_names")]

    operations = [
        migrations.AddField("campaign", "stored_questions", models.JSONField(default=list)),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
