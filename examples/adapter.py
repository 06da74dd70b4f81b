"""A small adapter, which asks one question and prints the answer.

Use the config in docs/reference/adapters.md, and set ADAPTER_TOKEN for both programs.
"""

import json, os, socket

wire = socket.create_connection(("127.0.0.1", 27541)).makefile("rw", encoding="utf-8")

def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=wire, flush=True)

send(id=1, method="handshake", params={"instance_id": "demo", "auth_token": os.environ["ADAPTER_TOKEN"],
                                       "version": {"protocol": "1.0.0", "edition": "bedrock"}})
print(wire.readline())
send(method="register_tools", params={"tools": [
    {"name": "look", "description": "Says what is nearby.", "category": "perception"},
    {"name": "say", "description": "Speaks in chat.", "category": "chat",
     "input_schema": {"type": "object", "properties": {"message": {"type": "string"}}}}]})
send(method="event", params={"event_type": "player_chat",
                             "data": {"player_name": "Sam", "message": "@bot1 what do you see?"}})
for message in map(json.loads, wire):
    if message.get("method") == "ping":
        send(method="pong")
    elif message.get("method") == "tool_call":
        call = message["params"]
        print(call["tool_name"], call["parameters"], flush=True)
        data = "three oaks" if call["tool_name"] == "look" else None
        send(id=message["id"], result={"success": True, "data": data})
