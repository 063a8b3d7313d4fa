"""The command: trains the update, writes it with the tests' reference vectors, and measures it."""

import argparse
import json
from pathlib import Path

import torch

from tune.bench import Bench, read_rows
from tune.embedder import REQUEST_TOKENS, Embedder
from tune.examples import load_training_set
from tune.measure import measure
from tune.train import ROUNDS, train
from tune.update import Update

TRAINING = Path(__file__).parent.parent
UPDATE = TRAINING / "update.safetensors"
PUBLISHED_VECTORS = TRAINING / "published-vectors.jsonl"
TUNED_VECTORS = TRAINING.parent / "test/fixtures/tuned-vectors.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tune", description="Tunes the bundled multilingual model.")
    parser.add_argument("bench", type=Path, help="the benchmark folder")
    parser.add_argument("--measure", action="store_true", help="only measure the update that is there")
    parser.add_argument("--errors", action="store_true", help="list the held-out prompts that it gets wrong")
    parser.add_argument("--resume", action="store_true", help="start from the update that is there")
    parser.add_argument("--steps", type=int, nargs="+", default=ROUNDS, help="for each round; default: %(default)s")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/skill-router-training")
    arguments = parser.parse_args()
    if min(arguments.steps) < 1:
        parser.error("--steps must be 1 or more")

    try:
        bench = Bench(arguments.bench)
        data = load_training_set(bench, TRAINING / "data")
    except (OSError, ValueError) as error:
        parser.exit(1, f"{error}\n")
    embedder = Embedder(arguments.cache)
    if not arguments.measure:
        check_encoder(embedder)
        start = Update.load(UPDATE) if arguments.resume else None
        train(data, embedder, arguments.steps, start).save(UPDATE)
        write_tuned_vectors(embedder, Update.load(UPDATE))
    measure(bench, embedder, Update.load(UPDATE), show_errors=arguments.errors)


def check_encoder(embedder: Embedder) -> None:
    """Compares our forward pass, before tuning, with vectors that Transformers made from the same weights."""
    rows = read_rows(PUBLISHED_VECTORS)
    ours = embedder.embed_all([row["text"] for row in rows])
    if not torch.allclose(ours, torch.tensor([row["vector"] for row in rows]), atol=1e-3):
        raise SystemExit(f"The untuned encoder does not give the vectors in {PUBLISHED_VECTORS}.")


def write_tuned_vectors(embedder: Embedder, update: Update) -> None:
    """The product's tests compare the built graph with these."""
    embedder.encoder.merge(update.factors)
    texts = [row["text"] for row in read_rows(PUBLISHED_VECTORS)]
    with TUNED_VECTORS.open("w", encoding="utf-8", newline="\n") as file:
        for text, vector in zip(texts, embedder.embed_all(texts), strict=True):
            row = {
                "text": text,
                "ids": embedder.token_ids(text, REQUEST_TOKENS),
                "vector": [round(value, 4) for value in vector.tolist()],
                "noSkill": round(update.no_skill(vector).item(), 4),
            }
            print(json.dumps(row, ensure_ascii=False, separators=(",", ":")), file=file)


main()
