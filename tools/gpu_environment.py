"""Makes an empty virtual environment that sees this Python's packages, for `make gpu-check`.

A rehearsal sees only those that a GPU machine must have, so a gap in the kit fails it too.
"""

import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# A GPU machine must have these, as they are too large for the kit.
PROVIDED = "numpy onnx onnxruntime pyarrow scipy tokenizers torch transformers".split()


def with_dependencies(names):
    found, waiting = {}, list(names)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found[name] = metadata.distribution(name)
            needs = map(Requirement, found[name].requires or ())
            waiting += [r.name for r in needs if not r.marker or r.marker.evaluate({"extra": ""})]
    return found


def main(folder, device):
    for name in PROVIDED:
        try:
            metadata.version(name)
        except metadata.PackageNotFoundError:
            sys.exit(f"{sys.executable} lacks {name}, which the kit does not carry")
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    if device != "cpu":
        paths = [path for path in sys.path if path.endswith("-packages")]
        (site / "machine.pth").write_text("".join(f"{path}\n" for path in paths))
        return
    tops = {
        file.parts[0]: package.locate_file(file.parts[0])
        for package in with_dependencies(PROVIDED).values()
        for file in package.files
        if file.parts[0] not in ("..", "__pycache__")
    }
    links = Path(folder, "provided")  # beside the environment's own packages, so pip leaves them be
    links.mkdir()
    for name, target in tops.items():
        (links / name).symlink_to(target)
    (site / "machine.pth").write_text(f"{links}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
