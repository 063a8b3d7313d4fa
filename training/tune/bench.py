"""Reads the benchmark folder, and says which parts of it are held out from training."""

import gzip
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

SPLIT = json.loads((Path(__file__).parent.parent / "split.json").read_text())

# The product leaves out of a skill's text the sentences that say what it is not for. This finds the usual ones.
REFUSAL = re.compile(
    r"(\b(do not|don't|does not|never|should not) (be )?(use|trigger|invoke|activate|cover|handle)|\bnot (for|when)\b"
    r"|不适用|不要用|不用于|不触发|не использ)([^.。]|\.(?=\S))*"
    r"|(?<=[.;] )(For|If) [^.]{1,200}?, (see|use) [\w`/-]+( instead)?(?=\.|$)",
    re.IGNORECASE,
)

type Row = dict[str, Any]


@dataclass(frozen=True)
class Skill:
    id: str
    name: str
    description: str

    @property
    def text(self) -> str:
        """What the product gives the model to read."""
        return f"{self.name.replace('-', ' ')}. {self.description}"


class Bench:
    def __init__(self, folder: Path) -> None:
        with gzip.open(folder / "skills.jsonl.gz", "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        self.skills = {row["id"]: read_skill(row) for row in rows}
        self.libraries: dict[str, list[str]] = {
            "library": [row["id"] for row in rows if row["library"]],
            "coder": json.loads((folder / "coder-library.json").read_text(encoding="utf-8")),
        }
        self.held_out_skills = {skill for name in SPLIT["skills"]["heldOut"] for skill in self.libraries[name]}
        self.queries = read_rows(folder / "queries.jsonl") + read_rows(folder / "typed-queries.jsonl")
        self.training_requests = read_rows(folder / "training-requests.jsonl")
        sessions = read_rows(folder / "sessions.jsonl")
        self.trained_sessions = [row for row in sessions if row["repo"] in SPLIT["sessionRepos"]["trained"]]
        self.held_out_sessions = [row for row in sessions if row["repo"] in SPLIT["sessionRepos"]["heldOut"]]

    def is_trained(self, query: Row) -> bool:
        named = {*query["gold"], *query.get("not", [])}
        return query["set"] in SPLIT["querySets"]["trained"] and not named & self.held_out_skills


def shorten(prompt: str) -> str:
    """Keeps the start and the end of a long prompt, since people ask before or after what they paste."""
    prompt = prompt.strip()
    return prompt if len(prompt) <= 420 else f"{prompt[:280]}\n{prompt[-140:]}"


def make_skill(skill_id: str, name: str, description: str) -> Skill:
    return Skill(skill_id, name, REFUSAL.sub("", " ".join(description.split())).strip())


def read_skill(row: Row) -> Skill:
    front_matter = row["text"].partition("---")[2].partition("\n---")[0]
    try:
        fields = yaml.load(front_matter, yaml.CBaseLoader)
    except yaml.YAMLError:
        fields = None
    if not isinstance(fields, dict):
        # Many authors leave a colon unquoted, which agents accept.
        fields = dict(re.findall(r"^(\w+): *(.*)$", front_matter, re.MULTILINE))
    description = f"{fields.get('description', '')} {fields.get('when_to_use', '')}"
    return make_skill(row["id"], row["name"] or row["folder"], description)


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
