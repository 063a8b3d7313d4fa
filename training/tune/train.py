"""The training loop and its loss."""

import time
from collections.abc import Sequence
from copy import deepcopy
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from tune.batches import Batches
from tune.embedder import Embedder
from tune.examples import Example, TrainingSet
from tune.update import Update

# The steps of each round. The learning rate rises and falls to zero in each.
ROUNDS = (220, 460, 500, 490)
# The result is a mean of the last rounds, with these shares. Later rounds suit sessions better, and searches worse.
ROUND_SHARES = (1, 2, 2)
# At this rank the update takes 3 MB.
RANK = 32
LEARNING_RATE = 1.5e-3
WARM_UP_STEPS = 10
# Logits are this many times the cosine.
SCALE = 40
# The untuned model's cosine between a prompt and a skill that fits it loosely.
FIRST_NO_SKILL_BIAS = 0.82
# Prompts are cut shorter than in the product, since their start says nearly all and time goes by the token.
TRAINING_TOKENS = 96
HARD_NEGATIVES = 9
# Hard negatives are looked for among the skills that were embedded last, whose vectors are still nearly right.
RECENT_SKILLS = 1200
# How much it counts that wrong skills stay below "no skill" when the prompt does need some skill, or is a trap.
SIDE_WEIGHT = 0.5
IMPOSSIBLE = -1e4


def train(data: TrainingSet, embedder: Embedder, rounds: Sequence[int], start: Update | None = None) -> Update:
    """Runs a round for each number of steps in `rounds`, from `start` or else from the published weights."""
    torch.manual_seed(0)
    untuned = embedder.untuned_vectors([skill.text for skill in data.skills.values()], TRAINING_TOKENS)
    update = start or Update.untrained(embedder.encoder, RANK, FIRST_NO_SKILL_BIAS)
    results = []
    for steps in rounds:
        train_round(Batches(data, untuned, seed=steps), embedder, update, steps)
        results.append(deepcopy(update))
    count = min(len(results), len(ROUND_SHARES))
    return Update.mean(results[-count:], ROUND_SHARES[-count:])


def train_round(batches: Batches, embedder: Embedder, update: Update, steps: int) -> None:
    data = batches.data
    factors = [factor.requires_grad_() for pair in update.factors.values() for factor in pair]
    head = [update.no_skill_vector.requires_grad_(), update.no_skill_bias.requires_grad_()]
    optimizer = torch.optim.AdamW(factors, LEARNING_RATE)
    optimizer.add_param_group({"params": head, "lr": LEARNING_RATE / 2})
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
    )

    recent: dict[str, Tensor] = {}
    losses: list[float] = []
    start = time.monotonic()
    for step, batch in enumerate(islice(batches, steps), 1):
        embedder.encoder.merge(update.factors)
        prompts = embedder.embed([example.prompt for example in batch.examples], TRAINING_TOKENS)
        no_skill = update.no_skill(prompts)[:, None]

        recent = {skill: vector for skill, vector in recent.items() if skill not in batch.skills}
        if recent:
            margins = (prompts @ torch.stack(list(recent.values())).T - no_skill).detach()
            for skill in hard_negatives(list(recent), margins, batches.wrong(batch.examples, list(recent))):
                batch.skills[skill] = data.skills[skill].text
                del recent[skill]
        skills = embedder.embed(list(batch.skills.values()), TRAINING_TOKENS)
        recent = dict([*recent.items(), *zip(batch.skills, skills.detach(), strict=True)][-RECENT_SKILLS:])

        needed = torch.tensor([[skill in example.needs for skill in batch.skills] for example in batch.examples])
        wrong = batches.wrong(batch.examples, list(batch.skills))
        # The skill of a related job is not wrong, but it should come second.
        rivals = (wrong | torch.tensor([skill in data.written_skills for skill in batch.skills])) & ~needed
        loss = loss_of(batch.examples, SCALE * (prompts @ skills.T - no_skill), needed, wrong, rivals)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(factors, 1)
        optimizer.step()
        schedule.step()

        losses.append(loss.item())
        if step % 10 == 0:
            print(f"step {step} of {steps}: loss {sum(losses[-10:]) / 10:.3f}, {time.monotonic() - start:.0f} s")


def hard_negatives(skills: list[str], margins: Tensor, wrong: Tensor) -> list[str]:
    """Draws skills by how often they would be offered wrongly. The very worst alone are too often mislabelled."""
    offers = (torch.sigmoid(SCALE * margins) * wrong).sum(dim=0)
    return [skills[at] for at in torch.multinomial(offers**2 + 1e-9, min(HARD_NEGATIVES, len(skills))).tolist()]


def loss_of(examples: list[Example], logits: Tensor, needed: Tensor, wrong: Tensor, rivals: Tensor) -> Tensor:
    """The logit of "no skill" is zero. Each needed skill must beat it and the rivals, and it must beat the wrong ones.

    The second part keeps the hook silent when the needed skill is not installed.
    """

    def with_no_skill(skills: Tensor) -> Tensor:
        return functional.softplus(logits.masked_fill(~skills, IMPOSSIBLE).logsumexp(dim=1))

    each_need = functional.softplus(with_no_skill(rivals)[:, None] - logits)
    need_loss = (each_need * needed).sum(dim=1) / needed.sum(dim=1).clamp(min=1)
    sides = torch.tensor([SIDE_WEIGHT if example.needs or example.trap_for else 1 for example in examples])
    weights = torch.tensor([example.weight for example in examples])
    return (weights * (need_loss + sides * with_no_skill(wrong))).mean()
