"""Every benchmark. A new one is an entry here, and its code loads only when it is used."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, Protocol

if TYPE_CHECKING:
    from ielm_fast.config import Settings
    from ielm_fast.evaluation.config import EvalConfig
    from ielm_fast.scoring.outcome import Outcome

Kind = Literal["triples", "facts", "component"]


class DataSet(Protocol):
    """Made from its name and an `EvalConfig`. It reads its files once, for all systems."""

    name: str

    def score(self, config: "EvalConfig", settings: "Settings") -> "Outcome": ...


@dataclass(frozen=True)
class Benchmark:
    kind: Kind
    # In this package: a `DataSet` class, or for a component, such as the linker, a function from
    # an `EvalConfig` and `Settings` to its scores.
    code: str
    studied: bool = False  # it has a dev split that suits `ielm study`
    built: bool = False  # by `ielm kb dataset`

    def resolve(self) -> Any:
        return resolve_name(f"{__package__}.{self.code}")


BENCHMARKS = {
    "carb": Benchmark("triples", "triples:OpenTriples", studied=True),
    "re-oie2016": Benchmark("triples", "triples:OpenTriples"),
    "knowledgenet": Benchmark("facts", "facts.standins:StandIn", studied=True),
    "redocred": Benchmark("facts", "facts.standins:StandIn", studied=True),
    "fewrel": Benchmark("facts", "facts.standins:StandIn"),
    "wikidata-oie": Benchmark("facts", "facts.wikidata_oie:WikidataOie", built=True),
    "tac-kbp-oie": Benchmark("facts", "facts.tac_oie:TacKbpOie", studied=True, built=True),
    "linking": Benchmark("component", "facts.linking:score_held_out"),
    "aida": Benchmark("component", "facts.linking:score_aida"),
    "pronouns": Benchmark("component", "coreference:score_gum"),
    "gap": Benchmark("component", "coreference:score_gap"),
    "english-names": Benchmark("component", "coreference:score_names"),
    "names": Benchmark("component", "tac:score_names"),
    "discovery": Benchmark("component", "tac:score_discovery"),
    "cross-lingual": Benchmark("component", "tac:score_cross_lingual"),
    "slots": Benchmark("component", "tac:score_slots"),
}


def names(*kinds: Kind) -> list[str]:
    return [name for name, benchmark in BENCHMARKS.items() if benchmark.kind in kinds]


def read(name: str, config: "EvalConfig") -> DataSet:
    """Raises if the data is not there, which is better known before a model has run."""
    return BENCHMARKS[name].resolve()(name, config)


def evaluate(name: str, config: "EvalConfig", settings: "Settings") -> "Outcome":
    """One system on one data set of triples or of facts."""
    return read(name, config).score(config, settings)


def score_component(name: str, config: "EvalConfig", settings: "Settings") -> dict[str, Any]:
    return BENCHMARKS[name].resolve()(config, settings)
