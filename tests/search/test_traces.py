"""A whole trace or log speaks for a skill at least as much as its first line does."""

import pytest

from tests.support.corpora import Skills, offered
from tests.support.shelf import SKILLS as SHELF
from tss.search.chance import read

SKILLS = Skills(
    {
        **SHELF,
        "go-safety": "Prevent a Go panic from a nil pointer dereference or an invalid address.",
        "rust-borrow": "Fix Rust borrow checker errors, such as a borrow of a moved value.",
        "java-heap": "Diagnose a Java OutOfMemoryError from heap space and its dumps.",
        "npm-peers": "Resolve npm ERESOLVE conflicts in a dependency tree.",
        "pods": "Find why a Kubernetes pod is in CrashLoopBackOff and its container restarts.",
        "tombstones": "Find why an Android app crashed, from its tombstone.",
        "profiler": "Profile a server's handlers, goroutines and threads.",
    }
)
TRACES = {
    "go-safety": """panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x4a2f3c]
goroutine 1 [running]:
main.(*Server).handle(0x0, {0x5c1e40, 0xc000010018})
\t/home/dev/shop/server.go:42 +0x1c""",
    "rust-borrow": """error[E0382]: borrow of moved value: `invoice`
  --> src/main.rs:5:20
   |
5  |     println!("{}", invoice);
For more information about this error, try `rustc --explain E0382`.""",
    "java-heap": """Exception in thread "main" java.lang.OutOfMemoryError: Java heap space
\tat java.base/java.util.Arrays.copyOf(Arrays.java:3512)
\tat com.shop.image.Resizer.crop(Resizer.java:88)
\tat com.shop.Server.main(Server.java:21)""",
    "npm-peers": """npm ERR! ERESOLVE unable to resolve dependency tree
npm ERR! While resolving: shop@1.0.0
npm ERR! Found: react@18.2.0
npm ERR! A complete log of this run can be found in the cache folder""",
    "pods": """Back-off restarting failed container in pod web, which is in CrashLoopBackOff
The image was already present on the machine and it was not pulled again
The scheduler has assigned it to a node in the second zone""",
}


def chance_of(name, prompt):
    return sum(c.chance for c in read(SKILLS, prompt).candidates if c.skill.name == name)


@pytest.mark.parametrize("name", TRACES)
@pytest.mark.parametrize(
    "message",
    [
        "{trace}",
        "```\n{trace}\n```",
        "{trace}\n{trace}\n{trace}",
        "why does this fail?\n{trace}",
        "{trace}\nany ideas?",
        "my app crashed:\n```\n{trace}\n```",
    ],
)
def test_more_of_a_trace_gives_no_less(name, message):
    first_line = TRACES[name].partition("\n")[0]
    prompt = message.format(trace=TRACES[name])
    assert offered(SKILLS, prompt)[:1] == [name]
    assert chance_of(name, prompt) >= chance_of(name, first_line) > 0.5


def test_a_request_for_something_else_outweighs_the_trace():
    prompt = f"speed up this slow postgres query\n{TRACES['go-safety']}"
    assert offered(SKILLS, prompt)[:1] == ["sql-tuning"]
