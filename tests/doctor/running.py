"""Running `tss doctor` and `tss check` for their JSON."""

import json
from types import SimpleNamespace


def report(home, *arguments, **options):
    done = home.tss(*arguments, "--json", **options)
    assert done.stdout, done.stderr
    value = json.loads(done.stdout)
    findings = [SimpleNamespace(**finding) for finding in value["findings"]]
    assert all(finding.subject and finding.message and finding.remedy for finding in findings)
    return SimpleNamespace(status=done.returncode, findings=findings, summary=value.get("summary"))


def doctor(home, *arguments, **options):
    """Doctor's findings, but for `not-installed`."""
    findings = report(home, "doctor", *arguments, **options).findings
    return [finding for finding in findings if finding.code != "not-installed"]


def located(home, findings):
    """Each finding's code and its subject below the home, sorted."""
    below = f"{home.path.as_posix()}/"
    return sorted((f.code, f.subject.replace("\\", "/").removeprefix(below)) for f in findings)
