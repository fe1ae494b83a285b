#!/usr/bin/env python3
"""A stand-in for the Claude CLI that asks the scripted model, and behaves as 2.1.358 does.

It exits with 64 on anything that would be unsafe or wrong with the real one. The model's name
picks a misbehaviour: old, intruder, crash or flood.
"""

import http.client
import json
import os
import subprocess
import sys
import urllib.parse

PREFIX = "mcp__mishu__"
FIXED_FLAGS = {
    "--input-format": "stream-json",
    "--output-format": "stream-json",
    "--verbose": "",
    "--include-partial-messages": "",
    "--tools": "",
    "--mcp-config": '{"mcpServers":{"mishu":{"type":"sdk","name":"mishu"}}}',
    "--strict-mcp-config": "",
    "--allowedTools": "mcp__mishu",
    "--permission-mode": "dontAsk",
    "--setting-sources": "",
    "--bare": "",
    "--no-session-persistence": "",
    "--disable-slash-commands": "",
    "--effort": "low",
}
# The last three are set by Python itself, or by macOS.
VARIABLES = [
    "PATH",
    "HOME",
    "TMPDIR",
    "CLAUDE_CONFIG_DIR",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_BASE_URL",
    "DISABLE_COMPACT",
    "ENABLE_TOOL_SEARCH",
    "MAX_MCP_OUTPUT_TOKENS",
    "LC_CTYPE",
    "__CF_USER_TEXT_ENCODING",
    "__PYVENV_LAUNCHER__",
]

flags = dict(argument.partition("=")[::2] for argument in sys.argv[1:])
inbox = []


def require(holds):
    if not holds:
        sys.exit(64)


