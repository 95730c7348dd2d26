"""Runs on S3 and on Ray. Each server is started here, and listens on this machine only."""

import itertools
import json
import os
import socket
import threading
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from ielm_fast import IelmError
from ielm_fast.corpus import lease, locks
from ielm_fast.corpus.export import export
from ielm_fast.corpus.lease import Lease
from ielm_fast.corpus.runner import RunOptions, run
from ielm_fast.corpus.store import Store, StoreError
from stages import Echo

MANY = [f"record{n}" for n in range(60)]
ONE = RunOptions(workers=1)
FOLDERS = itertools.count()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    write(MANY)


def write(texts):
    Path("a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


@pytest.fixture(scope="module")
def server():
    from moto.server import ThreadedMotoServer

    (server := ThreadedMotoServer("127.0.0.1", 0, verbose=False)).start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def s3(server, monkeypatch, tmp_path):
    """The URL of a new folder in a bucket. Nothing of the user's own set-up is read."""
    from s3fs import S3FileSystem

    for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    settings = {
        "EC2_METADATA_DISABLED": "true", "ENDPOINT_URL": server, "DEFAULT_REGION": "us-east-1",
        "ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test",
    }  # fmt: skip
    for name, value in settings.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    S3FileSystem().makedirs("runs", exist_ok=True)
    S3FileSystem.clear_instance_cache()
    yield f"s3://runs/{next(FOLDERS)}"
    S3FileSystem.clear_instance_cache()


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 3)


def test_a_run_on_s3(s3):
    assert run(["a.jsonl"], s3, Echo(), options=ONE).extracted == len(MANY)
    Path("a.jsonl").rename("b.jsonl")
    assert run(["b.jsonl"], s3, Echo(), options=ONE).shards_done == 0
    export(s3, "all.parquet")
    assert pq.read_table("all.parquet")["source"].to_pylist() == ["b.jsonl"] * len(MANY)
    assert len(Store(s3).names("locks")) == 2


def test_a_run_on_other_shared_storage(tmp_path):
    url = f"dir::file://{tmp_path}/remote"
    assert not Store(url).local
    assert run(["a.jsonl"], url, Echo(), options=ONE).extracted == len(MANY)
    assert export(url, "all.csv").written == len(MANY)


def test_a_mistyped_bucket_is_not_created(s3):
    with pytest.raises(IelmError, match="there is no bucket rnus"):
        run(["a.jsonl"], "s3://rnus/a", Echo(), options=ONE)
    assert Store(s3).files.ls("") == ["runs"]


def test_missing_credentials_are_named(s3, ielm, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    for arguments in (["run", "a.jsonl", "--out", s3], ["export", s3, "-o", "a.csv"]):
        error = ielm("corpus", *arguments, status=1).stderr
        assert error == f"ielm: cannot use {s3}: Unable to locate credentials\n"


def test_a_lease_is_exclusive_and_lapses(s3):
    store = Store(s3)
    store.write_json("locks/0-of-1.7", {"holder": "crashed", "until": time.time() - 1})
    with locks.claim(store, 0, 1, locks.running_jobs(store)):
        for job in ((0, 1), (1, 2)):
            with (
                pytest.raises(IelmError, match="another run"),
                locks.claim(store, *job, locks.running_jobs(store)),
            ):
                pass
    assert locks.running_jobs(store) == []


@pytest.mark.parametrize("renewals", [0, 2])
def test_a_slow_write_lets_no_second_holder_in(s3, renewals):
    slow, quick = Store(s3), Lease(Store(s3), "locks", "a")

    def late(*arguments, create=slow.create_json):
        assert quick.acquire()
        assert all(quick._renew(lease.SECONDS) for _ in range(renewals))
        create(*arguments)

    slow.create_json = late
    assert not Lease(slow, "locks", "a").acquire()
    assert quick._renew(lease.SECONDS)
    quick.release()


@pytest.mark.usefixtures("brief")
def test_a_lease_outlasts_failed_renewals(s3):
    store, calls, renewed = Store(s3), itertools.count(), threading.Event()

    def flaky(*arguments, create=store.create_json):
        if (call := next(calls)) != 1:
            create(*arguments)
        if call in (1, 2):  # the first never arrives, and the second loses its answer
            raise StoreError("timed out")
        if call == 3:
            renewed.set()

    store.create_json = flaky
    held = Lease(store, "locks", "a")
    assert held.acquire()
    assert renewed.wait(20)
    held.check()
    assert not Lease(Store(s3), "locks", "a").acquire()
    held.release()


@pytest.mark.usefixtures("brief")
@pytest.mark.parametrize("cause", ["another run has taken it", "could not be renewed"])
def test_a_run_that_has_lost_its_lease_stops(s3, monkeypatch, cause):
    write([*MANY, "hang"])

    def refuse(*_):
        raise StoreError("timed out")

    def lose(*_):
        if "taken" in cause:
            Store(s3).write_json("locks/0-of-1.999", {"holder": "other", "until": time.time() + 99})
        else:
            monkeypatch.setattr(Store, "create_json", refuse)

    with pytest.raises(IelmError, match=f"lost its lease.*{cause}"):
        run(["a.jsonl"], s3, Echo(), options=ONE, progress=lose)


@pytest.fixture(scope="module")
def ray():
    """A cluster of two cores, started as a run starts its own."""
    ray = pytest.importorskip("ray")
    from ielm_fast.corpus.ray_workers import connected

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent))
        with connected(address="local", num_cpus=2, object_store_memory=100 << 20):
            yield ray


def on_ray(stage):
    summary = run(["a.jsonl"], "out", stage, options=RunOptions(executor="ray"))
    assert (summary.finished, summary.failed) == (True, 0)
    return sorted(pq.read_table("out/shards")["subject"].to_pylist())


def other_job(ray, cores):
    @ray.remote(num_cpus=cores)
    class Job:
        def started(self):
            pass

    ray.get((job := Job.remote()).started.remote())
    return job


def test_a_cluster_of_our_own_keeps_to_this_machine(ray):
    (node,) = ray.nodes()
    assert socket.gethostbyname(node["NodeManagerAddress"]) == "127.0.0.1"
    assert "dashboard" not in ray._private.worker._global_node.all_processes


def test_ray_starts_with_the_free_cores_and_outlives_a_killed_worker(ray):
    """The flag's path is relative, as that of a model may be."""
    write(texts := [*MANY, "die flag", *MANY])
    job = other_job(ray, 1)
    assert on_ray(Echo()) == sorted(texts)
    assert Path("flag").exists()
    ray.kill(job)


def test_a_wait_for_a_busy_cluster_is_reported(ray, monkeypatch):
    monkeypatch.setattr("ielm_fast.corpus.ray_workers.PATIENCE", 0)
    job, said = other_job(ray, 2), []
    monkeypatch.setattr("warnings.warn", lambda text, **_: (said.append(text), ray.kill(job)))
    assert on_ray(Echo()) == sorted(MANY)
    assert "waiting for the Ray cluster" in said[0]
