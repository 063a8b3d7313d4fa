"""Chooses the prompts and skills of each training step, and says which skills are wrong for which prompts."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import torch
from torch import Tensor
from torch.nn import functional

from tune.bench import Skill
from tune.examples import Example, TrainingSet
from tune.jobs import Topic

# What one step takes. Together they make about 8,000 tokens.
POOL_GROUPS = 3
POOL_GROUP_SIZE = 3
POOL_PROMPTS = 3
JOBS = 12
JOB_SKILLS = 2
JOB_PROMPTS = 4
PLATFORM_TOPICS = 1
REAL_PROMPTS_WITH_NEED = 2
REAL_PROMPTS_WITHOUT = 4
TURNS_WITH_NEED = 17
TURNS_WITHOUT = 19
NO_SKILL_PROMPTS = 5
# A skill costs twice the tokens of a prompt, so turns that need the same job share this many.
SKILLS_FOR_A_TURN = 3

# Above this cosine of centred, untuned vectors, two skills may do the same job, and neither is a negative of the other.
SAME_JOB_COSINE = 0.5
# A job's skills come round often. Each has this many wordings, so that the model does not learn one by heart.
WORDINGS = 4
# Real prompts are longer than most of ours, and say other things besides. So this share of ours is joined to a remark.
WITH_REMARK = 0.15
MAX_REMARK_CHARACTERS = 160


@dataclass
class Batch:
    examples: list[Example]
    skills: dict[str, str]
    """The text of each skill, by its id."""


class Batches:
    def __init__(self, data: TrainingSet, untuned_vectors: Tensor, seed: int) -> None:
        self.data = data
        self.random = random.Random(seed)
        self.places = {skill: place for place, skill in enumerate(data.skills)}
        centred = functional.normalize(untuned_vectors - untuned_vectors.mean(dim=0), dim=-1)
        self.cosines = centred @ centred.T
        # The job files say which of their own skills are related, so nothing is guessed about those pairs.
        written = torch.tensor([skill in data.written_skills for skill in data.skills])
        self.same_job = (self.cosines > SAME_JOB_COSINE) & ~(written[:, None] & written)
        self.same_job.fill_diagonal_(True)
        remarks = [example.prompt for example in data.real_prompts + data.no_skill_prompts if not example.acceptable]
        self.remarks = [remark for remark in remarks if len(remark) <= MAX_REMARK_CHARACTERS]

    def __iter__(self) -> Iterator[Batch]:
        pool_groups = self.pool_groups()
        job_prompts = [self.endless(job.prompts) for job in self.data.jobs]
        jobs = self.endless([at for at, job in enumerate(self.data.jobs) for _ in job.prompts[::JOB_PROMPTS]])
        platform_topics = self.endless(self.data.platforms.topics)
        turns = [
            (self.endless([example for example in examples if bool(example.needs) == has_need]), count)
            for examples, has_need, count in (
                (self.data.real_prompts, True, REAL_PROMPTS_WITH_NEED),
                (self.data.real_prompts, False, REAL_PROMPTS_WITHOUT),
                (self.data.written_turns, True, TURNS_WITH_NEED),
                (self.data.written_turns, False, TURNS_WITHOUT),
            )
        ]
        no_skill_prompts = self.endless(self.data.no_skill_prompts)
        while True:
            batch = Batch([], {})
            for group in islice(pool_groups, POOL_GROUPS):
                for topic in group:
                    self.add_topic(batch, topic, self.some(topic.prompts, POOL_PROMPTS))
                    batch.skills |= {skill: self.data.skills[skill].text for skill in topic.skills}
            for at in islice(jobs, JOBS):
                prompts = [self.with_remark(prompt) for prompt in islice(job_prompts[at], JOB_PROMPTS)]
                self.add_topic(batch, self.data.jobs[at], prompts)
                self.add_skills(batch, self.some(self.data.jobs[at].skills, JOB_SKILLS))
            for topic in islice(platform_topics, PLATFORM_TOPICS):
                self.add_topic(batch, topic, self.some(topic.prompts, 1))
                batch.skills |= {skill: self.data.skills[skill].text for skill in topic.skills}
            for example in chain.from_iterable(islice(examples, count) for examples, count in turns):
                batch.examples.append(example)
                if len(batch.skills.keys() & example.needs) < SKILLS_FOR_A_TURN:
                    self.add_skills(batch, self.some(example.needs, 1))
            for example in islice(no_skill_prompts, NO_SKILL_PROMPTS):
                batch.examples.append(Example(self.with_remark(example.prompt)))
            yield batch

    def wrong(self, examples: list[Example], skills: list[str]) -> Tensor:
        """Returns a row for each example, which is true for the skills that it must not get."""
        same_job = self.same_job[:, [self.places[skill] for skill in skills]]

        def row(example: Example) -> Tensor:
            if example.trap_for:
                return torch.tensor([skill in example.trap_for for skill in skills])
            acceptable = example.acceptable | self.data.platforms.skills_shown_by(example.prompt)
            judged = torch.tensor([skill not in example.unjudged for skill in skills])
            return judged & ~same_job[[self.places[skill] for skill in acceptable]].any(dim=0)

        return torch.stack([row(example) for example in examples])

    def with_remark(self, prompt: str) -> str:
        if self.random.random() >= WITH_REMARK:
            return prompt
        return self.random.choice([". ", "\n", ", "]).join(self.some([prompt, self.random.choice(self.remarks)], 2))

    def add_topic(self, batch: Batch, topic: Topic, prompts: list[str]) -> None:
        batch.examples += [
            Example(prompt, topic.skills, topic.acceptable, unjudged=topic.unjudged) for prompt in prompts
        ]
        batch.examples += [Example(trap, trap_for=topic.skills) for trap in self.some(topic.traps, 1)]

    def add_skills(self, batch: Batch, skills: list[str]) -> None:
        for skill in skills:
            batch.skills.setdefault(skill, reword(self.data.skills[skill], self.random.randrange(WORDINGS)))

    def pool_groups(self) -> Iterator[list[Topic]]:
        """Goes through the topics in groups of near neighbours, so that each is a hard negative for the others."""
        topics = self.data.pool_topics
        places = [self.places[topic.skills[0]] for topic in topics]
        nearness = self.cosines.masked_fill(self.same_job, -1)[places][:, places]
        while True:
            used = torch.zeros(len(topics), dtype=torch.bool)
            for first in self.some(range(len(topics)), len(topics)):
                if not used[first]:
                    group = [first, *nearness[first].masked_fill(used, -1).topk(POOL_GROUP_SIZE - 1).indices.tolist()]
                    used[group] = True
                    yield [topics[at] for at in group]

    def endless[T](self, items: Sequence[T]) -> Iterator[T]:
        while items:
            yield from self.some(items, len(items))

    def some[T](self, items: Sequence[T], count: int) -> list[T]:
        return self.random.sample(items, min(count, len(items)))


def reword(skill: Skill, wording: int) -> str:
    """Wording 0 is the whole text. The others leave out some sentences, and wording 1 leaves out the name too."""
    if wording == 0:
        return skill.text
    chance = random.Random(f"{skill.id} {wording}")
    sentences = re.split(r"(?<=[.!?]) |(?<=。)", skill.description)
    description = " ".join(sentence for sentence in sentences if chance.random() < 0.65) or sentences[0]
    return description if wording == 1 else Skill(skill.id, skill.name, description).text
