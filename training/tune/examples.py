"""Gathers the training examples from `data/` and from the parts of the benchmark that are not held out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tune.bench import Bench, Row, Skill, shorten
from tune.jobs import Jobs, Platforms, Topic, lines_of, prompt_of, read_toml

# Real prompts are few, and they are what the hook hears.
REAL_WEIGHT = 2


@dataclass
class Example:
    prompt: str
    needs: list[str] = field(default_factory=list)
    acceptable: set[str] = field(default_factory=set)
    trap_for: list[str] = field(default_factory=list)
    """If there are any, only these skills are known to be wrong."""
    unjudged: set[str] = field(default_factory=set)
    weight: float = 1


@dataclass
class TrainingSet:
    skills: dict[str, Skill]
    """Every skill that an example names. A held-out one is only ever named as acceptable."""
    written_skills: set[str]
    jobs: list[Topic]
    platforms: Platforms
    pool_topics: list[Topic]
    real_prompts: list[Example]
    written_turns: list[Example]
    no_skill_prompts: list[Example]


def load_training_set(bench: Bench, folder: Path) -> TrainingSet:
    jobs = Jobs(folder)
    job_topics: dict[str, Topic] = {}
    jobs_of: dict[str, list[Topic]] = defaultdict(list)
    for job, topic in jobs.topics.items():
        trained = replace(topic, skills=[skill for skill in topic.skills if skill not in bench.held_out_skills])
        job_topics[job] = trained
        for skill in topic.skills:
            jobs_of[skill].append(trained)

    pool_topics = read_pool_topics(bench, jobs_of)
    for topic in pool_topics:
        # A request for one product's skill is often a bug report too, or a request for tests or a review.
        topic.unjudged = jobs.general_skills
    real_prompts = read_real_prompts(bench, jobs_of)
    turns = [turn for path in sorted((folder / "sessions").glob("*.txt")) for turn in read_turns(path, job_topics)]
    no_skill_files = sorted((folder / "none").glob("*.toml"))
    no_skill = [Example(line) for path in no_skill_files for line in lines_of(read_toml(path)["prompts"])]

    known = bench.skills | jobs.skills
    named = set(jobs.skills).union(*(topic.acceptable for topic in [*job_topics.values(), *pool_topics]))
    named = named.union(*(example.acceptable for example in real_prompts))
    if unknown := named - known.keys():
        raise ValueError(f"{folder} names skills that the benchmark lacks: {', '.join(sorted(unknown))}")
    skills = {skill: known[skill] for skill in sorted(named)}
    return TrainingSet(
        skills, set(jobs.skills), list(job_topics.values()), jobs.platforms, pool_topics, real_prompts, turns, no_skill
    )


def read_turns(path: Path, jobs: dict[str, Topic]) -> Iterator[Example]:
    """Reads lines of the form `needed jobs | fine jobs | prompt`."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line.strip():
            continue
        try:
            *labels, prompt = line.split(" | ", 2)
            needed, fine = ([jobs[job] for job in label.split(", ") if job != "-"] for label in labels)
        except KeyError as error:
            raise ValueError(f"{path}:{number} names the job {error}, which has no file.") from error
        except ValueError as error:
            raise ValueError(f"{path}:{number} is not of the form `needed jobs | fine jobs | prompt`.") from error
        yield labelled_example(prompt_of(prompt), needed, fine)


def labelled_example(prompt: str, needed: list[Topic], fine: list[Topic]) -> Example:
    acceptable = set[str]().union(*(job.acceptable for job in needed), *(job.skills for job in fine))
    return Example(prompt, [skill for job in needed for skill in job.skills], acceptable)


def read_pool_topics(bench: Bench, jobs_of: dict[str, list[Topic]]) -> list[Topic]:
    """Returns a topic for each benchmark skill that has requests of its own."""
    topics: dict[str, Topic] = {}

    def topic_of(skill: str) -> Topic:
        return topics.setdefault(skill, Topic([skill], {skill}.union(*(job.acceptable for job in jobs_of[skill]))))

    for row in bench.training_requests:
        if row["skill"] not in bench.held_out_skills:
            topic_of(row["skill"]).prompts += [row["short"], row["situation"], row["other_language"]]
            topic_of(row["skill"]).traps.append(row["trap"])
    for query in filter(bench.is_trained, bench.queries):
        for skill in query["gold"]:
            topic_of(skill).prompts.append(shorten(query["query"]))
            topic_of(skill).acceptable.update(query["gold"])
        for skill in query.get("not", []):
            topic_of(skill).traps.append(shorten(query["query"]))
    return list(topics.values())


def read_real_prompts(bench: Bench, jobs_of: dict[str, list[Topic]]) -> list[Example]:
    """The labels name held-out skills, so a prompt learns to find the other skills that do the same jobs."""
    ids = {
        (library, bench.skills[skill].name): skill for library, skills in bench.libraries.items() for skill in skills
    }
    held_out_texts = {query["query"].strip() for query in bench.queries if not bench.is_trained(query)}

    def labelled(row: Row, label: str) -> list[str]:
        return [ids[library, name] for library, labels in row["labels"].items() for name in labels[label]]

    examples: dict[str, Example] = {}
    for row in bench.trained_sessions:
        if row["prompt"].strip() in held_out_texts:
            continue
        needs, fine = labelled(row, "needs"), labelled(row, "fine")
        needed_jobs, fine_jobs = ([job for skill in skills for job in jobs_of[skill]] for skills in (needs, fine))
        example = labelled_example(shorten(row["prompt"]), needed_jobs, fine_jobs)
        examples[example.prompt] = replace(example, acceptable={*needs, *fine, *example.acceptable}, weight=REAL_WEIGHT)
    return list(examples.values())
