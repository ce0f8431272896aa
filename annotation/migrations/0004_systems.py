import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_systems"),
        ("generation", "0003_systems"),
    ]

    operations = [
        migrations.AddField(
            model_name="lineup",
            name="chosen",
            field=models.ManyToManyField(related_name="+", to="generation.system"),
        ),
        migrations.AddField(
            model_name="lineup",
            name="systems",
            field=models.ManyToManyField(related_name="lineups", to="generation.system"),
        ),
        migrations.AddField(
            model_name="machinedraft",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="machine_drafts",
                to="annotation.task",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="candidate",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ratings",
                to="generation.candidate",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="revision",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ratings",
                to="annotation.revision",
            ),
        ),
        migrations.AddField(
            model_name="start",
            name="assignment",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="start",
                to="annotation.assignment",
            ),
        ),
        migrations.AddField(
            model_name="start",
            name="machine_draft",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="starts",
                to="annotation.machinedraft",
            ),
        ),
        migrations.AddConstraint(
            model_name="machinedraft",
            constraint=models.UniqueConstraint(
                fields=("task", "model", "revision"), name="one_machine_draft_per_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("revision", "candidate"), name="one_rating_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("coherence__range", (1, 5)),
                    ("consistency__range", (1, 5)),
                    ("fluency__range", (1, 5)),
                    ("relevance__range", (1, 5)),
                ),
                name="ratings_are_on_the_scale",
            ),
        ),
        migrations.AddConstraint(
            model_name="start",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("group", "drafted"), ("machine_draft__isnull", False)),
                    models.Q(
                        models.Q(("group", "drafted"), _negated=True),
                        ("machine_draft__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="drafted_starts_have_a_draft",
            ),
        ),
    ]
