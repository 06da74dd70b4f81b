"""The binary in a scratch folder, with a scripted model. Needs `cargo build`."""

import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

BINARY = os.environ.get("MCBE_AGENT_BINARY", str(Path(__file__).parents[2] / "target/debug/mcbe-agent"))
TOKEN = "the-api-token"


class Model(BaseHTTPRequestHandler):
    """Lists the workspace when told to look, asks an MCP server for its revision or hangs when told to, and otherwise counts the questions."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        last = messages[-1]["content"]
        self.send_response(401 if last.endswith("fail") else 200)
        self.end_headers()
        if last.endswith("hang"):
            self.rfile.read()
            return
        name = {"look": "list_directory", "revision": "revision"}.get(last.split()[-1])
        call = {"function": {"name": name, "arguments": {"path": "."}}}
        count = sum(message["role"] == "user" for message in messages)
        deltas = [{"tool_calls": [call]}] if name else [{"content": "Question "}, {"content": f"{count}."}]
        for choice in [*({"delta": delta} for delta in deltas), {"finish_reason": "stop"}]:
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())


@pytest.fixture
def settings():
    """What a test adds to the config."""
    return {}


@pytest.fixture
def daemon(tmp_path, settings):
    model = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    local = {"base_url": f"http://127.0.0.1:{model.server_port}", "model": "scripted", "context_window": 32768}
    config = {
        "language": "en",
        "providers": {"default": "local", "local": local},
        "agent": {"llm_warmup_enabled": False},
        "model_metadata": {"enabled": False},
        "workspace": {"dir": "."},
    }
    (tmp_path / "config.json").write_text(json.dumps(config | settings))
    (tmp_path / ".env").write_text(f"API_TOKEN={TOKEN}\n")
    command = [BINARY, "--dir", str(tmp_path)]
    with subprocess.Popen([*command, "serve", "--host", "127.0.0.1", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        url = "http://" + next(found[1] for line in server.stdout if (found := re.search(r"/wsserver (\S+:\d+)", line)))
        env = {"PATH": os.environ["PATH"], "DEV_AGENT_API_URL": url}
        yield SimpleNamespace(url=url, command=command, env=env, headers={"Authorization": f"Bearer {TOKEN}"})
        server.terminate()
    model.shutdown()
