"""Measures the model alone, with no keywords, on the prompts and skills that training never sees."""

from dataclasses import dataclass

from torch import Tensor

from tune.bench import Bench, Row, shorten
from tune.embedder import SKILL_TOKENS, Embedder
from tune.update import Update

SEARCH_SETS = ("requests", "requests-intl", "typed", "typed-intl")
WRONG_SHARES = (0.02, 0.04)


@dataclass
class Outcome:
    """The best skill for one real prompt."""

    prompt: str
    labels: dict[str, list[str]]
    skill: str
    margin: float
    """Its cosine, less that of "no skill"."""

    @property
    def is_needed(self) -> bool:
        return self.skill in self.labels["needs"]

    @property
    def is_wrong(self) -> bool:
        return not self.is_needed and self.skill not in self.labels["fine"]


def measure(bench: Bench, embedder: Embedder, update: Update, *, show_errors: bool) -> None:
    embedder.encoder.merge(update.factors)
    prompts = embedder.embed_all([shorten(row["prompt"]) for row in bench.held_out_sessions])
    for library, ids in bench.libraries.items():
        names = [bench.skills[skill].name for skill in ids]
        skills = embedder.embed_all([bench.skills[skill].text for skill in ids], SKILL_TOKENS)
        margins, best = (prompts @ skills.T - update.no_skill(prompts).detach()[:, None]).max(dim=1)
        outcomes = [
            Outcome(row["prompt"], row["labels"][library], names[skill], margin)
            for row, skill, margin in zip(bench.held_out_sessions, best.tolist(), margins.tolist(), strict=True)
            if library in row["labels"]
        ]
        report_sessions(library, sorted(outcomes, key=lambda outcome: -outcome.margin), show_errors=show_errors)
        if library == "library":
            for name in SEARCH_SETS:
                queries = [row for row in bench.queries if row["set"] == name and set(row["gold"]) & set(ids)]
                cosines = embedder.embed_all([shorten(row["query"]) for row in queries]) @ skills.T
                report_search(queries, ids, cosines)


def report_sessions(library: str, outcomes: list[Outcome], *, show_errors: bool) -> None:
    """Offers the best skill of each prompt, surest first, until a given share of all prompts has a wrong one."""
    needs = sum(bool(outcome.labels["needs"]) for outcome in outcomes)
    wrong_places = [place for place, outcome in enumerate(outcomes) if outcome.is_wrong]
    hits = sum(outcome.is_needed for outcome in outcomes)
    print(f"sessions, {library}: {len(outcomes)} prompts, {needs} with a need, Hit@1 {hits / needs:.1%}")
    offers: list[Outcome] = []
    for share in WRONG_SHARES:
        wrong = int(share * len(outcomes))
        offers = outcomes[: wrong_places[wrong]]
        caught = sum(offer.is_needed for offer in offers) / needs
        precision, line = 1 - wrong / len(offers), offers[-1].margin
        print(f"  at {share:.0%} wrong: caught {caught:.1%}, precision {precision:.1%}, from a margin of {line:.3f}")
    if not show_errors:
        return
    for place, outcome in enumerate(outcomes):
        is_offered = place < len(offers)
        if (is_offered and outcome.is_wrong) or (outcome.labels["needs"] and not (is_offered and outcome.is_needed)):
            kind = "wrong " if is_offered and outcome.is_wrong else "missed"
            print(f"    {kind} {outcome.margin:.2f} {outcome.skill} {outcome.labels['needs']} {outcome.prompt[:160]!r}")


def report_search(queries: list[Row], ids: list[str], cosines: Tensor) -> None:
    rankings = zip(queries, cosines.topk(5).indices.tolist(), strict=True)
    hits = [[ids[skill] in query["gold"] for skill in ranking] for query, ranking in rankings]
    first, any_of_five = sum(row[0] for row in hits) / len(hits), sum(map(any, hits)) / len(hits)
    print(f"{queries[0]['set']}: {len(hits)} queries, Hit@1 {first:.1%}, Hit@5 {any_of_five:.1%}")
