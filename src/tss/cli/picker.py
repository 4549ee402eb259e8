"""The picker's screen: filter, choose, then type the request."""

from __future__ import annotations

import textwrap
from collections.abc import Callable

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    AnyContainer,
    BufferControl,
    DynamicContainer,
    HSplit,
    Layout,
    UIContent,
    UIControl,
    VSplit,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth, Output
from prompt_toolkit.styles import Style
from rich.cells import cell_len

from tss.cli.choices import Choices
from tss.cli.columns import Summaries, cut, cut_in_the_middle, padded
from tss.common.text import count, flatten
from tss.skill import Skill

SIDE_BY_SIDE_COLUMNS = 140
PREVIEW_ROWS = 8
PAGE_ROWS = 10

_STYLE = {
    "name": "ansicyan",
    "faint": "ansibrightblack",
    "tag": "ansiyellow",
    "mark": "bold",
    "current": "reverse",
}

Lines = list[StyleAndTextTuples]


class _Canvas(UIControl):
    """Draws only what fits, so a frame costs the same with 20 skills or 20,000."""

    def __init__(self, draw: Callable[[int, int], Lines]) -> None:
        self._draw = draw

    def create_content(self, width: int, height: int) -> UIContent:
        lines = self._draw(width, height)[:height]
        return UIContent(lambda number: lines[number], len(lines), show_cursor=False)


