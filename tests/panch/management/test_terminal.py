from panch.management import terminal


def test_names_are_set_left_and_numbers_right_as_they_were_written():
    rows = [["system", "bleu"], ["  007", "1.50"], [""], ["b", "100.00"]]
    assert terminal.table(rows) == "system    bleu\n  007     1.50\n\nb       100.00"


def test_a_name_cannot_move_the_cursor_or_break_its_row():
    assert terminal.table([["a\x1b[2J\nb", "1"]]) == "a [2J b  1"
