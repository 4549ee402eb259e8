import codecs
import json
import os
import stat

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tss.common.errors import TssError
from tss.install import jsontext, settings_file

TEXT = '{\r\n\t"greeting": "grüß dich"\r\n}'
posix = pytest.mark.skipif(os.name == "nt", reason="needs file modes and links")


def add_key(file):
    return jsontext.append(file.text, (), 1, key="ours")


def edit(home, change=add_key):
    return settings_file.edit(home.place, change, state_dir=str(home.path / "state"))


@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (b"", "utf-8"),
        (b"", "latin-1"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8, "latin-1"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
    ],
)
def test_an_edit_keeps_the_encoding(home, mark, codec):
    home.write(".claude/settings.json", mark + TEXT.encode(codec))
    edit(home)
    edited = TEXT.replace('dich"', 'dich",\r\n\t"ours": 1')
    assert home.settings.read_bytes() == mark + edited.encode(codec)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n  // mine\n  "a": 1\n}', "line 2, column 3: a comment"),
        ('{"a": 1 /* mine */}', "line 1, column 9: a comment"),
        ('{\n  "a": 1,\n}', "line 2, column 9: a trailing comma"),
        ('{"a": [1, ]}', "line 1, column 9: a trailing comma"),
        ("{“a”: 1}", "line 1, column 2: a quote mark"),
        ('{"a":\xa01}', "line 1, column 6: the invisible character U+00A0"),
        ('{"a": 1\n "b": 2}', "line 2, column 2: expecting ','"),
        ('{"a": 1}'.encode("utf-16-le"), "without a byte order mark"),
        ('{"NaN": NaN}', "column 9: the value NaN"),
        ("```json\n{}\n```", "a Markdown code fence"),
        ("\ufeff{}".encode("utf-16-be"), "big-endian"),
        ("[]", "not a JSON object"),
        pytest.param("[" * 1_000_000, "nested too deeply", id="deep"),
        ('{\n"hooks": []}', "line 2, column 10: `hooks` must be an object"),
        ('{"hooks": null}', "`hooks` must be an object"),
        ('{"hooks": {"SessionStart": null}}', "`hooks.SessionStart` must be a list"),
        ('{"hooks": {"Stop": {}}}', "`hooks.Stop` must be a list"),
        ('{"hooks": {"Stop": [{"command": "x"}]}}', "column 21: `hooks.Stop[0].hooks` must be"),
        ('{"hooks": {"Stop": [{"hooks": ["x"]}]}}', "`hooks.Stop[0].hooks[0]` must be an object"),
        ('{"permissions": ["Read"]}', "`permissions` must be an object"),
        ('{"permissions": {"allow": "Read"}}', "`permissions.allow` must be a list"),
        ('{"skillListingMaxDescChars": 0}', "column 30: `skillListingMaxDescChars`"),
    ],
)
def test_a_refusal_names_the_cause(home, content, cause):
    home.write(".claude/settings.json", content)
    with pytest.raises(TssError) as refusal:
        settings_file.require_well_formed(settings_file.read(home.place))
    assert cause in str(refusal.value)


@posix
@pytest.mark.parametrize("make", [os.mkdir, getattr(os, "mkfifo", None), lambda p: p.symlink_to(p)])
def test_what_is_not_a_file_is_refused_without_waiting(home, make):
    home.config.mkdir()
    make(home.settings)
    with pytest.raises(TssError):
        settings_file.read(home.place)


def test_a_file_past_the_limit_is_refused(home):
    home.write(".claude/settings.json", b"{}" + b" " * settings_file.LIMIT_BYTES)
    with pytest.raises(TssError, match="16 MiB"):
        settings_file.read(home.place)


pieces = st.sampled_from(
    [
        *(bytes([c]) for c in b'{}[]:,"\\ \n1\0'),
        b'"hooks":',
        b'"Stop":',
        b"\xff\xfe",
        b"\xef\xbb\xbf",
    ]
)


@settings(
    derandomize=True, max_examples=400, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.binary(max_size=40) | st.lists(pieces, max_size=12).map(b"".join))
def test_arbitrary_bytes_are_refused_clearly_or_kept_exactly(home, content):
    home.write(".claude/settings.json", content)
    try:
        file = settings_file.read(home.place)
        settings_file.require_well_formed(file)
    except TssError:
        return
    file.replace(file.text)
    assert home.settings.read_bytes() == content


@posix
def test_a_chain_of_links_stays_and_so_does_the_mode(home):
    real = home.write("dotfiles/claude.json", TEXT)
    real.chmod(0o640)
    (home.path / "middle").symlink_to("dotfiles/claude.json")
    home.config.mkdir()
    home.settings.symlink_to("../middle")
    edit(home)
    assert [os.readlink(home.settings), os.readlink(home.path / "middle")] == [
        "../middle",
        "dotfiles/claude.json",
    ]
    assert json.loads(real.read_bytes())["ours"] == 1
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@posix
def test_no_copy_of_private_settings_is_ever_less_private(home, monkeypatch):
    home.write(".claude/settings.json", TEXT).chmod(0o600)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(os.fstat(descriptor).st_mode))
    backup = edit(home).backup
    modes += [os.stat(backup).st_mode, home.settings.stat().st_mode]
    assert [stat.S_IMODE(mode) for mode in modes] == [0o600] * 4


@pytest.mark.parametrize("moment", [1, 2], ids=["during the backup", "during our own write"])
def test_a_write_by_someone_else_during_ours_is_kept(home, monkeypatch, moment):
    home.write(".claude/settings.json", {"a": 1})
    syncs = []

    def interfere(_):
        syncs.append(True)
        if len(syncs) == moment:
            home.write(".claude/settings.json", {"a": 1, "theirs": 2})

    monkeypatch.setattr(os, "fsync", interfere)
    edit(home)
    assert json.loads(home.settings.read_bytes()) == {"a": 1, "theirs": 2, "ours": 1}
    assert os.listdir(home.config) == ["settings.json"]


def test_a_file_that_never_stops_changing_is_left_alone(home, monkeypatch):
    home.write(".claude/settings.json", {"n": ""})
    monkeypatch.setattr(
        os, "fsync", lambda _: home.write(".claude/settings.json", {"n": os.urandom(8).hex()})
    )
    with pytest.raises(TssError, match="keeps changing"):
        edit(home)
    assert b"ours" not in home.settings.read_bytes()
