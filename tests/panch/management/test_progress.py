import io
import sys

from generation.progress import Progress
from panch.management.progress import Display, in_batches


class Terminal(io.StringIO):
    def isatty(self):
        return True


def show(*counts):
    with Display() as display:
        for done in counts:
            display.show(Progress(done, 4, "chats", is_under_way=done < 4, seconds_left=120))


def test_a_file_gets_one_plain_line_for_each_change(capsys):
    show(1, 1, 4)
    assert capsys.readouterr() == ("", "1 of 4 chats, about 2 min left\n4 of 4 chats\n")


def test_a_terminal_gets_one_bar_that_is_redrawn(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    show(1, 4)
    drawn = sys.stderr.getvalue()
    assert drawn.count("\n") == 1
    assert " 25%|" in drawn
    last = drawn.rpartition("\r")[2].strip()
    assert (last[:5], last[-14:]) == ("100%|", "| 4 of 4 chats")


def test_batches_keep_each_record_with_its_result(capsys):
    batches = in_batches("abcde", str.upper, first=1, size=3)
    assert ["".join(map("".join, batch)) for batch in batches] == ["aA", "bBcCdD", "eE"]
    assert capsys.readouterr().err.splitlines()[-1] == "5 of 5 done"
