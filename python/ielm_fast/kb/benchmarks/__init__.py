"""The factual benchmarks: the paper's two, its test of the linker, and open stand-ins for them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ielm_fast.config import Settings
from ielm_fast.errors import SettingsError

NAMES = (
    "knowledgenet",
    "redocred",
    "fewrel",
    "wikidata-oie",
    "tac-kbp-oie",
    "linking",
    "aida",
    "pronouns",
)


@dataclass(frozen=True)
class Setup:
    data: Path
    split: str = "test"
    schema: str | None = None
    kb: str | None = None
    linker: Literal["context", "prior"] = "context"
    learned: bool = True
    min_relation_count: int = 10  # of a phrase, in the paper's two data sets


def run(name: str, setup: Setup, settings: Settings) -> dict[str, Any]:
    """The paper preset runs as in the paper: by the mapping alone."""
    from ielm_fast.kb.benchmarks import linking, pronouns, standins, tac_oie, wikidata_oie
    from ielm_fast.kb.store import KnowledgeBase

    learned, least = setup.learned and settings.preset == "default", setup.min_relation_count
    if name in ("aida", wikidata_oie.NAME):
        if setup.kb is None:
            raise SettingsError(f"{name} needs --kb")
        if name == "aida":
            return linking.score_aida(
                setup.data, setup.split, KnowledgeBase(setup.kb), setup.linker
            )
        return wikidata_oie.score(
            setup.data, Path(setup.kb), setup.schema or "wikidata", settings, learned, least
        )
    if name == tac_oie.NAME:
        return tac_oie.score(setup.data, setup.schema or "tac2013", settings, learned, least)
    if name == "linking":
        return linking.score_held_out(setup.data, setup.split)
    if name == "pronouns":
        return pronouns.score_gum(setup.data, setup.split)
    return standins.score_facts(name, setup.data, setup.split, setup.schema, settings, learned)
