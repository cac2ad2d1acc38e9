from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.render.markdown import Place, code, reference

HOSTILE = ["`", "``", "|", "\\", "\n", "\r", " ", "@alice", "#1", "<!--", "-->", "<b>", "](x)", "[", "*", "\u202e", "a"]


@given(st.lists(st.sampled_from(HOSTILE)).map("".join))
def test_any_text_is_one_code_span_even_as_a_links_text_in_a_table(text):
    tokens = MarkdownIt().enable("table").parse(f"| [{code(text)}](url) | end |\n|---|---|\n")
    first, second = (token for token in tokens if token.type == "inline")
    assert [child.type for child in first.children] == ["link_open", "code_inline", "link_close"]
    assert second.content == "end"


def test_references_leave_no_backlink():
    public, enterprise = (Place("acme/widget", "https://host/acme/widget", flag) for flag in (False, True))
    assert reference("Acme/Widget#7", public) == "#7"
    assert reference("other/lib#7", public) == "[`other/lib#7`](https://redirect.github.com/other/lib/issues/7)"
    assert reference("other/lib#7", enterprise) == "`other/lib#7`"
    assert reference("https://github.com/other/lib/issues/7", public) == "`https://github.com/other/lib/issues/7`"
