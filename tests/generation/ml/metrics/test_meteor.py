import shutil

import pytest

from generation.ml.metrics import wordnet
from generation.ml.metrics.catalog import Settings
from generation.ml.metrics.measuring import measure
from generation.ml.options import ModelError
from tests.support.services import lacking

CAR = "he bought a big car"


def meteor(summary, *references, **settings):
    measured = measure("meteor", [summary], [references], Settings(**settings))["meteor"]
    return *measured.values, measured.signature


@pytest.mark.parametrize(
    ("reference", "summary", "expected"),
    [
        (CAR, "he bought a large auto", 58.8889),
        (CAR, CAR, 99.6),
        (
            "Councils approved five low-rent buildings on Thursday",
            "Councils approve five low-rent buildings",
            73.2353,
        ),
    ],
)
def test_known_values_without_synonyms(reference, summary, expected):
    value, signature = meteor(summary, reference, wordnet="none")
    assert value == pytest.approx(expected, abs=1e-4)
    assert "|wordnet:none|" in signature


def test_an_installed_wordnet_is_found_and_matches_synonyms():
    if not wordnet.DEBIAN_FOLDER.exists():
        lacking("WordNet", "apt install wordnet-base")
    value, signature = meteor("he bought a large auto", CAR)
    assert value == pytest.approx(75)
    assert "|wordnet:3.0|" in signature


def test_with_no_wordnet_there_is_no_score_but_the_way_to_install_it(bare_machine):
    with pytest.raises(ModelError, match="apt install wordnet-base"):
        meteor(CAR, CAR)


@pytest.mark.parametrize("zipped", [False, True])
def test_nltks_own_wordnet_is_found_as_its_downloader_leaves_it(bare_machine, tmp_path, zipped):
    folder = tmp_path / "corpora" / "wordnet"
    folder.mkdir(parents=True)
    for name in wordnet.WordNet._FILES:
        (folder / name).touch()
    (folder / "data.adj").write_text("  1 WordNet 9.9 Copyright\n")
    (folder / "data.noun").write_text("00000000 06 n 02 car 0 gaadi 0 000 | a vehicle\n")
    (folder / "index.noun").write_text("car n 1 0 1 0 00000000\ngaadi n 1 0 1 0 00000000\n")
    if zipped:
        shutil.make_archive(folder, "zip", folder.parent, folder.name)
        shutil.rmtree(folder)
    value, signature = meteor("he bought a big gaadi", CAR)
    assert value == pytest.approx(99.6)
    assert "|wordnet:9.9|" in signature


def test_a_folder_that_holds_no_wordnet_is_refused(bare_machine, tmp_path):
    with pytest.raises(ModelError, match="cannot read WordNet"):
        meteor(CAR, CAR, wordnet=str(tmp_path))


def test_punctuation_and_case_hide_no_word_and_the_best_reference_counts():
    value, _ = meteor("He bought a big car.", "no", f"{CAR} .", wordnet="none")
    assert value == pytest.approx(100 * (1 - 0.5 / 6**3))
