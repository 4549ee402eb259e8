import pytest

from tss.install import jsontext


@pytest.mark.parametrize(
    ("before", "route", "key", "after"),
    [
        pytest.param(
            '{\n  "a": 1\n}', (), "k", '{\n  "a": 1,\n  "k": [\n    7\n  ]\n}', id="spaces"
        ),
        pytest.param('{\n\t"a": 1\n}', (), "k", '{\n\t"a": 1,\n\t"k": [\n\t\t7\n\t]\n}', id="tabs"),
        pytest.param(
            '{\r\n "a": 1\r\n}', (), "k", '{\r\n "a": 1,\r\n "k": [\r\n  7\r\n ]\r\n}', id="CRLF"
        ),
        pytest.param('{"a": 1}', (), "k", '{"a": 1, "k": [7]}', id="one line"),
        pytest.param('{"a":1}', (), "k", '{"a":1,"k":[7]}', id="minified"),
        pytest.param('{\n  "a": [1]\n}', ("a",), None, '{\n  "a": [1, [7]]\n}', id="inline list"),
        pytest.param(
            '{\n  "a": []\n}',
            ("a",),
            None,
            '{\n  "a": [\n    [\n      7\n    ]\n  ]\n}',
            id="empty list",
        ),
        pytest.param('{"a":[],"a":[]}', ("a",), None, '{"a":[],"a":[[7]]}', id="last duplicate"),
        pytest.param('{"\\u0061":[]}', ("a",), None, '{"\\u0061":[[7]]}', id="escaped key"),
        pytest.param(
            '{"x":"]}\\"","a":[]}', ("a",), None, '{"x":"]}\\"","a":[[7]]}', id="brackets"
        ),
    ],
)
def test_append_follows_the_layout_and_remove_undoes_it(before, route, key, after):
    assert jsontext.append(before, route, [7], key=key) == after
    last = key or len(jsontext.find(after, route).value) - 1
    assert jsontext.remove(after, (*route, last)) == before


@pytest.mark.parametrize(
    ("position", "after"), [(0, "[ 2 ,\n3 ]"), (1, "[ 1 ,\n3 ]"), (2, "[ 1, 2 ]")]
)
def test_remove_takes_one_comma_with_it(position, after):
    assert jsontext.remove("[ 1, 2 ,\n3 ]", (position,)) == after
