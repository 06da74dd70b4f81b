"""The HTTP doors, through the clients of ADK, A2A and MCP."""

import asyncio
import subprocess
from contextlib import asynccontextmanager

import httpx
import pytest
from a2a.client import ClientConfig, create_client
from a2a.client.card_resolver import parse_agent_card
from a2a.types import (
    CancelTaskRequest,
    GetTaskRequest,
    Message,
    Part,
    Role,
    SendMessageRequest,
    TaskState,
)
from google.adk.cli.api_server import RunAgentRequest
from google.adk.cli.conformance.adk_web_server_client import AdkWebServerClient
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

WHO = {"app_name": "dev_agent", "user_id": "codebuddy"}


@asynccontextmanager
async def adk(daemon):
    async with AdkWebServerClient(daemon.url) as client, client._get_client() as http:
        http.headers.update(daemon.headers)
        yield client


async def run(client, session, text):
    message = {"role": "user", "parts": [{"text": text}]}
    request = RunAgentRequest(**WHO, session_id=session, new_message=message, streaming=True)
    return [event async for event in client.run_agent(request)]


def editor(daemon, transport, mode):
    if transport == "stdio":
        program, *arguments = daemon.command
        return Client(StdioServerParameters(command=program, args=[*arguments, "mcp", "serve"], env=daemon.env), mode=mode)
    return Client(streamable_http_client(daemon.url + "/mcp", http_client=create_mcp_http_client(headers=daemon.headers)), mode=mode)


async def test_adk_runs_reads_changes_and_deletes_a_session(daemon):
    async with adk(daemon) as client:
        assert (await client.get_version_data())["language"] == "rust"
        session = await client.create_session(**WHO, state={"a": 1})
        call, result, *pieces, whole = await run(client, session.id, "look")
        assert call.get_function_calls()[0].name == "list_directory"
        assert "config.json" in result.get_function_responses()[0].response["result"]
        assert "".join(it.content.parts[0].text for it in pieces) == whole.content.parts[0].text == "Question 1."
        assert all(it.partial and it.id == whole.id for it in pieces) and whole.is_final_response()
        with pytest.raises(RuntimeError, match="refused the key"):
            await run(client, session.id, "fail")

        changed = await client.update_session(**WHO, session_id=session.id, state_delta={"b": 2})
        assert changed.state == {"a": 1, "b": 2} and len(changed.events) == 7
        await client.delete_session(**WHO, session_id=session.id)
        with pytest.raises(httpx.HTTPStatusError):
            await client.get_session(**WHO, session_id=session.id)


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
async def test_a_session_begins_over_rest_goes_on_in_chat_and_ends_over_mcp(daemon, transport, mode, revision):
    async with adk(daemon) as client, editor(daemon, transport, mode) as mcp:
        assert mcp.protocol_version == revision
        await run(client, "shared", "first")
        command = [*daemon.command, "chat", "--session", "shared"]
        chat = await asyncio.to_thread(subprocess.run, command, input="second", env=daemon.env, capture_output=True, text=True)
        assert chat.stdout == "Question 2.\n"

        steps = []

        async def note(progress, total, message):
            steps.append(message)

        answer = await mcp.call_tool("run_dev_agent", {"task": "look", "session_id": "shared"}, progress_callback=note)
        assert (answer.content[0].text, answer.is_error, steps) == ("Question 3.", False, ["list_directory ."])
        assert len((await client.get_session(**WHO, session_id="shared")).events) == 8

        assert (await mcp.call_tool("run_dev_agent", {"task": "fail"})).is_error
        hints = {tool.name: tool.annotations.read_only_hint for tool in (await mcp.list_tools()).tools}
        assert hints["get_player_snapshot"] and not hints["build"]


@pytest.mark.parametrize("version", ["1.0", "0.3"])
async def test_a2a_sends_streams_gets_and_cancels(daemon, version):
    def say(text):
        return SendMessageRequest(message=Message(message_id="m", context_id="c", role=Role.ROLE_USER, parts=[Part(text=text)]))

    async with httpx.AsyncClient(headers=daemon.headers) as http:
        card = (await http.get(daemon.url + "/.well-known/agent-card.json")).json()
        if version == "0.3":
            del card["supportedInterfaces"]
        plain, streaming = [await create_client(parse_agent_card(card), ClientConfig(streaming=it, httpx_client=http)) for it in (False, True)]

        [sent] = [it async for it in plain.send_message(say("one"))]
        assert sent.task.artifacts[0].parts[0].text == "Question 1."
        frames = [it async for it in streaming.send_message(say("two"))]
        assert [it.WhichOneof("payload") for it in frames] == ["task", "status_update", "artifact_update", "status_update"]
        got = await plain.get_task(GetTaskRequest(id=frames[0].task.id))
        assert (got.status.state, got.artifacts[0].parts[0].text) == (TaskState.TASK_STATE_COMPLETED, "Question 2.")

        [failed] = [it async for it in plain.send_message(say("fail"))]
        assert "refused the key" in failed.task.status.message.parts[0].text
        hanging = streaming.send_message(say("hang"))
        canceled = await plain.cancel_task(CancelTaskRequest(id=(await anext(hanging)).task.id))
        assert canceled.status.state == [it async for it in hanging][-1].status_update.status.state == TaskState.TASK_STATE_CANCELED
