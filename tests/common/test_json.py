import json

import pytest

from tss.common import bulkjson, lightjson

VALUE = {"a": [1, -2.5, None, True, False, 2**70], 'q"\n': "é\u2028😀\ud83d", "": {}}


@pytest.mark.parametrize("module", [lightjson, bulkjson])
def test_reads_and_writes_what_the_json_module_does(module):
    assert json.loads(module.dumps(VALUE)) == VALUE
    assert module.loads(json.dumps(VALUE).encode()) == VALUE


@pytest.mark.parametrize("module", [lightjson, bulkjson])
@pytest.mark.parametrize(
    "text", [b"", b"{", b'{"a": }', b"1 2", b"\xff", b'"\n"', b"[" * 200_000], ids=len
)
def test_anything_else_is_a_value_error(module, text):
    with pytest.raises(ValueError):  # noqa: PT011
        module.loads(text)
