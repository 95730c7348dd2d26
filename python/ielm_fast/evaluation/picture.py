"""One sentence's merged attention and a path through it, as in the paper's Figure 2."""

from dataclasses import replace
from pathlib import Path

from ielm_fast import kernel, presets
from ielm_fast.config import Settings
from ielm_fast.errors import InputError, SettingsError, require_extra
from ielm_fast.records import Sentence, Triple
from ielm_fast.text.sentences import encodable

EXAMPLE = "Dylan was born in Minnesota, and was awarded the Nobel Prize."
MOST_NODES = 60


def draw(
    sentence: str,
    output: Path,
    settings: Settings,
    subject: str = "",
    object_: str = "",
    load: presets.Loader = presets.load,
) -> Triple:
    """Of the triples whose arguments hold these words, draws the most confident and returns it."""
    presets.require(settings)
    require_extra("plots", "drawing", "matplotlib")
    from ielm_fast.evaluation import plots
    from ielm_fast.paper.engine import Paper

    plots.check(output)
    # Asking for one argument chooses the pair and the direction.
    engine = load(replace(settings, one_per_pair=False, max_triples=0))
    if not isinstance(engine, Paper):
        raise SettingsError("the picture is of the paper preset's native search")
    whole = Sentence("0", None, 0, encodable(sentence), 0)
    windows = engine.windows([whole])
    if len(windows) > 1 or any(len(window.nodes) > MOST_NODES for window in windows):
        raise InputError(f"a picture holds one window of up to {MOST_NODES} words and chunks")
    if not windows:
        raise InputError("there is no path: the sentence is empty")
    (window,), backend = windows, engine.source.backend
    with backend.context():
        attention = backend.attention([window.ids])
        (matrix,) = kernel.merge(attention, [window.nodes], settings.heads)
        paths = kernel.search(attention, [window.nodes], engine.options)
    found = [
        (triple, path)
        for triple, path in ((window.triple(whole, path), path) for path in paths)
        if subject.lower() in triple.subject.lower() and object_.lower() in triple.object.lower()
    ]
    if not found:
        between = (
            f" from {subject or 'any'!r} to {object_ or 'any'!r}" if subject or object_ else ""
        )
        chunks = [whole.text[a:b] for a, b, kind in window.units if kind == kernel.Kind.CHUNK]
        raise InputError(f"there is no path{between}; the sentence's noun chunks are {chunks}")
    triple, path = max(found, key=lambda one: one[0].confidence)
    nodes = [path.subject, *sorted(path.relation, reverse=path.object < path.subject), path.object]
    plots.attention(
        matrix,
        [" ".join(whole.text[start:end].split()) for start, end, _ in window.units],
        [unit.kind == kernel.Kind.CHUNK for unit in window.units],
        nodes,
        engine.source.causal,
        f"{triple}  confidence {triple.confidence:.3f}",
        output,
    )
    return triple
