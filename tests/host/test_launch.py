import json
import os
import subprocess
import sys

import pytest

from tss.host.launch import Launch, read_flags
from tss.host.process import split_procargs

# Each was tried on the real CLI. test_runs.py keeps one of each kind there.
SKILL_TOOL = [
    ([], True),
    (["--disable-slash-commands"], False),
    (["--bare"], False),
    (["--tools", ""], False),
    (["--tools", "Read"], False),
    (["--tools", "default"], True),
    (["--tools", "Bash,default"], False),
    (["--tools", "Bash Skill"], True),
    (["--tools", "Bash", "Skill"], True),
    (["--tools", "Bash", "--tools", "Skill"], True),
    (["--tools=Bash", "Skill"], False),
    (["--tools", "Skill(pdf)"], False),
    (["--disallowedTools", "Skill"], False),
    (["--disallowed-tools=Edit,Skill(*)"], False),
    (["--disallowedTools", "Bash(a b) Skill()"], False),
    (["--disallowedTools", "S*l"], False),
    (["--disallowedTools", "skill", "Skill(pdf)", "Bash(echo Skill)"], True),
    (["--disallowedTools", "Edit", "-p", "Skill"], True),
    (["--append-system-prompt", "--disable-slash-commands"], True),
    (["--", "--bare"], True),
]


@pytest.mark.parametrize(("arguments", "expected"), SKILL_TOOL, ids=str)
def test_which_flags_leave_the_skill_tool(arguments, expected):
    launch = Launch(arguments)
    assert launch.has_skill_tool == expected
    assert Launch(launch.flags).flags == launch.flags


def test_the_flags_hold_no_prompt_and_no_secret(home):
    settings = {"env": {"API_KEY": "private"}, "skillOverrides": {"pdf": "off"}}
    agents = {"helper": {"description": "Helps.", "prompt": "private", "tools": ["Read"]}}
    arguments = ["-p", "private", "--system-prompt", "private", "--settings", json.dumps(settings)]
    arguments += ["--agents", json.dumps(agents), "--add-dir", "..", "private words"]
    arguments += ["--disallowedTools", "Skill(pdf)", "private words"]
    assert Launch(arguments, str(home.cwd)).flags == [
        '--settings={"skillOverrides": {"pdf": "off"}}',
        '--agents={"helper": {"description": "Helps.", "tools": ["Read"]}}',
        f"--add-dir={home.path}",
        "--disallowed-tools=Skill(pdf)",
    ]


def test_only_what_decides_the_skills_changes_the_key(home):
    def key(*arguments):
        return home.place.moved(launch=Launch(arguments)).key

    assert key("--model", "opus", "--allowedTools", "Bash", "Hello.") == key()
    assert len({key(), key("--safe-mode"), key("--setting-sources", ""), key("--tools", "")}) == 4


def test_the_flags_are_those_of_the_process_that_the_variable_names(monkeypatch):
    assert read_flags() is None
    command = [
        sys.executable,
        "-c",
        "print(flush=True); input()",
        "--setting-sources",
        "",
        "--bare",
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        monkeypatch.setitem(os.environ, "CLAUDE_PID", str(process.pid))
        assert read_flags() == ["--setting-sources=", "--bare="]
        process.communicate(b"\n")
    monkeypatch.setitem(os.environ, "CLAUDE_PID", "self")
    assert read_flags() is None


def test_the_answer_of_macos_is_split_without_its_variables():
    answer = (3).to_bytes(4, sys.byteorder) + b"/bin/claude\0\0\0claude\0--tools\0\0KEY=secret\0"
    assert split_procargs(answer) == ["claude", "--tools", ""]
