"""spaCy, Hugging Face datasets, and the examples in the manual."""

import re
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_spacy_component_survives_serialisation():
    nlp = spacy.blank("en")
    nlp.add_pipe("ielm", config={"settings": {"binary": True}})
    _, doc = nlp.pipe(["", "Ada sent letters to Bob."])
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [found.object[0].text for found in doc._.triples] == ["letters", "Bob"]
    assert (doc.spans["ielm"][0].label_, doc.spans["ielm"][0].text) == ("subject", "Ada")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_the_manuals_python_runs(page, tmp_path, monkeypatch, capsys):
    """A comment that starts with an arrow is a line that its example prints."""
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    exec(code, {"__name__": "manual"})
    printed = capsys.readouterr().out.splitlines()
    expected = re.findall(r"# -> (.*)", code)
    assert expected
    assert [line for line in expected if line not in printed] == []
