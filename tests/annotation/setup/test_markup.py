import pytest

from annotation.setup import markup
from corpora.errors import Refusal


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("<script>alert(1)</script>", "<script"),
        ("a <b onclick='x'>word</b>", "<b"),
        ("![picture](https://example.org/a.png)", "<img"),
        ("[link](javascript:alert(1))", "<a"),
        ("[link](data:image/png;base64,AAAA)", "<a"),
        ("[link](/sign-out/)", "<a"),
        ("[link](http://[broken)", 'href="http://['),
        ("| a |\n|--:|\n| 1 |", "style="),
        ("# Title", "<h1"),
    ],
)
def test_markdown_gives_no_active_content(text, unwanted):
    assert unwanted not in markup.render(text)


def test_links_open_beside_the_work_and_placeholders_stay_text():
    html = markup.render("**Keep** <file_photo>, see [this](https://example.org)")
    assert "<strong>Keep</strong> &lt;file_photo&gt;" in html
    assert '<a href="https://example.org" target="_blank" rel="noopener noreferrer">' in html


def test_the_limit_does_not_count_a_browsers_line_endings_twice():
    assert len(markup.checked("a\r\n" * (markup.MAX_LENGTH // 2))) == markup.MAX_LENGTH - 1
    with pytest.raises(Refusal, match="limit is 20,000"):
        markup.checked("a" * (markup.MAX_LENGTH + 1))
