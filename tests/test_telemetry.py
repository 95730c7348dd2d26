"""No command stores or sends anything about its user. Each starts from an empty home folder."""

import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def fresh(tmp_path):
    """The environment of a user who has set nothing."""
    (tmp_path / "home").mkdir()
    kept = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "OMP_NUM_THREADS")
    return {name: os.environ[name] for name in kept if name in os.environ} | {
        "HOME": str(tmp_path / "home")
    }


def test_extraction_leaves_the_home_folder_empty(command, fresh, tmp_path):
    (tmp_path / "a.txt").write_text("Ada owns boats.")
    for line in ("extract a.txt -o a.csv", "corpus run a.txt --out run --workers 1"):
        subprocess.run([*command, *line.split()], cwd=tmp_path, env=fresh, check=True)
    assert list((tmp_path / "home").rglob("*")) == []


def test_onnx_runtime_starts_with_its_telemetry_off(fresh, tmp_path):
    """Even where the default model runs without it."""
    code = (
        "from ielm_fast.runtime.session import Session; "
        "from onnxruntime.datasets import get_example; Session(get_example('sigmoid.onnx'))"
    )
    subprocess.run([sys.executable, "-c", code], env=fresh, check=True)
    assert list((tmp_path / "home").rglob("*")) == []


def test_the_hub_is_asked_for_files_and_told_nothing(fresh):
    requests = []

    class Hub(BaseHTTPRequestHandler):
        """Has a model's configuration, and none of its weights."""

        def answer(self):
            requests.append((self.command, self.path, self.headers["User-Agent"]))
            found, body = self.path.endswith("/config.json"), b'{"model_type": "bert"}'
            self.send_response(200 if found else 404)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header(*(("ETag", '"1"') if found else ("X-Error-Code", "EntryNotFound")))
            self.send_header("Content-Length", str(len(body) * found))
            self.end_headers()
            self.wfile.write(body * (found and self.command == "GET"))

        do_GET = do_HEAD = do_POST = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        code = "import transformers; from ielm_fast.paper.huggingface import _load; _load('a/b')"
        fresh["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        done = subprocess.run([sys.executable, "-c", code], env=fresh, capture_output=True)
        server.shutdown()
    assert b"cannot load the model" in done.stderr
    assert any(path.endswith("/model.safetensors") for _, path, _ in requests)
    for method, path, agent in requests:
        assert method != "POST"
        assert re.match(r"/a/b/resolve/|/api/models/a/b\b", path)
        assert not re.search(r"[0-9a-f]{32}|agent/", agent)
