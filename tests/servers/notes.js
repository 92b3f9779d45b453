// A server on one release of the official TypeScript SDK, with two pages of tools.
// Usage: node notes.js PACKAGE stdio|sse|http|oauth
// It appends each method that it hears to the file "methods". Over HTTP it prints its URL.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import express from "express";

const [sdk, mode] = process.argv.slice(2);
const { Server } = await import(`${sdk}/server/index.js`);
const { ListToolsRequestSchema } = await import(`${sdk}/types.js`);

async function serve(transport) {
  const server = new Server({ name: "notes", version: "1.0.0" }, { capabilities: { tools: {} } });
  const tool = (name) => ({ name, description: `Can ${name}.`, inputSchema: { type: "object" } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
    params?.cursor ? { tools: [tool("save_note")] } : { tools: [tool("find_note")], nextCursor: "2" },
  );
  await server.connect(transport);
  const handle = transport.onmessage;
  transport.onmessage = (message, extra) => {
    appendFileSync("methods", `${message.method}\n`);
    handle(message, extra);
  };
}

async function mountSse(app) {
  const { SSEServerTransport } = await import(`${sdk}/server/sse.js`);
  const sessions = new Map();
  app.get("/mcp", (request, response) => {
    const transport = new SSEServerTransport("/messages", response);
    sessions.set(transport.sessionId, transport);
    return serve(transport);
  });
  app.post("/messages", (request, response) =>
    sessions.get(request.query.sessionId).handlePostMessage(request, response),
  );
}

async function mountStreamable(app) {
  const { StreamableHTTPServerTransport } = await import(`${sdk}/server/streamableHttp.js`);
  const sessions = new Map();
  app.all("/mcp", async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await serve(transport);
    }
    await transport.handleRequest(request, response);
  });
}

if (mode === "stdio") {
  const { StdioServerTransport } = await import(`${sdk}/server/stdio.js`);
  await serve(new StdioServerTransport());
} else {
  const app = express();
  const listener = app.listen(0, "127.0.0.1", async () => {
    const url = new URL(`http://127.0.0.1:${listener.address().port}/mcp`);
    if (mode === "oauth") (await import("./oauth.js")).protect(app, url);
    await (mode === "sse" ? mountSse(app) : mountStreamable(app));
    console.log(url.href);
  });
}
