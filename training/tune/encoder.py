"""The publisher's ModernBERT encoder, with low-rank updates on its upper layers.

Texts are packed side by side into rows of one width, so that almost no time goes on padding.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

# These must match scripts/models/sources.ts.
REPOSITORY = "ibm-granite/granite-embedding-97m-multilingual-r2"
REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883"

# The layers below this one are never tuned, so their output can be cached and the product's glosses do not change.
FIRST_TUNED_LAYER = 6
TUNED_MATRICES = ("attn.Wqkv", "attn.Wo", "mlp.Wi", "mlp.Wo")
# About this many tokens go through the layers at once, which keeps their activations in the processor's cache.
CHUNK_TOKENS = 1024
ROW_TOKENS = 128

type Factors = dict[str, tuple[Tensor, Tensor]]
"""For each tuned matrix, the pair (up, down). The update of the matrix is up @ down."""


@dataclass
class Chunk:
    """A few rows of packed texts."""

    states: Tensor
    positions: Tensor
    same_text: Tensor
    texts: list[int]
    """The index of each text among those that were packed."""
    starts: list[int]
    """Where each text starts, counted through all the rows."""


class Encoder:
    def __init__(self) -> None:
        def download(file: str) -> str:
            return hf_hub_download(REPOSITORY, file, revision=REVISION)

        self.config: dict[str, Any] = json.loads(Path(download("config.json")).read_text())
        self.tokenizer = Tokenizer.from_file(download("tokenizer.json"))
        stored = load_file(download("model.safetensors"))
        self.published = {name.removesuffix(".weight"): weight.float() for name, weight in stored.items()}
        self.width: int = self.config["hidden_size"]
        self.layers: int = self.config["num_hidden_layers"]
        self.factors: Factors = {}
        self.weights = dict(self.published)
        self.transposed: dict[str, Tensor] = {}

    def tuned_names(self) -> list[str]:
        layers = range(FIRST_TUNED_LAYER, self.layers)
        return [f"layers.{layer}.{matrix}" for layer in layers for matrix in TUNED_MATRICES]

    @torch.no_grad()
    def merge(self, factors: Factors) -> None:
        """Adds the updates to the published weights. Call it again whenever the factors change."""
        self.factors = factors
        for name, (up, down) in factors.items():
            self.weights[name] = torch.addmm(self.published[name], up, down)
            self.transposed[name] = torch.addmm(self.published[name].T, down.T, up.T).contiguous()

    @torch.no_grad()
    def lower_states(self, token_ids: Sequence[list[int]]) -> list[Tensor]:
        """Returns each text's token states after the frozen layers."""
        table = self.published["embeddings.tok_embeddings"]
        results: dict[int, Tensor] = {}
        for chunk in pack([self.norm(table[ids], "embeddings.norm") for ids in token_ids]):
            states = chunk.states
            for layer in range(FIRST_TUNED_LAYER):
                states = self.feed_forward(self.attend(states, chunk, layer), layer)
            for text, start in zip(chunk.texts, chunk.starts, strict=True):
                results[text] = states.flatten(0, 1)[start : start + len(token_ids[text])]
        return [results[text] for text in range(len(token_ids))]

    def vectors(self, lower_states: Sequence[Tensor]) -> Tensor:
        """Runs the tuned layers, and returns one unit vector for each text."""
        pooled: list[Tensor] = []
        order: list[int] = []
        last = self.layers - 1
        for chunk in pack(lower_states):
            states = chunk.states
            for layer in range(FIRST_TUNED_LAYER, last):
                states = self.feed_forward(self.attend(states, chunk, layer), layer)
            pooled.append(self.attend(states, chunk, last).flatten(0, 1)[chunk.starts])
            order += chunk.texts
        # A text's vector is the state of its first token, so the last MLP skips the others.
        first_tokens = self.feed_forward(torch.cat(pooled)[torch.tensor(order).argsort()], last)
        return functional.normalize(self.norm(first_tokens, "final_norm"), dim=-1)

    def attend(self, states: Tensor, chunk: Chunk, layer: int) -> Tensor:
        is_global = layer % self.config["global_attn_every_n_layers"] == 0
        normed = states if layer == 0 else self.norm(states, f"layers.{layer}.attn_norm")
        mixed = self.product(normed, f"layers.{layer}.attn.Wqkv")
        queries, keys, values = mixed.view(*mixed.shape[:2], 3, self.config["num_attention_heads"], -1).unbind(2)

        pairs = queries.shape[-1] // 2
        theta = self.config["global_rope_theta" if is_global else "local_rope_theta"]
        angles = chunk.positions[:, :, None, None] / theta ** (torch.arange(pairs) / pairs)
        cos, sin = angles.cos(), angles.sin()

        def rotate(heads: Tensor) -> Tensor:
            first, second = heads.chunk(2, dim=-1)
            return torch.cat((first * cos - second * sin, second * cos + first * sin), dim=-1)

        visible = chunk.same_text
        if not is_global:
            places = torch.arange(states.shape[1])
            visible = visible & ((places[:, None] - places).abs() <= self.config["local_attention"] // 2)
        attended = functional.scaled_dot_product_attention(
            rotate(queries).transpose(1, 2), rotate(keys).transpose(1, 2), values.transpose(1, 2), visible[:, None]
        )
        return states + self.product(attended.transpose(1, 2).flatten(2), f"layers.{layer}.attn.Wo")

    def feed_forward(self, states: Tensor, layer: int) -> Tensor:
        both = self.product(self.norm(states, f"layers.{layer}.mlp_norm"), f"layers.{layer}.mlp.Wi")
        gate, gated = both.chunk(2, dim=-1)
        return states + self.product(functional.silu(gate) * gated, f"layers.{layer}.mlp.Wo")

    def norm(self, states: Tensor, name: str) -> Tensor:
        return functional.layer_norm(states, [self.width], self.published[name], eps=self.config["norm_eps"])

    def product(self, inputs: Tensor, name: str) -> Tensor:
        if name not in self.factors or not torch.is_grad_enabled():
            return linear(inputs, self.weights[name])
        apply: Any = TunedProduct.apply
        outputs: Tensor = apply(inputs, self.weights[name], self.transposed[name], *self.factors[name])
        return outputs


class TunedProduct(torch.autograd.Function):
    """A product with merged weights, whose gradient goes straight to the two factors of their update."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weights: Tensor, transposed: Tensor, up: Tensor, down: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, transposed, up, down)
        return linear(inputs, weights)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        inputs, transposed, up, down = ctx.saved_tensors
        gradient, rows = gradients[0].flatten(0, -2), inputs.flatten(0, -2)
        of_inputs = linear(gradient, transposed).view_as(inputs) if ctx.needs_input_grad[0] else None
        of_up = (linear(rows, down).T @ gradient).T
        of_down = linear(gradient, up.T.contiguous()).T @ rows
        return of_inputs, None, None, of_up, of_down


def linear(inputs: Tensor, weights: Tensor) -> Tensor:
    """Multiplies with oneDNN where there is one. On AMD processors it is nearly twice as fast as PyTorch's default."""
    if not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        return functional.linear(inputs, weights)
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weights, None, "none", [], "")
    return outputs