def emit(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def take(wanted):
    while not any(map(wanted, inbox)):
        line = sys.stdin.buffer.readline()
        require(line)
        inbox.append(json.loads(line))
    found = next(filter(wanted, inbox))
    inbox.remove(found)
    return found


def ask(key, method, **params):
    message = {"jsonrpc": "2.0", "id": key, "method": method, "params": params}
    request = {"subtype": "mcp_message", "server_name": "mishu", "message": message}
    emit("control_request", request_id=key, request=request)
    return key


def answer(key):
    line = take(lambda line: line.get("response", {}).get("request_id") == key)
    reply = line["response"]["response"]["mcp_response"]
    require(reply["id"] == key)
    return reply["result"]


def fail(status, message, wait=0.5):
    codes = {401: "authentication_failed", 404: "model_not_found", 429: "rate_limit"}
    code = codes.get(status, "invalid_request" if status == 400 else "server_error")
    code = "billing_error" if "credit balance" in message else code
    if code in ("rate_limit", "server_error"):
        emit(
            "system",
            subtype="api_retry",
            error=code,
            error_status=status,
            retry_delay_ms=wait * 1000,
        )
    emit(
        "assistant",
        error=code,
        message={"content": [{"type": "text", "text": message}]},
    )
    reason = "prompt_too_long" if "prompt is too long" in message else "api_error"
    finish(
        is_error=True, result=message, api_error_status=status, terminal_reason=reason
    )


def finish(subtype="success", **fields):
    emit("result", subtype=subtype, **fields)
    sys.stdin.read()
    sys.exit()


def events(body):
    server = http.client.HTTPConnection(
        urllib.parse.urlsplit(os.environ["ANTHROPIC_BASE_URL"]).netloc
    )
    headers = {
        "x-api-key": os.environ["ANTHROPIC_API_KEY"],
        "anthropic-version": "2023-06-01",
    }
    server.request("POST", "/v1/messages?beta=true", json.dumps(body), headers)
    response = server.getresponse()
    if response.status != 200:
        fail(
            response.status,
            response.read().decode(),
            float(response.getheader("retry-after", 0.5)),
        )
    return (json.loads(line[5:]) for line in response if line.startswith(b"data:"))


def respond(body):
    """Like the real one, it asks for each call before the response has ended."""
    blocks, asked, stop = [], [], None
    for event in events(body):
        kind, delta = event["type"], event.get("delta", {})
        if kind == "error":
            break
        if kind == "content_block_start":
            blocks.append(dict(event["content_block"]))
        elif kind == "content_block_delta":
            for field in delta.keys() - {"type"}:
                blocks[-1][field] = blocks[-1].get(field, "") + delta[field]
        elif kind == "content_block_stop":
            asked += close(blocks[-1], [tool["name"] for tool in body["tools"]])
        stop = delta.get("stop_reason", stop)
        if kind != "ping":
            emit("stream_event", event=event)
        if kind == "message_stop":
            return blocks, asked, stop
    fail(None, "The stream broke off.")


def close(block, names):
    if block["type"] == "tool_use":
        raw = block.pop("partial_json", "") or "{}"
        try:
            block["input"] = json.loads(raw)
        except ValueError:
            block["input"] = {"__unparsedToolInput": {"raw": raw}}
    emit("assistant", message={"content": [block]})
    if block.get("name") not in names or "__unparsedToolInput" in block["input"]:
        return []
    name, meta = block["name"][len(PREFIX) :], {"claudecode/toolUseId": block["id"]}
    return [
        ask(block["id"], "tools/call", name=name, arguments=block["input"], _meta=meta)
    ]


def result(call, asked):
    refusal = {
        "content": [{"type": "text", "text": "No such tool, or bad input."}],
        "isError": True,
    }
    reply = answer(call["id"]) if call["id"] in asked else refusal
    block = {"type": "tool_result", "tool_use_id": call["id"]}
    return {**block, "content": reply["content"], "is_error": reply["isError"]}


def main():
    model, turns = flags.pop("--model"), int(flags.pop("--max-turns"))
    system = flags.pop("--system-prompt-file")
    require(flags == FIXED_FLAGS)
    require(
        all(name in VARIABLES or name.startswith("CLAUDE_CODE_") for name in os.environ)
    )
    require(os.path.samefile(".", os.environ["HOME"]) and os.listdir() == [system])
    require(os.stat(".").st_mode & 0o077 == 0)
    # More than a pipe holds, and nothing that may reach a log.
    sys.stderr.write(os.environ["ANTHROPIC_API_KEY"] * 10_000)

    hello = take(lambda line: line["type"] == "control_request")
    require(
        answer(ask("hello", "initialize", protocolVersion="2025-11-25"))[
            "protocolVersion"
        ]
    )
    require(not inbox)
    greeting = {"claude_code_version": "2.1.99" if model == "old" else "2.1.358"}
    reply = {
        "subtype": "success",
        "request_id": hello["request_id"],
        "response": greeting,
    }
    emit("control_response", response=reply)
    answer(ask("ready", "notifications/initialized"))
    listed = answer(ask("list", "tools/list"))["tools"]
    require(all(tool["_meta"]["anthropic/alwaysLoad"] for tool in listed))
    tools = [
        {"name": PREFIX + it["name"], "input_schema": it["inputSchema"]}
        for it in listed
    ]
    prompt = take(lambda line: line["type"] == "user")
    require(prompt.get("client_composed") is True)
    emit(
        "system",
        subtype="init",
        tools=[it["name"] for it in tools] + ["Bash"] * (model == "intruder"),
    )
    if model == "intruder":
        sys.stdin.read()
    if model == "flood":
        sys.stdout.write("x" * 5_000_000)
        sys.stdin.read()

    # It outlives us unless the whole group is killed.
    idle = "import time; time.sleep(120)"
    helper = subprocess.Popen([sys.executable, "-c", idle], stdout=subprocess.DEVNULL)
    with open(system, encoding="utf-8") as file:
        body = {
            "model": model,
            "tools": tools,
            "system": [{"type": "text", "text": file.read()}],
            "messages": [prompt["message"]],
            "max_tokens": int(os.environ["CLAUDE_CODE_MAX_OUTPUT_TOKENS"]),
            "stream": True,
            "metadata": {"pids": [os.getpid(), helper.pid], "home": os.getcwd()},
        }
    for _ in range(turns):
        blocks, asked, stop = respond(body)
        results = [
            result(block, asked) for block in blocks if block["type"] == "tool_use"
        ]
        if model == "crash":
            sys.exit(3)
        if not results:
            finish(is_error=False, stop_reason=stop)
        body["messages"] += [
            {"role": "assistant", "content": blocks},
            {"role": "user", "content": results},
        ]
    finish("error_max_turns", is_error=True, terminal_reason="max_turns")


main()
