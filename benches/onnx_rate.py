"""Prints how many texts a second onnxruntime embeds with all-MiniLM-L6-v2, at its best batch size.

Usage: python onnx_rate.py FILE, where FILE holds a JSON list of texts.
"""

import json
import sys
import time
from pathlib import Path

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"


def rate(
    session: onnxruntime.InferenceSession, tokenizer: Tokenizer, texts: list[str], size: int
) -> float:
    started = time.perf_counter()
    for first in range(0, len(texts), size):
        batch = tokenizer.encode_batch(texts[first : first + size])
        ids = numpy.array([text.ids for text in batch], dtype=numpy.int64)
        mask = numpy.array([text.attention_mask for text in batch], dtype=numpy.int64)
        session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
    return len(texts) / (time.perf_counter() - started)


def main(path: Path) -> None:
    # Sorted by length, so that it wastes little on padding.
    texts: list[str] = sorted(json.loads(path.read_text(encoding="utf-8")), key=len)
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.enable_truncation(256)
    tokenizer.enable_padding()
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    print(max(rate(session, tokenizer, texts, size) for size in [1, 8, 32]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
