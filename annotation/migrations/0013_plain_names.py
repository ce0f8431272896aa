from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0012_note_lost_seats_and_old_consents"),
        ("generation", "0012_system_first_name"),
    ]

    operations = [
        migrations.RemoveConstraint("start", "drafted_starts_have_a_draft"),
        migrations.RenameModel("Brief", "TranslationSource"),
        migrations.RenameModel("GoldDraft", "GoldProposal"),
        migrations.RenameModel("Lineup", "RatingSetup"),
        migrations.RenameModel("MachineDraft", "MachineTranslation"),
        migrations.RenameModel("Start", "InitialText"),
        migrations.RenameField("initialtext", "machine_draft", "machine_translation"),
        migrations.AddConstraint(
            "initialtext",
            models.CheckConstraint(
                condition=models.Q(group="drafted", machine_translation__isnull=False)
                | (~models.Q(group="drafted") & models.Q(machine_translation__isnull=True)),
                name="drafted_starts_have_a_draft",
            ),
        ),
        migrations.AlterField(
            "translationsource",
            "task",
            models.OneToOneField(
                "annotation.task", models.PROTECT, related_name="translation_source"
            ),
        ),
        migrations.AlterField(
            "goldproposal",
            "task",
            models.OneToOneField("annotation.task", models.PROTECT, related_name="gold_proposal"),
        ),
        migrations.AlterField(
            "ratingsetup",
            "campaign",
            models.OneToOneField(
                "annotation.campaign", models.PROTECT, related_name="rating_setup"
            ),
        ),
        migrations.AlterField(
            "ratingsetup",
            "systems",
            models.ManyToManyField("generation.system", related_name="rating_setups"),
        ),
        migrations.AlterField(
            "machinetranslation",
            "task",
            models.ForeignKey(
                "annotation.task",
                models.PROTECT,
                related_name="machine_translations",
                db_index=False,
            ),
        ),
        migrations.AlterField(
            "initialtext",
            "assignment",
            models.OneToOneField(
                "annotation.assignment", models.PROTECT, related_name="initial_text"
            ),
        ),
        migrations.AlterField(
            "initialtext",
            "machine_translation",
            models.ForeignKey(
                "annotation.machinetranslation",
                models.PROTECT,
                null=True,
                related_name="initial_texts",
            ),
        ),
    ]
