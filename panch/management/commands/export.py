import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Mapping
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

from django.utils.text import get_text_list

from annotation import kinds
from annotation.exports.tables import MEDIA_TYPES, Folder, zipped
from annotation.models import Campaign
from annotation.stats import splits
from corpora.errors import Refusal
from corpora.formats.writing import MAX_SHEET_ROWS
from corpora.models import Corpus
from panch.management import lookups
from panch.management.arguments import whole_number
from panch.management.base import DatabaseCommand
from panch.replacing import folders_for, replacing

OPTIONS = ("pseudonyms", "include_unreviewed", "seed", "shares")


def shares(text: str) -> splits.Shares:
    try:
        return splits.parse_shares(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from error


class Command(DatabaseCommand):
    help = "Write a campaign's votes, verdicts, translations, language tags or training files."
    example = (
        "panch export pilot --table verdicts --format csv --out verdicts.csv\n"
        "  panch export hinglish --table aligned --split 80/10/10 --out data"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        names = {
            kind.name: ", ".join(kind.tables(Campaign(corpus=Corpus()))) for kind in kinds.every()
        }
        tables = "; ".join(f"for {kind}: {own}" for kind, own in names.items())
        parser.add_argument("--table", required=True, help=tables)
        parser.add_argument(
            "--format",
            choices=list(MEDIA_TYPES),
            help="default: by --out's ending, or else csv (conll for tags, a folder for aligned)",
        )
        parser.add_argument("--out", type=Path, metavar="PATH", help="default: standard output")
        parser.add_argument(
            "--pseudonyms",
            action=BooleanOptionalAction,
            default=True,
            help="pseudonyms are the default; --no-pseudonyms gives people's names",
        )
        translations = parser.add_argument_group("translation campaigns")
        translations.add_argument(
            "--include-unreviewed", action="store_true", help="add work that waits for review"
        )
        translations.add_argument(
            "--seed", type=whole_number(0, 2**63), default=0, help="of the split (default: 0)"
        )
        translations.add_argument(
            "--split",
            dest="shares",
            type=shares,
            default=splits.DEFAULT_SHARES,
            metavar="TRAIN/VAL/TEST",
            help="shares of the documents (default: GupShup's 5831/500/500)",
        )

    def handle(self, *, slug: str, table: str, out: Path | None, **options: Any) -> None:
        campaign = lookups.campaign(slug)
        kind = kinds.of(campaign)
        tables = kind.tables(campaign)
        if table not in tables:
            raise Refusal(f"{slug} has no table {table!r}; choose from {', '.join(tables)}")
        export, format = tables[table], options["format"]
        chosen = {name: options[name] for name in OPTIONS}
        if format and format not in export.formats:
            raise Refusal(f"{table} is written as {' or '.join(export.formats)}, not as {format}")
        format = format or (out.suffix[1:].lower() if out else "")
        if not options["include_unreviewed"] and (waiting := kind.waiting_for_review(campaign)):
            self.tell(f"Left out: {waiting:,} waiting for review. --include-unreviewed adds them.")
        if isinstance(export, Folder):
            if out is None:
                raise Refusal(f"{table} is several files; give --out a folder or a .zip file")
            self.write_files(export.files(campaign, **chosen), out, is_zip=format == "zip")
            return
        if format and format not in export.formats:
            endings = get_text_list([f".{ending}" for ending in export.formats])
            raise Refusal(
                f"Panch does not write .{format} files of {table}; end --out in {endings}"
            )
        format = format or export.formats[0]
        if out is None and format not in ("xlsx", "parquet"):
            for line in export.lines(campaign, format, **chosen):
                self.stdout.write(line, ending="")
            return
        if out is None and sys.stdout.isatty():
            raise Refusal(f"{format} is not text; give --out a file")
        chunks = export.chunks(campaign, format, max_sheet_rows=MAX_SHEET_ROWS, **chosen)
        with replacing(out) if out else nullcontext(sys.stdout.buffer) as file:
            file.writelines(chunks)

    def write_files(self, files: Mapping[str, str], out: Path, *, is_zip: bool) -> None:
        with ExitStack() as written:  # no file is replaced until all are written
            if is_zip:
                written.enter_context(replacing(out)).write(zipped(files))
            for path, text in {} if is_zip else files.items():
                written.enter_context(folders_for(out / path))
                file = written.enter_context(replacing(out / path))
                file.write(text.encode())
                file.flush()
        for path, text in files.items():
            if path.endswith(".source"):
                self.tell(f"{path.removesuffix('.source')}: {len(text.splitlines()):,} lines")
