"""A run's folder, on a local disk or any file system that fsspec knows."""

import json
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from ielm_fast.errors import InputError
from ielm_fast.runtime.files import replacing


class Store:
    """Every write is whole or absent. Names are relative to the folder."""

    def __init__(self, url: str | os.PathLike[str]) -> None:
        try:
            self.files, self.root = fsspec.url_to_fs(os.fspath(url), use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise InputError(f"cannot use {url}: {error}") from error
        self.local = isinstance(self.files, LocalFileSystem)
        self.url: str = self.root if self.local else os.fspath(url)

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name)

    def names(self, folder: str = "") -> list[str]:
        try:
            paths = self.files.ls(self.path(folder), detail=False)
        except FileNotFoundError:
            return []
        return sorted(posixpath.basename(path.rstrip("/")) for path in paths)

    def open(self, name: str) -> Any:
        return self.files.open(self.path(name), "rb")

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        path = self.path(name)
        self.files.makedirs(posixpath.dirname(path), exist_ok=True)
        if self.local:
            with replacing(Path(path)) as file:
                yield file
            return
        file = self.files.open(path, "wb", autocommit=False)
        try:
            with file:
                yield file
        except BaseException:
            file.discard()
            raise
        file.commit()

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.files.rm_file(self.path(name))

    def read_json(self, name: str) -> Any:
        """None if there is no such file."""
        try:
            return json.loads(self.files.cat_file(self.path(name)))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.path(name)} is damaged: {error}") from error

    def write_json(self, name: str, value: Any) -> None:
        with self.writing(name) as file:
            file.write(json.dumps(value).encode())
