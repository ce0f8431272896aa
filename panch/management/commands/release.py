import shutil
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotation.models import Release
from annotation.releases import making
from annotation.releases.choices import LICENSES, ReleaseForm
from corpora.errors import Refusal
from generation.queue import jobs
from panch.management import lookups
from panch.management.base import DatabaseCommand
from panch.replacing import folders_for, replacing, staged

CHOICES = ("title", "ids_only", "license", "description", "split", "seed")


class Command(DatabaseCommand):
    help = (
        "Freeze a campaign's data set, with its statistics and a data set card.\n"
        "Given the name of a release that exists, it writes that one out again."
    )
    example = "panch release pilot --name v1.0 --license cc-by-4.0 --out pilot-v1.0"

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("slug", metavar="SLUG")
        add("--name", required=True, help="public: such as v1.0")
        add("--out", type=Path, help="a new folder, or a .zip file (default: TITLE-NAME.zip)")
        add("--title", help="public: for the card and the zip (default: the campaign's kind)")
        add("--ids-only", action="store_true", default=None, help="leave the sources' texts out")
        add("--license", choices=LICENSES)
        add("--description", metavar="MARKDOWN", help="public: the sources, whom to credit")
        add("--split", metavar="TRAIN/VAL/TEST", help="shares (default: GupShup's 5831/500/500)")
        add("--seed", help="of the split (default: 0)")

    def handle(self, *, slug: str, name: str, out: Path | None, **options: Any) -> None:
        campaign = lookups.campaign(slug)
        chosen = {one: options[one] for one in CHOICES if options[one] is not None}
        form = ReleaseForm({"name": name, **chosen})
        for field, errors in form.errors.items():
            raise Refusal(f"--{field}: {errors[0]!s}")
        name = form.cleaned_data["name"]
        release = making.of(campaign).exclude(made_at=None).filter(name=name).first()
        named = release or Release(campaign=campaign, name=name, choices=asdict(form.choices()))
        out = out or Path(f"{named.folder_name}.zip")
        if out.exists() and not (out.is_dir() and not any(out.iterdir())):
            raise Refusal(f"{out} exists already; give another --out")
        if release:
            asked = asdict(form.choices())
            asked["split"] = list(asked.pop("shares"))
            made = release.choices | {"split": release.choices["shares"]}
            if other := [f"--{one.replace('_', '-')}" for one in chosen if asked[one] != made[one]]:
                raise Refusal(
                    f"{name} was made with another {other[0]}, and it never changes; "
                    "give a new --name, or leave that option out to get it as it is"
                )
            self.tell(f"{name} is as it was made on {release.made_at:%Y-%m-%d at %H:%M} UTC.")
        with folders_for(out):
            release = release or self.make(making.ask(campaign, name, form.choices(), send=False))
            _save(release, out)
        for note in release.notes:
            self.tell(note)
        self.stdout.write(str(out))

    def make(self, asked: Release) -> Release:
        self.tell(f"Making {asked.name}. People can go on working.")
        jobs.run(asked.job_id, making.work, worker=jobs.OWN_PROCESS)
        release = Release.objects.get(pk=asked.pk)
        if not release.made_at:
            cause = release.failure or release.job.error or "a worker is making it; ask again later"
            raise Refusal(f"{release.name} is not made: {cause}")
        return release


def _save(release: Release, out: Path) -> None:
    if out.suffix.lower() == ".zip":
        with replacing(out) as file:
            file.writelines(making.chunks(release))
        return
    with staged(out) as new:
        with (zipped := new.with_name("release.zip")).open("wb") as file:
            file.writelines(making.chunks(release))
        shutil.unpack_archive(zipped, new.parent)
        [folder] = (one for one in new.parent.iterdir() if one.is_dir())
        folder.rename(new)
