"""Outputs keep what the user had set up, and the processor count keeps to a container's quota."""

import stat
import subprocess
from pathlib import Path

import pytest

from ielm_fast.runtime.devices import _cpu_quotas
from ielm_fast.runtime.files import replacing


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.nt"])
def test_a_replaced_file_keeps_its_permissions(ielm, name):
    Path("a.txt").write_text("Ada owns boats.")
    Path(name).touch()
    Path(name).chmod(0o640)
    ielm("extract", "a.txt", "-o", name)
    assert "boats" in Path(name).read_text()
    assert stat.S_IMODE(Path(name).stat().st_mode) == 0o640


def test_a_private_file_is_private_while_it_is_written(tmp_path):
    (path := tmp_path / ("x" * 255)).touch(0o600)
    with replacing(path):
        assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600] * 2


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_standard_output_by_name_appends_where_the_shell_does(command, tmp_path, format):
    (log := tmp_path / "log").write_text("earlier\n")
    arguments = ["extract", "-", "--format", format, "-o", "/dev/stdout"]
    with log.open("ab") as file:
        subprocess.run([*command, *arguments], input=b"Ada owns boats.", stdout=file, check=True)
    assert log.read_text().startswith("earlier\n")
    assert "boats" in log.read_text()


@pytest.mark.parametrize("name", ["loop.jsonl", "loop.csv"])
def test_an_output_that_is_a_loop_of_links_is_named(ielm, name):
    Path("a.txt").write_text("Ada owns boats.")
    Path(name).symlink_to(name)
    (line,) = ielm("extract", "a.txt", "-o", name, status=1).stderr.splitlines()
    assert f"{name}: Too many levels" in line


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/", {"cpu.max": "max 100000"}, []),
        ("0::/jobs/7", {"jobs/7/cpu.max": "max 100000", "jobs/cpu.max": "300000 100000"}, [3]),
        (
            "5:cpuset:/docker/ab\n4:cpu,cpuacct:/docker/ab\n0::/",
            {"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"},
            [4],
        ),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, []),
    ],
)
def test_quotas_of_control_groups(tmp_path, membership, files, cores):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(_cpu_quotas(tmp_path / "membership", tmp_path)) == cores
