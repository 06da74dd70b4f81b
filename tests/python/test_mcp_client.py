"""The MCP client, against a server made with the official SDK."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

PEER = str(Path(__file__).with_name("mcp_peer.py"))


@pytest.fixture(params=["stdio", "http"])
def settings(request):
    def using(peer):
        return {"mcp": {"enabled": True, "servers": {"peer": {**peer, "timeout": 60}}}, "agent": {"runtime_harness": {"mcp_tool_allowlist": ["revision"]}}}

    if request.param == "stdio":
        yield using({"command": sys.executable, "args": [PEER]})
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([sys.executable, PEER, str(port)]) as peer:
        yield using({"url": f"http://127.0.0.1:{port}/mcp"})
        peer.kill()


def wait_for_tool(daemon, name, seconds):
    deadline = time.monotonic() + seconds
    while name not in (status := subprocess.run([*daemon.command, "mcp", "status"], capture_output=True, text=True, check=False).stdout):
        assert time.monotonic() < deadline, status
        time.sleep(0.1)


def test_the_newest_revision_is_spoken_and_a_new_tool_is_announced(daemon):
    wait_for_tool(daemon, "revision", 90)
    session = daemon.url + "/apps/mcbe_agent/users/u/sessions/s"
    httpx.post(session, headers=daemon.headers, json={})
    question = {"app_name": "mcbe_agent", "user_id": "u", "session_id": "s", "new_message": {"parts": [{"text": "revision"}]}}
    events = httpx.post(daemon.url + "/run", headers=daemon.headers, json=question, timeout=60).json()
    assert events[1]["content"]["parts"][0]["functionResponse"]["response"] == {"result": "2026-07-28"}
    # The next regular check is 30 s away.
    wait_for_tool(daemon, "newcomer", 20)