def pack(texts: Sequence[Tensor]) -> Iterator[Chunk]:
    """Puts each text, longest first, into the first row that has room for it."""
    rows: list[list[int]] = []
    room: list[int] = []
    for text in sorted(range(len(texts)), key=lambda text: -len(texts[text])):
        length = len(texts[text])
        row = next((row for row, free in enumerate(room) if free >= length), len(rows))
        if row == len(rows):
            rows.append([])
            room.append(max(ROW_TOKENS, length))
        rows[row].append(text)
        room[row] -= length

    while rows:
        width = max(ROW_TOKENS, len(texts[rows[0][0]]))
        count = CHUNK_TOKENS // width
        yield fill_chunk(texts, rows[:count], width)
        rows = rows[count:]


def fill_chunk(texts: Sequence[Tensor], rows: list[list[int]], width: int) -> Chunk:
    states = torch.zeros(len(rows), width, texts[0].shape[-1])
    positions = torch.zeros(len(rows), width)
    owners = torch.full((len(rows), width), -1)
    starts = []
    for row, row_texts in enumerate(rows):
        start = 0
        for text in row_texts:
            end = start + len(texts[text])
            states[row, start:end] = texts[text]
            positions[row, start:end] = torch.arange(end - start)
            owners[row, start:end] = text
            starts.append(row * width + start)
            start = end
    same_text = owners[:, :, None] == owners[:, None, :]
    return Chunk(states, positions, same_text, [text for row in rows for text in row], starts)
