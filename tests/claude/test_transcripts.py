from tss.common import jsonl
from tss.common.jsonl import lines_with, record_in


def scan(path, **options):
    lines, offset = lines_with(str(path), [b'"mark"'], **{"limit_bytes": 1 << 30, **options})
    return [record["mark"] for record in map(record_in, lines) if "mark" in record], offset


def test_bad_lines_and_quoted_markers_are_passed_over(home):
    lines = b'{"mark": 1}\n{"mark" oops\n["mark"]\n{"text": "\\"mark\\""}\n{"mark": 2}\n'
    assert scan(home.write("t", lines)) == ([1, 2], len(lines))


def test_a_half_written_line_waits_for_the_next_scan(home):
    assert scan(home.write("t", b'{"mark": 1}\n{"mark": ')) == ([1], 12)
    assert scan(home.write("t", b'{"mark": 1}\n{"mark": 2}\n'), start=12) == ([2], 24)


def test_reading_stops_at_the_line_that_passes_the_limit(home):
    assert scan(home.write("t", b'{"mark": 1}\n' * 100), limit_bytes=30) == ([1, 1, 1], 36)


def test_a_line_past_the_limit_is_stepped_over(home, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 1000)
    path = home.write("t", b'{"mark": "' + b"x" * 900_000 + b'"}\n{"mark": 2}\n')
    first, offset = scan(path, limit_bytes=800_000)
    assert first + scan(path, start=offset)[0] == [2]
