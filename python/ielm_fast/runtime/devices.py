"""The processors and GPUs that work may run on."""

import importlib
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ielm_fast.errors import DeviceError, SettingsError, require_extra

DLPACK_HOST = (1, 3)  # ordinary and pinned memory
DLPACK_CUDA = 2
_LEGACY_STREAM = 1  # DLPack and CUDA both call the default stream this; torch calls it 0


def thread_count(asked: int | None) -> int:
    """The threads asked for, or else as many as this process may keep busy."""
    if asked is None:
        return _cpu_allowance()
    if not 1 <= asked <= 1024:
        raise SettingsError(f"threads must be from 1 to 1024, not {asked}")
    return asked


@cache
def _cpu_allowance() -> int:
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min([count, *_cpu_quotas(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))])


def _cpu_quotas(membership: Path, mounts: Path) -> Iterator[int]:
    """The cores that each control group above this process allows, in versions 1 and 2."""
    try:
        groups = [line.split(":", 2) for line in os.fsdecode(membership.read_bytes()).splitlines()]
    except OSError:
        return
    for _, controllers, path in groups:
        if controllers and "cpu" not in controllers.split(","):
            continue
        names = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
        mount, group = mounts / ("cpu" if controllers else ""), Path(path.lstrip("/"))
        for folder in (group, *group.parents):  # a container sees its own group as the top one
            with suppress(OSError, ValueError):  # no quota is "max" in version 2, and -1 in 1
                text = " ".join((mount / folder / name).read_text() for name in names)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield math.ceil(quota / period)


def require_gpu(device: str) -> None:
    """Raises unless torch can use `device`, which is `cuda` or `cuda:N`."""
    require_extra("gpu", f"device {device}", "torch", "safetensors")
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if (torch.device(device).index or 0) >= count:
        build = "" if torch.version.cuda else " (this build of torch has no CUDA)"
        raise DeviceError(f"device {device} is not there: torch sees {count} GPUs{build}")


def each_device(device: str) -> list[str]:
    """The devices that a corpus run uses: plain `cuda` stands for every GPU of the machine."""
    cuda = cuda_extension() if device == "cuda" else None
    return [f"cuda:{index}" for index in range(cuda.gpu_count() if cuda else 0)] or [device]


@cache
def cuda_extension() -> ModuleType | None:
    """The CUDA kernels, or None in a build without them. Importing them needs no driver."""
    try:
        return importlib.import_module("ielm_fast._cuda")
    except ModuleNotFoundError:
        return None


@contextmanager
def cuda_stream(tensor: Any, device: int) -> Iterator[int]:
    """Yields the producer's stream. Producers other than torch hand over on the default one."""
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(tensor, torch.Tensor):
        yield _LEGACY_STREAM
        return
    with torch.cuda.device(device):  # torch exports only from its current device
        yield torch.cuda.current_stream().cuda_stream or _LEGACY_STREAM


def to_host(tensor: Any, heads: str | None) -> Any:
    """For builds without the CUDA kernels: reduces the heads on the device, and copies once."""
    require_extra("gpu", "a GPU tensor in a build without CUDA", "torch")
    import torch

    tensor = torch.from_dlpack(tensor)
    supported = tensor.dtype in (torch.float32, torch.float16, torch.bfloat16)
    if heads and supported and tensor.ndim == 4 and tensor.shape[1]:  # the kernel names the rest
        if heads == "max":
            tensor = tensor.amax(1, keepdim=True)
        else:
            tensor = tensor.mean(1, keepdim=True, dtype=torch.float32)
    return tensor.cpu()
