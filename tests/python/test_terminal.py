"""The first run's prompt, in a real terminal."""

import json
import os
import pty
import select
import subprocess
import sys
import termios
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from conftest import BINARY

KEY = "sk-the-right-key"


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        status = {KEY: 200, "sk-no-money": 402}.get(self.headers["authorization"].split()[-1], 401)
        self.send_response(status)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        choice = {"delta": {"content": "OK"}, "finish_reason": "stop"}
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

    def log_message(self, *_):
        pass


def test_only_a_key_that_has_answered_is_saved_and_none_is_shown(tmp_path):
    provider = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=provider.serve_forever, daemon=True).start()
    absent = {"base_url": "http://127.0.0.1:1"}
    hosted = {"base_url": f"http://127.0.0.1:{provider.server_port}"}
    providers = {"default": "ollama", "ollama": absent, "lmstudio": absent, "deepseek": hosted}
    config = {"language": "en", "providers": providers, "model_metadata": {"enabled": False}}
    (tmp_path / "config.json").write_text(json.dumps(config))

    ours, theirs = pty.openpty()
    command = [BINARY, "--dir", tmp_path, "serve", "--host", "127.0.0.1", "--port", "0"]
    # A hidden prompt reads from the process's own terminal, and not from its input.
    take_terminal = "import os, sys; os.login_tty(0); os.execve(sys.argv[1], sys.argv[1:], {})"
    server = subprocess.Popen([sys.executable, "-c", take_terminal, *command], stdin=theirs)
    screen = ""

    def types(line, awaited):
        nonlocal screen
        start = len(screen)
        os.write(ours, line.encode())
        while awaited not in screen[start:]:
            assert select.select([ours], [], [], 60)[0], screen
            screen += os.read(ours, 4096).decode()
        # The prompt hides what is typed only once it reads.
        while awaited.startswith("Paste") and termios.tcgetattr(theirs)[3] & termios.ECHO:
            time.sleep(0.01)
        return screen[start:]

    try:
        assert "for 100 short questions" in types("", "Type a number")
        assert "none of these" in types("soon\n", "or press Enter")
        assert "https://platform.deepseek.com/api_keys" in types("1\n", "Paste your")
        assert "refused this key" in types("sk-mistyped\n", "Paste your")
        assert "no balance" in types("sk-no-money\n", "Type a number")
        assert not (tmp_path / ".env").exists()
        types("deepseek\n", "Paste your")
        assert "with deepseek/deepseek-flash" in types(f"{KEY}\n", "/wsserver")
        assert f"DEEPSEEK_API_KEY={KEY}\n" in (tmp_path / ".env").read_text()
        assert "sk-" not in screen
    finally:
        server.kill()
        server.wait()
        provider.shutdown()
