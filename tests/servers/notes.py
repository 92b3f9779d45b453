"""A server on the official Python SDK, which speaks the stateless revision.

Usage: python notes.py stdio|sse|http. Over HTTP it prints its URL. A call leaves the file "called".
"""

import socket
import sys
from pathlib import Path

import uvicorn
from mcp.server.mcpserver import MCPServer

server = MCPServer("notes", log_level="ERROR")


@server.tool()
def find_note() -> None:
    """Can find_note."""
    Path("called").touch()


@server.tool()
def save_note() -> None:
    """Can save_note."""
    Path("called").touch()


def main(mode: str) -> None:
    if mode == "stdio":
        server.run()
        return
    app = server.sse_app(sse_path="/mcp") if mode == "sse" else server.streamable_http_app()
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])


if __name__ == "__main__":
    main(sys.argv[1])
