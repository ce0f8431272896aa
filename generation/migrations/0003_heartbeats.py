import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("generation", "0002_translation"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="changed_at",
            field=models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("worker", "Worker"), ("sweeper", "Sweeper")], max_length=10
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                ("host", models.CharField(max_length=255)),
                ("queues", models.JSONField(default=list)),
                ("device", models.CharField(blank=True, max_length=100)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("role", "name"), name="one_heartbeat_each")
                ],
            },
        ),
    ]
