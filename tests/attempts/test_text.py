from hypothesis import given, settings
from hypothesis import strategies as st

from attempts.text import decode

pieces = [b"a", b"\r", b"\n", b"\r\n", b"\xe9", b"\x81", "é".encode(), b"\xef\xbb\xbf", b"\xff\xfe"]
files = st.lists(st.sampled_from(pieces), max_size=12).map(b"".join)
quickly = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@quickly
@given(files)
def test_a_file_saved_unedited_keeps_every_byte(content):
    found = decode(content)
    assert found is None or found.rewritten(found.text) == content


@quickly
@given(st.text("ab\r\n", max_size=12), st.text("ab\n", max_size=12))
def test_what_is_saved_reads_back_as_it_was_typed(before, typed):
    assert decode(decode(before.encode()).rewritten(typed)).text == typed


def test_lines_that_were_not_edited_keep_their_own_ends():
    mixed = decode(b"one\r\ntwo\nthree\r\n")
    assert mixed.rewritten("zero\none\ntwo\nthree\n") == b"zero\r\none\r\ntwo\nthree\r\n"
