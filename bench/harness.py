"""What the benchmarks share: the program, a home of its own, and a model server that answers at once."""

import json
import os
import socket
import subprocess
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAYSO = str(ROOT / "target/release/sayso")
WORK = ROOT / "target/bench"
MODEL = "smollm2-1.7b"


def isolate() -> None:
    """Keep the user's settings and history out. Models stay in the user's cache, so that they are fetched once."""
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        os.environ[name] = str(WORK / name.lower())
    for name in [name for name in os.environ if name.startswith("SAYSO_")]:
        del os.environ[name]
    WORK.mkdir(parents=True, exist_ok=True)


def output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def use_model() -> str:
    """Download the measured model if need be, and return its file."""
    output(SAYSO, "model", "use", MODEL, "--yes")
    return str(json.loads(output(SAYSO, "model", "status", "--json"))["file"])


def instant_server() -> str:
    """Serve `ls -la` to every Chat Completions request, streamed or not. Returns the base URL."""
    listener = socket.create_server(("127.0.0.1", 0))
    text = {"role": "assistant", "content": "ls -la"}
    whole = json.dumps({"choices": [{"message": text, "finish_reason": "stop"}]})
    streamed = f"data: {json.dumps({'choices': [{'delta': text, 'finish_reason': 'stop'}]})}\n\ndata: [DONE]\n\n"

    def serve() -> None:
        while True:
            with listener.accept()[0] as connection, connection.makefile("rb") as request:
                headers = dict(line.lower().partition(b":")[::2] for line in iter(request.readline, b"\r\n"))
                streams = json.loads(request.read(int(headers[b"content-length"]))).get("stream")
                kind, body = ("text/event-stream", streamed) if streams else ("application/json", whole)
                head = f"HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\ncontent-length: {len(body)}\r\nconnection: close"
                connection.sendall(f"{head}\r\n\r\n{body}".encode())

    threading.Thread(target=serve, daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
