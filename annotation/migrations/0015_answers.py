"""Copy judgments and ratings into `Answer`. The database does it, so no row is held in memory."""

from typing import Any

from django.db import migrations, models
from django.db.migrations.exceptions import IrreversibleError

# Each table's questions, and the SQL that writes one of its columns as JSON.
TABLES = {
    "judgment": (
        ("content", "truthful", "grammatical"),
        "CASE WHEN {} THEN 'true' ELSE 'false' END",
    ),
    "rating": (("coherence", "consistency", "fluency", "relevance"), "{}"),
}


def move(apps: Any, schema_editor: Any) -> None:
    json_type = models.JSONField().db_type(schema_editor.connection)
    for table, (fields, as_json) in TABLES.items():
        pairs = ", ".join(f"\"{field}\": ' || {as_json.format(field)} || '" for field in fields)
        schema_editor.execute(
            'INSERT INTO annotation_answer (revision_id, candidate_id, "values") '
            f"SELECT revision_id, candidate_id, CAST('{{{pairs}}}' AS {json_type}) "
            f"FROM annotation_{table} ORDER BY id"
        )


def refuse_to_lose_answers(apps: Any, schema_editor: Any) -> None:
    answers = apps.get_model("annotation", "Answer").objects.using(schema_editor.connection.alias)
    if answers.exists():
        raise IrreversibleError("answers cannot be moved back; restore a backup instead")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0014_campaign_questions")]

    operations = [
        migrations.CreateModel(
            "Answer",
            [
                (
                    "id",
                    models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        "annotation.revision", models.PROTECT, "answers", db_index=False
                    ),
                ),
                ("candidate", models.ForeignKey("generation.candidate", models.PROTECT, "answers")),
                ("values", models.JSONField()),
            ],
        ),
        migrations.AddConstraint(
            "answer",
            models.UniqueConstraint(fields=("revision", "candidate"), name="one_answer_each"),
        ),
        migrations.RunPython(move, refuse_to_lose_answers),
    ]
