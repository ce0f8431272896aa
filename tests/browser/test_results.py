from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect

from annotation.accounts import members
from benchmarks.simulated_campaign import build
from tests.browser.pages import PHONE, assert_accessible, press
from tests.support.study import campaign_of, counted

CLIPBOARD = "navigator.clipboard.readText()"


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_tables_copy_out_and_charts_and_exports_download(sqlite, sign_in, address):
    campaign = build("pilot", sources=8, annotators=5)
    page = sign_in(campaign.members.get(role="lead"), permissions=["clipboard-read"])
    page.goto(f"{address}/campaigns/pilot/results/")
    alpha = page.get_by_role("row", name="Krippendorff’s α").get_by_role("cell").first.inner_text()
    buttons = page.get_by_role("group", name="Copy Agreement between annotators")
    for format, part in (
        ("LaTeX", r"\toprule"),
        ("Markdown", f"| Krippendorff’s α | {alpha.split()[0]} "),
        ("CSV", "Statistic,Main idea,Main idea low,Main idea high,"),
    ):
        buttons.get_by_role("button", name=format).press("Enter")
        expect(buttons.get_by_role("status")).to_have_text(f"Copied {format}")
        assert part in page.evaluate(CLIPBOARD)

    page.get_by_role("link", name="Show names").click()
    for title, label in (("length in tokens", "Length in tokens"), ("pairs", "simulated-04")):
        link = page.get_by_role("link", name="Download SVG").and_(page.get_by_label(title))
        image = ElementTree.fromstring(downloaded(page, link))
        assert image.tag == "{http://www.w3.org/2000/svg}svg"
        assert label in image.itertext()

    votes = page.get_by_role("button", name="Votes as CSV")
    hidden = downloaded(page, votes)
    assert ("annotator-" in hidden, "simulated-04" in hidden) == (True, False)
    page.get_by_role("radio", name="their names").check()
    assert "simulated-04" in downloaded(page, votes)


def test_a_chosen_votes_file_is_previewed_and_then_imported(sqlite, sign_in, address, tmp_path):
    campaign, path = campaign_of(texts=["One."]), tmp_path / "votes.csv"
    path.write_text(
        "document,text,annotator,content,truthful,grammatical\n0,One.,w1,1,1,0\n7,One.,w1,1,1,0"
    )
    page = sign_in(members.add(campaign, "lata", role="lead"), **PHONE)
    page.goto(f"{address}/campaigns/pilot/results/import/")
    page.get_by_label("Votes file").set_input_files(path)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("row", name="Line 3")).to_contain_text("no document '7'")
    assert_accessible(page)
    assert counted(campaign) == {"0": []}
    page.get_by_role("button", name="Import the rest").focus()
    press(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("Judged sets: 1 counted.")
    assert counted(campaign) == {"0": ["w1"]}
