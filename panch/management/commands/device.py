from typing import Any

from corpora.errors import Refusal
from generation.ml.options import GUARDED, PAPER, PAPER_LENGTHS, STARTER
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = (
        "Check this host's GPU or CPU against known outputs, and print its speed.\n"
        "It runs the starter as a worker here would, and exits 1 if the outputs differ."
    )
    example = "panch device"

    def handle(self, **options: Any) -> None:
        from generation.ml.generator import device_check, model  # slow, so not for --help

        generator = model.Generator(STARTER)
        self.stdout.write(f"Device: {generator.device}, {device_check.describe(generator.device)}")
        passed = True
        for check in device_check.checks(generator):
            self.stdout.write(
                f"{check.name}: {'passed' if check.passed else 'FAILED'}, with {check.matched} "
                f"of {check.total} known outputs ({check.needed} needed)"
            )
            passed &= check.passed
        if not passed:
            raise Refusal("this device does not give the known outputs, so run no worker on it")
        self.stdout.write(f"Speed with beam {generator.default_beam} and lengths {PAPER_LENGTHS}:")
        for label, search, fast in (
            ("guarded, fast", GUARDED, True),
            ("paper, exact", PAPER, False),
        ):
            speed = device_check.speed(generator, search, fast=fast)
            self.stdout.write(f"  Search {label}: {speed:.2f} sources a second")
