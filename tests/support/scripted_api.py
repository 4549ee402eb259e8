"""A scripted Messages API on 127.0.0.1, which records what the real CLI sends."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def call(tool, delay_s=0.0, **arguments):
    """A model turn that calls one tool. A plain string is a turn that only speaks."""
    return {"tool": tool, "input": arguments, "delay_s": delay_s}


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


class Request(dict):
    """One request body."""

    LISTING_HEAD = "The following skills are available for use with the Skill tool:\n\n"

    @property
    def text(self):
        """Everything in the conversation that the model reads, tool definitions aside."""
        return "\n".join(strings([self.get("system"), self["messages"]]))

    @property
    def listing(self):
        """The first skill listing, or "" when there is none."""
        for text in strings(self["messages"]):
            if self.LISTING_HEAD in text:
                listing = text.split(self.LISTING_HEAD, 1)[1]
                return listing.split("\n</system-reminder>")[0].split("\n\n")[0]
        return ""

    @property
    def listings(self):
        """Every skill listing and addition to one, each with its heading."""
        pieces = self.text.split(self.LISTING_HEAD)[1:]
        return [
            self.LISTING_HEAD + p.split("\n</system-reminder>")[0].split("\n\n")[0] for p in pieces
        ]

    @property
    def tool_results(self):
        """Each tool result so far, as (text, is_error)."""
        blocks = [
            b for m in self["messages"] if isinstance(m["content"], list) for b in m["content"]
        ]
        return [
            (_result_text(block["content"]), bool(block.get("is_error")))
            for block in blocks
            if block["type"] == "tool_result"
        ]


def _result_text(content):
    return content if isinstance(content, str) else "\n".join(b.get("text", "") for b in content)


def _events(turn, number):
    if isinstance(turn, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": turn["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn["input"])}
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    stop = "end_turn" if isinstance(turn, str) else "tool_use"
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


class ScriptedApi:
    """Answers each request that carries tools with the next turn, then with "Done."

    A turn may be a function of the request, which lets a test act between two turns.
    """

    def __init__(self, turns=()):
        self.requests = []
        turns, requests = list(turns), self.requests

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                if "count_tokens" in self.path:
                    return self.reply("application/json", '{"input_tokens": 10}')
                turn = "Done."
                if request.get("tools"):
                    requests.append(request)
                    turn = turns.pop(0) if turns else turn
                if callable(turn):
                    turn = turn(request)
                if isinstance(turn, dict):
                    time.sleep(turn["delay_s"])
                events = _events(turn, time.time_ns())
                body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
                return self.reply("text/event-stream", body)

            def reply(self, kind, body):
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
