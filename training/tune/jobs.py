"""Reads the jobs in `data/`, and makes more skills from them: longer ones, broader ones, and narrower ones."""

import random
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from tune.bench import Row, Skill, make_skill, shorten

LINE_BREAK = " ⏎ "
# Real descriptions are several times as long as most of ours, and many cover more than one job.
JOINED_DESCRIPTIONS = 3
PLATFORM_PROMPTS = 6
PLATFORM_WORDINGS = ("{label} only. {text}", "{text} Use in {label} projects.", "For {label} codebases: {text}")


@dataclass
class Topic:
    """Skills that do one job, with prompts that need one of them, and traps that must not get them."""

    skills: list[str]
    acceptable: set[str]
    """Skills that are never counted as wrong for these prompts."""
    prompts: list[str] = field(default_factory=list)
    traps: list[str] = field(default_factory=list)
    unjudged: set[str] = field(default_factory=set)
    """Skills that nobody has compared with these prompts, and that may well fit."""


@dataclass
class Platforms:
    """Skills that do a job for one language or product alone."""

    topics: list[Topic] = field(default_factory=list)
    skills_by_signs: dict[str, set[str]] = field(default_factory=dict)

    def skills_shown_by(self, prompt: str) -> set[str]:
        shown = (skills for signs, skills in self.skills_by_signs.items() if re.search(signs, prompt, re.IGNORECASE))
        return set().union(*shown)


class Jobs:
    def __init__(self, folder: Path) -> None:
        self.random = random.Random(0)
        files = {path.stem: read_toml(path) for path in sorted((folder / "jobs").glob("*.toml"))}
        self.written = {
            job: [make_skill(f"{job}/{name}", name, description) for name, description in file["skills"].items()]
            for job, file in files.items()
        }
        self.skills = {skill.id: skill for skills in self.written.values() for skill in skills}
        self.topics = {
            job: Topic(
                [skill.id for skill in self.written[job]] + file["pool"],
                set(),
                lines_of(file["prompts"]),
                lines_of(file.get("traps", "")),
            )
            for job, file in files.items()
        }
        for job, file in files.items():
            if unknown := set(file["related"]) - files.keys():
                raise ValueError(f"{folder}/jobs/{job}.toml names jobs that have no file: {', '.join(unknown)}")
            self.add_joined_skills(job, file["related"])
        for job, file in files.items():
            self.topics[job].acceptable = {
                skill for other in [job, *file["related"]] for skill in self.topics[other].skills
            }

        platforms = read_toml(folder / "platforms.toml")
        self.general_skills = {skill for job in platforms["jobs"] for skill in self.topics[job].skills}
        self.platforms = Platforms()
        for name, platform in platforms["platforms"].items():
            topics = [self.platform_topic(job, name, platform) for job in platforms["jobs"]]
            self.platforms.topics += topics
            self.platforms.skills_by_signs[platform["signs"]] = {topic.skills[0] for topic in topics}

    def add_joined_skills(self, job: str, related: list[str]) -> None:
        """Lengthens each English description with others of its job, and every third with one of a related job."""
        for at, skill in enumerate(self.english_skills(job)):
            others = [other for other in self.english_skills(job) if other != skill]
            parts = [skill, *self.random.sample(others, min(len(others), JOINED_DESCRIPTIONS - 1))]
            jobs = [job]
            if related and at % 3 == 2:
                jobs.append(self.random.choice(related))
                parts.insert(1, self.random.choice(self.english_skills(jobs[1])))
            joined = Skill(f"{skill.id}/joined", skill.name, " ".join(part.description for part in parts))
            self.skills[joined.id] = joined
            for covered in jobs:
                self.topics[covered].skills.append(joined.id)

    def platform_topic(self, job: str, name: str, platform: Row) -> Topic:
        general, other = self.random.choices(self.english_skills(job), k=2)
        text = self.random.choice(PLATFORM_WORDINGS).format(label=platform["label"], text=general.description)
        skill = Skill(f"{general.id}/{name}", f"{name}-{general.name}", f"{text} {other.description}")
        self.skills[skill.id] = skill
        plain = [line for line in self.topics[job].prompts if not re.search(platform["signs"], line, re.IGNORECASE)]
        prompts = [
            " ".join(self.random.sample([prompt, self.random.choice(platform["mentions"])], 2))
            for prompt in self.random.choices(plain, k=PLATFORM_PROMPTS)
        ]
        return Topic([skill.id], {skill.id} | self.topics[job].acceptable, prompts, plain)

    def english_skills(self, job: str) -> list[Skill]:
        return [skill for skill in self.written[job] if skill.description.isascii()] or self.written[job]


def read_toml(path: Path) -> Row:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path}: {error}") from error


def lines_of(text: str) -> list[str]:
    return [prompt_of(line) for line in text.splitlines() if line.strip()]


def prompt_of(line: str) -> str:
    return shorten(line.replace(LINE_BREAK, "\n"))
