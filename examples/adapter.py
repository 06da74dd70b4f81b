"""A small adapter, which asks one question and prints the answer.

Use the config in docs/reference/adapters.md, and set ADAPTER_TOKEN for both programs.
"""

import json
import os
import socket
from typing import TextIO

TOOLS = [
    {"name": "look", "description": "Says what is nearby.", "category": "perception"},
    {
        "name": "say",
        "description": "Speaks in chat.",
        "category": "chat",
        "input_schema": {"type": "object", "properties": {"message": {"type": "string"}}},
    },
]


def send(wire: TextIO, **message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), file=wire, flush=True)


def main() -> None:
    wire = socket.create_connection(("127.0.0.1", 27541)).makefile("rw", encoding="utf-8")
    version = {"protocol": "1.0.0", "edition": "bedrock"}
    login = {"instance_id": "demo", "auth_token": os.environ["ADAPTER_TOKEN"], "version": version}
    send(wire, id=1, method="handshake", params=login)
    print(wire.readline())
    send(wire, method="register_tools", params={"tools": TOOLS})
    chat = {"player_name": "Sam", "message": "@bot1 what do you see?"}
    send(wire, method="event", params={"event_type": "player_chat", "data": chat})
    for message in map(json.loads, wire):
        if message.get("method") == "ping":
            send(wire, method="pong")
        elif message.get("method") == "tool_call":
            call = message["params"]
            print(call["tool_name"], call["parameters"], flush=True)
            data = "three oaks" if call["tool_name"] == "look" else None
            send(wire, id=message["id"], result={"success": True, "data": data})


if __name__ == "__main__":
    main()
