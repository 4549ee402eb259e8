"""Draw docs/images/*.svg from what tss really prints.

    python scripts/pictures.py

Needs tmux and the development environment. It installs tss into a throwaway home of sample
skills, plays a few conversations through the pinned Claude Code against a scripted model, and
captures the screen.
"""

import io
import shutil
import sys
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape

from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

REPO = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPO))

from scripts import sample_skills  # noqa: E402
from tests.support.claude import binary, claude  # noqa: E402
from tests.support.home import Home  # noqa: E402
from tests.support.installed import install  # noqa: E402
from tests.support.scripted_api import call  # noqa: E402

COLUMNS = 88
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 19, 18
_COLOURS = ["1c2128", "f47067", "6bc46d", "daaa3f", "539bf5", "b083f0", "56d4dd", "d1d9e0"]
_RGB = [tuple(bytes.fromhex(colour)) for colour in _COLOURS]
THEME = TerminalTheme(_RGB[0], _RGB[7], _RGB, [(145, 152, 161), *_RGB[1:]])


def sample_home(root):
    home = Home(root, "home")
    folders = [(".claude/skills", sample_skills.OWN)]
    folders += [(home.plugin(name), skills) for name, skills in sample_skills.PLUGINS.items()]
    for under, skills in folders:
        for name, text in skills.items():
            home.skill(name, text, text, under=under, extra=sample_skills.FRONTMATTER.get(name, ""))
    home.add_program("claude", binary())
    install(home)
    for prompt, words, skill in sample_skills.CONVERSATIONS:
        turns = [call("SkillSearch", query=words)] if words else []
        claude(home, prompt, *turns, *([call("Skill", skill=skill)] if skill else []))
    return home


def capture(home, arguments, *, rows, ready, keys=""):
    """The screen once it shows `ready`, and has taken `keys`."""
    program = shutil.which("tmux") or sys.exit("The pictures need tmux.")

    def tmux(*words):
        return home.run(
            program, "-u", "-S", home.root / arguments, "-f", "/dev/null", *words
        ).stdout

    def wait_for(text):
        for _ in range(300):
            if text in tmux("capture-pane", "-p"):
                return
            time.sleep(0.1)
        sys.exit(f"`tss {arguments}` never showed {text!r}:\n{tmux('capture-pane', '-p')}")

    command = ("sh", "-c", f'"$0" {arguments}; sleep 60', home.tools / "bin" / "tss")
    tmux("new-session", "-d", "-x", COLUMNS, "-y", rows, *command)
    try:
        wait_for(ready)
        if keys:
            tmux("send-keys", "-l", keys)
            wait_for(f"> {keys}")
        return tmux("capture-pane", "-p", "-e", "-N").rstrip()
    finally:
        tmux("kill-server")


def _shapes(text, style, x, y):
    ink = style.color.get_truecolor(THEME) if style.color else THEME.foreground_color
    width = cell_len(text) * CELL_WIDTH
    box = f'x="{x:.1f}" y="{y + 1}" width="{width:.1f}" height="{CELL_HEIGHT - 2}"'
    if style.reverse:
        yield f'<rect {box} fill="{ink.hex}"/>'
        ink = THEME.background_color
    if words := text.strip():
        x += (len(text) - len(text.lstrip())) * CELL_WIDTH
        looks = ' font-weight="bold"' * bool(style.bold) + ' opacity="0.65"' * bool(style.dim)
        yield (
            f'<text x="{x:.1f}" y="{y + 14}" textLength="{cell_len(words) * CELL_WIDTH:.1f}" '
            f'fill="{ink.hex}"{looks}>{escape(words).replace(" ", "&#160;")}</text>'
        )


def as_svg(screen, title):
    console = Console(file=io.StringIO(), width=COLUMNS)
    lines = Text.from_ansi(screen).split()
    shapes = []
    for row, line in enumerate(lines):
        column = 0
        for text, style, _ in line.render(console):
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            shapes += _shapes(text, style or console.get_style("none"), x, y)
            column += cell_len(text)
    width = round(COLUMNS * CELL_WIDTH + 2 * MARGIN)
    height = len(lines) * CELL_HEIGHT + 2 * MARGIN
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-size="14" '
        'font-family="Menlo, DejaVu Sans Mono, Consolas, monospace">'
    )
    ground = f'<rect width="{width}" height="{height}" rx="8" fill="{THEME.background_color.hex}"/>'
    return "\n".join([head, f"<title>{title}</title>", ground, *shapes, "</svg>\n"])


def main():
    with tempfile.TemporaryDirectory() as root:
        home = sample_home(root)
        screens = {
            "pick": capture(home, "pick", rows=18, ready="Esc quit", keys="pdf form"),
            "stats": capture(home, "stats", rows=50, ready="conversations"),
        }
    for name, screen in screens.items():
        assert root not in screen, "a picture must not show a path of this machine"
        path = REPO / "docs" / "images" / f"{name}.svg"
        path.write_text(as_svg(screen, f"tss {name}"), encoding="utf-8")
        print(path.relative_to(REPO))


if __name__ == "__main__":
    main()
