"""An MCP server made with the official SDK: on stdio, or over HTTP if given a port."""

import sys

from mcp.server import MCPServer
from mcp.server.mcpserver import Context

server = MCPServer("peer")


@server.tool(annotations={"read_only_hint": True})
async def revision(context: Context) -> str:
    """Tells the revision that is spoken, and adds a tool."""
    server.add_tool(lambda: "", name="newcomer")
    await context.notify_tools_changed()
    return context.protocol_version


if len(sys.argv) > 1:
    server.run("streamable-http", port=int(sys.argv[1]))
else:
    server.run()
