"""Drives `tooljury serve` with the official SDK's client. Usage: python serve_client.py TOOLJURY"""

import asyncio
import json
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters


async def main() -> None:
    server = StdioServerParameters(command=sys.argv[1], args=["serve", "--jury", "lexical"])
    async with Client(server) as client:
        assert len((await client.list_tools()).tools) == 4
        lint = await client.call_tool("lint_tools", {"path": "tools.json"})
        rule = lint.structured_content["defects"][0]["rule"]
        assert "Fix:" in (await client.call_tool("explain_rule", {"rule": rule})).content[0].text
        first = (await client.call_tool("scan_tools", {"path": "tools.json"})).structured_content

        listing = json.loads(Path("tools.json").read_text())
        for tool in listing["tools"]:
            tool["description"] = ""
        Path("tools.json").write_text(json.dumps(listing))
        arguments = {"path": "tools.json", "baseline": first["report"]}
        second = (await client.call_tool("scan_tools", arguments)).structured_content
        assert second["change"] == "regressed", second
        arguments = {"before": second["report"], "after": first["report"]}
        comparison = await client.call_tool("compare_reports", arguments)
        assert comparison.structured_content["finding"] == "improved"
        assert (await client.call_tool("lint_tools", {"path": "../tools.json"})).is_error


asyncio.run(main())
