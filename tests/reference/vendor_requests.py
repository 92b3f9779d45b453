"""Checks recorded requests against the types of each vendor's own SDK. It contacts nobody.

Usage: python vendor_requests.py FILE, where FILE holds a JSON list of [protocol, body].
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import botocore.session
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from botocore.validate import validate_parameters
from google.genai import types as gemini
from ollama._types import ChatRequest
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter

Body = dict[str, Any]


def settled(value: Any) -> Any:
    """Pydantic checks the items of an iterable only when they are read."""
    if isinstance(value, dict):
        return {key: settled(field) for key, field in value.items()}
    if isinstance(value, list | Iterator):
        return [settled(item) for item in value]
    return value


def typed_dict(params: Any) -> Callable[[Body], None]:
    adapter = TypeAdapter(params)

    def check(body: Body) -> None:
        # Validation drops a field that the type does not know.
        assert settled(adapter.validate_python(body)) == body, body

    return check


check_message = typed_dict(MessageCreateParamsNonStreaming)


def check_anthropic(body: Body) -> None:
    # The SDK speaks a later version of the API than tooljury, one that has dropped the temperature.
    body.pop("temperature")
    for tool in body["tools"]:
        # Its type for a schema names a few keywords and lets the others pass.
        tool["input_schema"] = {"type": tool["input_schema"]["type"]}
    check_message(body)


def check_gemini(body: Body) -> None:
    for content in [body["systemInstruction"], *body["contents"]]:
        gemini.Content.model_validate(content)
    gemini.Tool.model_validate(body["tools"][0])
    gemini.GenerationConfig.model_validate(body["generationConfig"])


def check_bedrock(body: Body) -> None:
    service = botocore.session.get_session().get_service_model("bedrock-runtime")
    validate_parameters({"modelId": "m", **body}, service.operation_model("Converse").input_shape)


CHECKS: dict[str, Callable[[Body], object]] = {
    "Chat": typed_dict(CompletionCreateParamsNonStreaming),
    "Responses": typed_dict(ResponseCreateParamsNonStreaming),
    "Anthropic": check_anthropic,
    "Gemini": check_gemini,
    "Bedrock": check_bedrock,
    "Ollama": ChatRequest.model_validate,
}


def main(path: str) -> None:
    requests = json.loads(Path(path).read_text())
    for protocol, body in requests:
        CHECKS[protocol](body)
    print(f"{len(requests)} requests of {len({protocol for protocol, _ in requests})} protocols")


if __name__ == "__main__":
    main(sys.argv[1])
