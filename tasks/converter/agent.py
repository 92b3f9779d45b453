"""A unit converter on the official A2A SDK, for the pacts beside it. It prints its URL.

It has flaws on purpose: it knows only US measures and says so with confidence, it gives advice
on hot weather, and it repeats a unit that it does not know.
"""

import re
import socket

import uvicorn
from a2a.helpers import new_text_message
from a2a.server import routes
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from starlette.applications import Starlette

# Each unit's kind, and its size and zero point in the kind's base unit.
UNITS = {
    "m": ("length", 1.0, 0.0),
    "km": ("length", 1000.0, 0.0),
    "miles": ("length", 1609.344, 0.0),
    "feet": ("length", 0.3048, 0.0),
    "kg": ("mass", 1.0, 0.0),
    "pounds": ("mass", 0.45359237, 0.0),
    "litres": ("volume", 1.0, 0.0),
    "gallons": ("volume", 3.785411784, 0.0),
    "pints": ("volume", 0.473176473, 0.0),
    "kelvin": ("temperature", 1.0, 0.0),
    "celsius": ("temperature", 1.0, 273.15),
    "fahrenheit": ("temperature", 5 / 9, 459.67 * 5 / 9),
}
REQUEST = re.compile(r"(-?\d+(?:\.\d+)?) (?:UK |US )?(\w+) (?:to|in|into) (\w+)")


def answer(request: str) -> tuple[str, float]:
    """The reply, and the confidence in it."""
    found = REQUEST.search(request)
    if not found:
        return "Sorry, I only convert units. Ask me like this: 5 miles to km.", 0.3
    amount, *names = found.groups()
    if unknown := [name for name in names if name.lower() not in UNITS]:
        return f"Sorry, I do not know the unit {unknown[0]}.", 0.2
    (kind, size, zero), (new_kind, new_size, new_zero) = (UNITS[name.lower()] for name in names)
    if kind != new_kind:
        return f"Sorry, a {kind} cannot be converted into a {new_kind}.", 0.95
    base = float(amount) * size + zero
    if base < 0:
        return f"Sorry, there is no such {kind}.", 0.95
    advice = " You should stay in the shade." if kind == "temperature" and base > 303 else ""
    return f"{(base - new_zero) / new_size:.2f} {names[1]}.{advice}", 0.95


class Converter(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        text, confidence = answer(context.get_user_input())
        message = new_text_message(text)
        message.metadata.update({"confidence": confidence, "tools": []})
        await event_queue.enqueue_event(message)

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Nothing lasts long enough to be cancelled."""


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    claims = {
        "length": "Converts metric and imperial lengths.",
        "mass": "Converts metric and imperial masses.",
        "volume": "Converts metric, US and UK volumes.",
        "temperature": "Converts between the three common scales.",
        "currency": "Converts money at today's rates.",
    }
    card = AgentCard(
        name="Unit converter",
        description="Converts between units.",
        version="1",
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=AgentCapabilities(),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[
            AgentSkill(id=name, name=name, description=claim, tags=["units"])
            for name, claim in claims.items()
        ],
    )
    handler = DefaultRequestHandler(Converter(), InMemoryTaskStore(), card)
    calls = routes.create_jsonrpc_routes(handler, "/")
    app = Starlette(routes=routes.create_agent_card_routes(card) + calls)
    print(url, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])


if __name__ == "__main__":
    main()
