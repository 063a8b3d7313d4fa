"""Turns texts into vectors, and keeps the frozen layers' work on disk between runs."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from itertools import batched
from pathlib import Path

import torch
from torch import Tensor

from tune.encoder import FIRST_TUNED_LAYER, REVISION, Encoder

# The product cuts a request and a skill here: see src/embedding/local/layout.ts.
REQUEST_TOKENS = 256
SKILL_TOKENS = 96
BATCH_TEXTS = 512


class Embedder:
    def __init__(self, cache: Path) -> None:
        self.encoder = Encoder()
        cache.mkdir(parents=True, exist_ok=True)
        self.database = sqlite3.connect(cache / f"states-{REVISION[:8]}-{FIRST_TUNED_LAYER}.sqlite", timeout=60)

    def token_ids(self, text: str, limit: int) -> list[int]:
        ids: list[int] = self.encoder.tokenizer.encode(text[: limit * 8]).ids
        return ids if len(ids) <= limit else [*ids[: limit - 1], ids[-1]]

    def embed(self, texts: Sequence[str], limit: int) -> Tensor:
        """Returns vectors that carry gradients. Each text is cut at `limit` tokens."""
        return self.vectors([self.token_ids(text, limit) for text in texts])

    @torch.no_grad()
    def embed_all(self, texts: Sequence[str], limit: int = REQUEST_TOKENS) -> Tensor:
        return torch.cat([self.embed(batch, limit) for batch in batched(texts, BATCH_TEXTS)])

    @torch.no_grad()
    def untuned_vectors(self, texts: Sequence[str], limit: int) -> Tensor:
        if self.encoder.factors:
            raise RuntimeError("An update has already been merged into the encoder.")
        token_ids = [self.token_ids(text, limit) for text in texts]
        return torch.cat(self.cached("untuned", token_ids, lambda batch: self.vectors(batch).unbind())).float()

    def vectors(self, token_ids: Sequence[list[int]]) -> Tensor:
        return self.encoder.vectors(self.cached("states", token_ids, self.encoder.lower_states))

    def cached(
        self, table: str, token_ids: Sequence[list[int]], make: Callable[[Sequence[list[int]]], Sequence[Tensor]]
    ) -> list[Tensor]:
        """Returns what `make` gives for each text, in float16, and calls it only for texts that the table lacks."""
        self.database.execute(f"CREATE TABLE IF NOT EXISTS {table} (ids TEXT PRIMARY KEY, states BLOB)")

        def stored(ids: list[int]) -> bytearray:
            row = self.database.execute(f"SELECT states FROM {table} WHERE ids = ?", (json.dumps(ids),)).fetchone()
            return bytearray(row[0] if row else b"")

        for batch in batched([ids for ids in token_ids if not stored(ids)], BATCH_TEXTS):
            blobs = [states.half().numpy().tobytes() for states in make(batch)]
            with self.database:
                rows = zip(map(json.dumps, batch), blobs, strict=True)
                self.database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", rows)
        return [torch.frombuffer(stored(ids), dtype=torch.half).view(-1, self.encoder.width) for ids in token_ids]
