// An MCP server made with the official SDK. Run as a program, it serves stdio.

import { fileURLToPath } from "node:url";

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const said = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

export function peer() {
  const server = new McpServer({ name: "peer", version: "1" });
  const readOnly = { annotations: { readOnlyHint: true } };
  server.registerTool("ore.depth", { inputSchema: { ore: z.string() }, ...readOnly }, ({ ore }) => said(`${ore} at -58`));
  server.registerTool("remember", {}, () => said({ pid: process.pid, env: process.env }));
  server.registerTool("hang", readOnly, () => new Promise(() => {}));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await peer().connect(new StdioServerTransport());
  // Like many real servers, it does not end when its input does.
  setInterval(() => {}, 1000);
}
