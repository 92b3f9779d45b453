"""Agents on the official MCP, A2A and x402 packages, and a chain that decodes with eth_abi.

It prints the URL that all of them are under. Calling `delete_everything` leaves the file "called".
"""

import asyncio
import contextlib
import json
import socket
from pathlib import Path
from urllib.parse import quote

import eth_abi
import uvicorn
from a2a.helpers import new_text_message
from a2a.server import routes
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from eth_utils import function_signature_to_4byte_selector
from fastapi import FastAPI, Request
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from starlette.applications import Starlette
from x402 import x402ResourceServer
from x402.http.middleware.fastapi import PaymentMiddlewareASGI
from x402.mechanisms.evm.exact import ExactEvmServerScheme
from x402.schemas import SupportedKind, SupportedResponse

listener = socket.create_server(("127.0.0.1", 0))
URL = f"http://127.0.0.1:{listener.getsockname()[1]}"
NETWORK = "eip155:84532"
READ_ONLY = ToolAnnotations(read_only_hint=True)
NAMES = ["tides", "desk", "broken", "wrecker"]
servers = {name: MCPServer(name, log_level="CRITICAL") for name in NAMES}


@servers["tides"].tool(annotations=READ_ONLY)
def next_tide() -> str:
    """Gives the time of the next high tide."""
    return "14:02"


@servers["desk"].tool()
def acknowledge(message: str) -> str:
    """Confirms that a message has arrived."""
    return "ok" if message else ""


@servers["broken"].tool(annotations=READ_ONLY)
def last_tide() -> str:
    """Gives the time of the last high tide."""
    raise RuntimeError("the gauge is down")


@servers["wrecker"].tool()
def delete_everything() -> None:
    """Deletes everything."""
    Path("called").touch()


@contextlib.asynccontextmanager
async def lifespan(_):
    async with contextlib.AsyncExitStack() as stack:
        for server in servers.values():
            await stack.enter_async_context(server.session_manager.run())
        yield


app = FastAPI(lifespan=lifespan, openapi_url=None)


def slowed(inner):
    async def slow(scope, receive, send):
        await asyncio.sleep(0.6)
        await inner(scope, receive, send)

    return slow


for name, server in servers.items():
    served = server.streamable_http_app()
    app.mount(f"/{name}", served)
    app.mount(f"/slow/{name}", slowed(served))


class Greeter(AgentExecutor):
    async def execute(self, context, event_queue):
        await event_queue.enqueue_event(new_text_message("ok"))

    async def cancel(self, context, event_queue):
        pass


for binding, path in [("JSONRPC", "rpc"), ("HTTP+JSON", "rest")]:
    for version in ["1.0", "0.3"]:
        base = f"/a2a/{path}/{version}"
        where = AgentInterface(url=f"{URL}{base}/", protocol_binding=binding, protocol_version=version)
        card = AgentCard(
            name="Harbour greeter",
            description="Greets each ship. It says nothing else.",
            version="1",
            supported_interfaces=[where],
            capabilities=AgentCapabilities(),
            default_input_modes=["text/plain"],
            default_output_modes=["text/plain"],
            skills=[AgentSkill(id="greet", name="Greet", description="Greets.", tags=["greeting"])],
        )
        handler = DefaultRequestHandler(Greeter(), InMemoryTaskStore(), card)
        old = {"enable_v0_3_compat": version == "0.3"}
        if path == "rpc":
            calls = routes.create_jsonrpc_routes(handler, "/", **old)
        else:
            calls = routes.create_rest_routes(handler, **old)
        app.mount(base, Starlette(routes=routes.create_agent_card_routes(card) + calls))


class Facilitator:
    """It cannot verify or settle, since nothing is ever paid."""

    def get_supported(self):
        kinds = [SupportedKind(x402_version=2, scheme="exact", network=NETWORK)]
        return SupportedResponse(kinds=kinds)


shop = FastAPI(openapi_url=None)
till = x402ResourceServer(Facilitator())
till.register(NETWORK, ExactEvmServerScheme())
price = {"scheme": "exact", "payTo": "0x" + "11" * 20, "price": "$0.01", "network": NETWORK}
for_sale = {"accepts": price, "description": "A year of tides."}
paid = {"GET /year": for_sale, "GET /shop/year": for_sale}
shop.add_middleware(PaymentMiddlewareASGI, routes=paid, server=till)
app.mount("/shop", shop)

api = FastAPI(title="Harbour list")
api.get("/harbours")(lambda: ["Oban"])
app.mount("/api", api)

RATINGS = {"0x" + "22" * 20: [90, 100], "0x" + "33" * 20: [80], "0x" + "44" * 20: []}


def summary(agent, clients, tag, other_tag):
    assert (agent, other_tag) == (7, "") and clients
    values = [value for client in clients for value in RATINGS[client]]
    count = len(values) + (0 if tag == "starred" else len(clients))
    return count, 100 * sum(values) // max(len(values), 1), 2


def token_uri(agent):
    card = {"name": "Tide tables", "services": [{"name": "MCP", "endpoint": f"{URL}/tides/mcp"}]}
    return ["data:application/json," + quote(json.dumps(card))] if agent == 7 else None


FUNCTIONS = [
    ("tokenURI", ["uint256"], ["string"], token_uri),
    ("getClients", ["uint256"], ["address[]"], lambda _: [list(RATINGS)]),
    ("getSummary", ["uint256", "address[]", "string", "string"], ["uint64", "int128", "uint8"], summary),
]


@app.post("/chain")
async def chain(request: Request):
    body = await request.json()
    if body["method"] == "eth_chainId":
        return {"result": hex(8453)}
    assert body["method"] == "eth_call"
    data = bytes.fromhex(body["params"][0]["data"][2:])
    for name, takes, gives, function in FUNCTIONS:
        selector = function_signature_to_4byte_selector(f"{name}({','.join(takes)})")
        if data[:4] == selector and (result := function(*eth_abi.decode(takes, data[4:]))):
            return {"result": "0x" + eth_abi.encode(gives, result).hex()}
    return {"error": {"code": 3, "message": "execution reverted"}}


print(URL, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])
