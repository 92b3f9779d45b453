"""A stdio MCP server that lists the tools of a file, and runs none. Usage: python listing.py FILE"""

import json
import sys
from pathlib import Path

listing = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
for line in sys.stdin:
    message = json.loads(line)
    if "id" not in message or "method" not in message:
        continue
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "listing", "version": "1"},
            **{key: value for key, value in listing.items() if key == "instructions"},
        },
        "tools/list": {"tools": listing["tools"]},
    }
    error = {"code": -32601, "message": "Method not found"}
    known = message["method"] in results
    answer = {"result": results[message["method"]]} if known else {"error": error}
    print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