class Picker:
    def __init__(self, choices: Choices, *, notice: str = "") -> None:
        self._choices = choices
        self._notice = notice
        self._matches = choices.matching("")
        self._summaries = Summaries(skill.description for skill in choices.all)
        self._name_columns = max(cell_len(skill.name) for skill in choices.all) + len("/")
        self._matched = ""
        self._cursor = self._top = 0
        self._chosen: Skill | None = None
        self._query = Buffer(multiline=False)
        self._request = Buffer(multiline=False)
        self._query_line = self._input_line(self._query, lambda: "> ")
        self._request_line = self._input_line(self._request, self._command)

    def run(self, keyboard: Input, screen: Output, *, colour: bool) -> str | None:
        """`/name request`, or None if the person gave up."""
        application: Application[str | None] = Application(
            Layout(self._layout(screen), self._query_line),
            key_bindings=self._keys(),
            style=Style.from_dict(_STYLE),
            color_depth=None if colour else ColorDepth.MONOCHROME,
            full_screen=True,
            input=keyboard,
            output=screen,
        )
        application.ttimeoutlen = 0.05  # How long Esc might still be the start of an arrow key.
        return application.run()

    def _current(self) -> Skill | None:
        # Matching waits for the next frame or move, so a burst of keys is ranked once.
        if self._query.text != self._matched:
            self._matched = self._query.text
            self._matches = self._choices.matching(self._matched)
            self._cursor = self._top = 0
        return self._matches[self._cursor] if self._matches else None

    def _command(self) -> str:
        return f"/{self._chosen.name} " if self._chosen else ""

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        choosing = Condition(lambda: self._chosen is None)

        def mover(step: int) -> Callable[[KeyPressEvent], None]:
            def move(_: KeyPressEvent) -> None:
                if self._current():
                    self._cursor = min(max(self._cursor + step, 0), len(self._matches) - 1)

            return move

        steps = {"up": -1, "c-p": -1, "s-tab": -1, "down": 1, "c-n": 1, "tab": 1}
        for key, step in {**steps, "pageup": -PAGE_ROWS, "pagedown": PAGE_ROWS}.items():
            keys.add(key, filter=choosing)(mover(step))

        @keys.add("enter", filter=choosing)
        def choose(event: KeyPressEvent) -> None:
            self._chosen = self._current()
            if self._chosen:
                event.app.layout.focus(self._request_line)

        @keys.add("up", filter=~choosing)
        def go_back(event: KeyPressEvent) -> None:
            self._chosen = None
            event.app.layout.focus(self._query_line)

        @keys.add("enter", filter=~choosing)
        def finish(event: KeyPressEvent) -> None:
            event.app.exit(result=(self._command() + self._request.text.strip()).rstrip())

        @keys.add("escape", eager=True)
        @keys.add("c-c")
        @keys.add("<sigint>")
        def give_up(event: KeyPressEvent) -> None:
            event.app.exit(result=None)

        @keys.add("<bracketed-paste>")
        def paste(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text(" ".join(event.data.splitlines()))

        return keys

    @staticmethod
    def _input_line(buffer: Buffer, prompt: Callable[[], str]) -> Window:
        before = BeforeInput(prompt, style="class:mark")
        return Window(BufferControl(buffer, input_processors=[before]), height=1)

    def _layout(self, screen: Output) -> AnyContainer:
        across, down = "─│" if screen.encoding().lower().startswith("utf") else "-|"
        rule = Window(height=1, char=across, style="class:faint")
        rows = Window(_Canvas(self._draw_rows))
        preview = _Canvas(self._draw_preview)
        beside = VSplit(
            [rows, Window(width=1, char=down, style="class:faint"), Window(preview, width=62)]
        )
        beneath = HSplit([rows, rule, Window(preview, height=PREVIEW_ROWS)])

        def body() -> AnyContainer:
            size = screen.get_size()
            if self._chosen:
                return asking
            if size.columns >= SIDE_BY_SIDE_COLUMNS:
                return beside
            return beneath if size.rows >= PREVIEW_ROWS + 8 else rows

        asking = Window(preview)
        top = DynamicContainer(lambda: self._request_line if self._chosen else self._query_line)
        footer = Window(_Canvas(self._draw_footer), height=1)
        return HSplit([top, rule, DynamicContainer(body), rule, footer])

    def _draw_rows(self, width: int, height: int) -> Lines:
        if not self._current():
            return [[("class:faint", "  No skill matches. Try fewer or other words.")]]
        self._top = min(max(self._top, self._cursor - height + 1), self._cursor)
        numbers = range(len(self._matches))[self._top : self._top + height]
        lines = [self._row(number, width - 1) for number in numbers]
        if self._notice:
            lines += [[], *self._wrapped(self._notice, width, "class:faint")]
        return lines

    def _row(self, number: int, width: int) -> StyleAndTextTuples:
        """A long name takes room from the description, and is cut only if it fills the row."""
        skill = self._matches[number]
        name = cut_in_the_middle(f"/{skill.name}", width - 4)
        name = padded(name, min(self._name_columns, width * 2 // 5)) + "  "
        room = width - 2 - cell_len(name)
        tag = ""
        if skill.name in self._choices.tags:
            tag = cut(f"[{self._choices.tags[skill.name]}] ", room)
        text = self._summaries.of(skill.description, room - len(tag))
        if number == self._cursor:
            return [("class:mark", "> "), ("class:current", name + padded(tag + text, room))]
        return [("class:name", f"  {name}"), ("class:tag", tag), ("", text)]

    def _draw_preview(self, width: int, height: int) -> Lines:
        skill = self._current()
        if not skill:
            return []
        hint = flatten(skill.facts["argument_hint"]) if skill.facts else ""
        head: Lines = [
            [("class:name bold", f"  /{skill.name} "), ("", hint)],
            *self._wrapped(self._choices.origin(skill), width, "class:faint")[:2],
            [],
        ]
        text = self._wrapped(skill.description[: width * height], width)
        room = max(height - len(head), 1)
        if len(text) > room:
            text[room - 1].append(("", "…"))
        return head + text

    @staticmethod
    def _wrapped(text: str, width: int, style: str = "") -> Lines:
        text = flatten(text)
        # textwrap counts characters, and a Chinese or Japanese one takes two columns.
        columns = (min(width, 110) - 4) * len(text) // max(cell_len(text), 1)
        lines = textwrap.wrap(text, max(columns, 1), break_on_hyphens=False)
        return [[(style, f"  {line}")] for line in lines]

    def _draw_footer(self, width: int, _: int) -> Lines:
        self._current()
        if self._chosen:
            left, right = "Type your request, or leave it empty.", "Enter done  Up back  Esc quit"
        else:
            left = f"{len(self._matches):,} of {count(len(self._choices.all), 'skill')}"
            right = "Up/Down move  Enter choose  Esc quit"
        room = width - len(right) - 3
        return [[("class:faint", f"  {padded(cut(left, room), room)}{right}")]]
