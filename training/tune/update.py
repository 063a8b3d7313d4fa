"""What training produces: low-rank updates of the upper layers, and the "no skill" head."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from tune.encoder import Encoder, Factors


@dataclass
class Update:
    factors: Factors
    no_skill_vector: Tensor
    no_skill_bias: Tensor

    @classmethod
    def untrained(cls, encoder: Encoder, rank: int, no_skill_bias: float) -> Self:
        factors = {}
        for name in encoder.tuned_names():
            outputs, inputs = encoder.published[name].shape
            factors[name] = (torch.zeros(outputs, rank), torch.randn(rank, inputs) / (3 * inputs) ** 0.5)
        return cls(factors, torch.zeros(encoder.width), torch.tensor([no_skill_bias]))

    @classmethod
    def load(cls, path: Path) -> Self:
        tensors = {name.removesuffix(".weight"): tensor.float() for name, tensor in load_file(path).items()}
        names = [name.removesuffix(".up") for name in tensors if name.endswith(".up")]
        factors = {name: (tensors[f"{name}.up"], tensors[f"{name}.down"]) for name in names}
        return cls(factors, tensors["no_skill.vector"], tensors["no_skill.bias"])

    @classmethod
    def mean(cls, updates: Sequence[Self], shares: Sequence[float]) -> Self:
        """Each factor is averaged on its own, which is sound only for updates that grew from one another."""

        def mean_of(tensors: list[Tensor]) -> Tensor:
            parts = [share * tensor.detach() for share, tensor in zip(shares, tensors, strict=True)]
            return torch.stack(parts).sum(dim=0) / sum(shares)

        def factor(name: str, side: int) -> Tensor:
            return mean_of([update.factors[name][side] for update in updates])

        return cls(
            {name: (factor(name, 0), factor(name, 1)) for name in updates[0].factors},
            mean_of([update.no_skill_vector for update in updates]),
            mean_of([update.no_skill_bias for update in updates]),
        )

    def save(self, path: Path) -> None:
        """Stores bfloat16 tensors that are named like the publisher's, so that the build has one reader for both."""
        tensors = {"no_skill.vector": self.no_skill_vector, "no_skill.bias": self.no_skill_bias}
        for name, (up, down) in self.factors.items():
            tensors |= {f"{name}.up": up, f"{name}.down": down}
        save_file({f"{name}.weight": tensor.detach().bfloat16().contiguous() for name, tensor in tensors.items()}, path)

    def no_skill(self, prompts: Tensor) -> Tensor:
        """Returns, for each prompt's vector, the cosine that a skill must beat to be more likely needed than not."""
        return prompts @ self.no_skill_vector + self.no_skill_bias
