"""Writes encoders.json: what sentence-transformers computes for a few texts.

Run it with sentence-transformers installed. A Rust test holds our encoders to these figures.
"""

import json
from pathlib import Path

from sentence_transformers import CrossEncoder, SentenceTransformer

MAX_TOKENS = 256
TEXTS = [
    "How long do I have to return a library book?",
    "Extends the due date of a loan by three weeks, unless somebody else is waiting.",
    "Crème BRÛLÉE, 天气 and an emoji 🙂: list_loans(member_id=42)",
    "",
    "A very long description that has to be cut. " * 40,
]


def embed(name: str) -> list[list[float]]:
    model = SentenceTransformer(name, device="cpu")
    model.max_seq_length = MAX_TOKENS
    vectors = model.encode(TEXTS, normalize_embeddings=True)
    return [[round(float(value), 7) for value in vector] for vector in vectors]


def main() -> None:
    reranker = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", max_length=MAX_TOKENS)
    logits = reranker.predict([(TEXTS[0], text) for text in TEXTS])
    names = ["sentence-transformers/all-MiniLM-L6-v2", "intfloat/e5-small-v2"]
    reference = {
        "texts": TEXTS,
        "embeddings": {name: embed(name) for name in names},
        "logits": [round(float(logit), 6) for logit in logits],
    }
    Path(__file__).with_suffix(".json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
