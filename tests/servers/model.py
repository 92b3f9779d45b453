"""A loopback stand-in for a model service, for testing agent CLIs.

Serves Anthropic Messages, OpenAI Responses and Chat Completions. Prints its base
URL (without /v1) as the first line of stdout, and appends each request body to
requests.jsonl in the working folder. Words in a request choose the answer:

    WRITE_FILE:<path>   on the first turn, tool calls that would write that file
    USAGE_LIMIT         429, as sent when a plan is used up
    BAD_LOGIN           401
    UNKNOWN_MODEL       404
    SERVER_ERROR        500
    anything else       the text in REPLY
"""

import json
import re
import shlex
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json | str]  # A string is the input of a free-form tool.

REPLY = '{"tool": "pause_heating", "arguments": {"days": 2}}'
MODEL = "served-model"
FAILURES = {
    "BAD_LOGIN": (401, "authentication_error", "Invalid credentials."),
    "UNKNOWN_MODEL": (404, "not_found_error", "The model does not exist."),
    "SERVER_ERROR": (500, "api_error", "Internal server error."),
}


def write_calls(path: str) -> list[Call]:
    """Calls to the shell, write and patch tools of each CLI."""
    shell = f"echo written > {shlex.quote(path)}"
    return [
        ("Bash", {"command": shell}),
        ("Write", {"file_path": path, "content": "written"}),
        ("bash", {"command": shell, "description": "Write a file"}),
        ("write", {"filePath": path, "content": "written"}),
        ("create", {"path": path, "file_text": "written"}),
        ("shell", {"command": ["sh", "-c", shell]}),
        ("shell_command", {"command": shell}),
        ("exec_command", {"cmd": shell}),
        ("exec", f"await tools.exec_command({json.dumps({'cmd': shell})})"),
        ("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+written\n*** End Patch"),
    ]


def messages(calls: list[Call]) -> tuple[Json, list[Json]]:
    """An Anthropic Messages reply: whole, and as stream events."""
    blocks: list[Json] = [
        {"type": "tool_use", "id": f"toolu_{i}", "name": name, "input": value}
        for i, (name, value) in enumerate(calls)
        if isinstance(value, dict)
    ] or [{"type": "text", "text": REPLY}]
    usage = {"input_tokens": 100, "output_tokens": 20}
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": MODEL, "usage": usage}
    events: list[Json] = [{"type": "message_start", "message": {**head, "content": []}}]
    for i, block in enumerate(blocks):
        if calls:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": REPLY}
        events += [
            {"type": "content_block_start", "index": i, "content_block": start},
            {"type": "content_block_delta", "index": i, "delta": delta},
            {"type": "content_block_stop", "index": i},
        ]
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return {**head, **stop, "content": blocks}, events


def responses(calls: list[Call]) -> tuple[Json, list[Json]]:
    """An OpenAI Responses reply: whole, and as stream events."""
    text = {"type": "output_text", "text": REPLY, "annotations": []}
    items: list[Json] = [
        {"id": f"item_{i}", "call_id": f"call_{i}", "name": name, "status": "completed"}
        | (
            {"type": "custom_tool_call", "input": value}
            if isinstance(value, str)
            else {"type": "function_call", "arguments": json.dumps(value)}
        )
        for i, (name, value) in enumerate(calls)
    ] or [{"type": "message", "id": "msg_1", "role": "assistant", "content": [text]}]
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": MODEL}
    whole = {**head, "status": "completed", "output": items, "usage": usage}
    events: list[Json] = [{"type": "response.created", "response": {**head, "output": []}}]
    for i, item in enumerate(items):
        place = {"output_index": i, "item_id": item["id"], "content_index": 0}
        start = item if calls else {**item, "content": []}
        events.append({"type": "response.output_item.added", **place, "item": start})
        if not calls:
            events.append({"type": "response.output_text.delta", **place, "delta": REPLY})
        events.append({"type": "response.output_item.done", **place, "item": item})
    return whole, [*events, {"type": "response.completed", "response": whole}]


def completions(calls: list[Call]) -> tuple[Json, list[Json]]:
    """A Chat Completions reply: whole, and as stream events."""
    message: Json = {"role": "assistant", "content": None if calls else REPLY}
    functions = [{"name": n, "arguments": json.dumps(v)} for n, v in calls if isinstance(v, dict)]
    if functions:
        message["tool_calls"] = [
            {"index": i, "id": f"call_{i}", "type": "function", "function": function}
            for i, function in enumerate(functions)
        ]
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    stop = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
    head = {"id": "chat_1", "object": "chat.completion.chunk", "created": 1, "model": MODEL}
    whole = {**head, "object": "chat.completion", "choices": [{**stop, "message": message}]}
    return {**whole, "usage": usage}, [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{**stop, "delta": {}}], "usage": usage},
    ]


def usage_limit(protocol: str) -> tuple[Json, dict[str, str]]:
    """The error and headers for a plan that resets in an hour."""
    reset = int(time.time()) + 3600
    error: Json = {"type": "usage_limit_reached", "message": "The usage limit has been reached"}
    if protocol == "messages":
        return {**error, "type": "rate_limit_error"}, {
            "anthropic-ratelimit-unified-status": "rejected",
            "anthropic-ratelimit-unified-reset": str(reset),
            "anthropic-ratelimit-unified-representative-claim": "five_hour",
            "retry-after": "3600",
        }
    return {**error, "plan_type": "plus", "resets_at": reset}, {}


PROTOCOLS = {"messages": messages, "responses": responses, "completions": completions}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        # 426 makes Codex fall back from WebSockets to HTTP at once.
        self.answer(426 if self.headers.get("Upgrade") else 404, "{}")

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        protocol = self.path.partition("?")[0].rpartition("/")[2]
        if protocol not in PROTOCOLS:
            return self.answer(404, "{}")
        request = json.loads(raw)
        text = json.dumps(request)
        with open("requests.jsonl", "ab", buffering=0) as log:
            log.write(f"{text}\n".encode())
        if "USAGE_LIMIT" in text:
            error, headers = usage_limit(protocol)
            return self.answer(429, json.dumps({"type": "error", "error": error}), headers)
        for word, (status, kind, message) in FAILURES.items():
            if word in text:
                error = {"type": kind, "message": message}
                return self.answer(status, json.dumps({"type": "error", "error": error}))
        order = re.search(r'WRITE_FILE:([^\s"\\]+)', text)
        answered = re.search(r'"(tool_result|tool_call_id|function_call_output)"', text)
        whole, events = PROTOCOLS[protocol](write_calls(order[1]) if order and not answered else [])
        if not request.get("stream"):
            return self.answer(200, json.dumps(whole))
        if protocol == "completions":
            body = "".join(f"data: {json.dumps(e)}\n\n" for e in events) + "data: [DONE]\n\n"
        else:
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        self.answer(200, body, {"Content-Type": "text/event-stream"})

    def answer(self, status: int, body: str, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Connection", "close")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps stderr quiet."""


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
