import pytest

from generation.endpoints import replies
from generation.endpoints.items import Request, Unusable

SCHEMA = {
    "type": "object",
    "properties": {"score": {"enum": [1, 2, 3]}, "why": {"type": "string"}},
    "required": ["score"],
}


def read(content):
    return replies.result({"message": {"content": content}}, Request("Rate it.", 9, SCHEMA))


@pytest.mark.parametrize(
    "content",
    [
        '{"score": 2}',
        '```json\n{"score": 2}\n```',
        '<think>{"score": 1}</think>Here: {"score": 2}.',
    ],
)
def test_json_is_read_from_a_server_that_ignores_the_schema(content):
    assert read(content) == {"score": 2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Two.", "not valid JSON"),
        ('{"score": 2', "not valid JSON"),
        ('{"score": 1} or {"score": 2}', "not valid JSON"),
        ('{"score": NaN}', "not valid JSON"),
        ('{"score": 2, "why": "\\ud83d"}', "not valid JSON"),
        ('{"score": 7}', "not of the form asked for, at score"),
        ('{"grade": 2}', "not of the form asked for$"),
    ],
)
def test_other_json_is_a_fault(content, cause):
    with pytest.raises(Unusable, match=cause):
        read(content)
