"""A run's folder, on a local disk or any file system that fsspec knows."""

import io
import json
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from ielm_fast.errors import IelmError, InputError
from ielm_fast.runtime.files import replacing


class StoreError(IelmError):
    """Remote storage cannot be reached, or refuses."""


class Store:
    """Every write is whole or absent. Names are relative to the folder."""

    def __init__(self, url: str | os.PathLike[str]) -> None:
        try:
            self.files, self.root = fsspec.url_to_fs(os.fspath(url), use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise InputError(f"cannot use {url}: {error}") from error
        self.local = isinstance(self.files, LocalFileSystem)
        self.url: str = self.root if self.local else os.fspath(url)
        self._in_bucket = hasattr(self.files, "split_path")  # S3, Google's store and Azure's

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name)

    def names(self, folder: str = "") -> list[str]:
        try:
            with self._reaching():
                paths = self.files.ls(self.path(folder), detail=False)
        except FileNotFoundError:
            return []
        return sorted(posixpath.basename(path.rstrip("/")) for path in paths)

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        with self._reaching(), self.files.open(self.path(name), "rb") as file:
            yield file

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        if self.local:
            with self._placing(name) as path, replacing(Path(path)) as file:
                yield file
            return
        yield (buffer := io.BytesIO())
        with self._placing(name) as path:
            if self._in_bucket:
                self.files.pipe_file(path, buffer.getvalue())
            else:
                with self.files.open(path, "wb", autocommit=False) as remote:
                    remote.write(buffer.getvalue())
                remote.commit()

    def create_json(self, name: str, value: Any) -> None:
        """A conditional write: of several that race for one name, all but the first raise."""
        with self._placing(name) as path:
            self.files.pipe_file(path, json.dumps(value).encode(), mode="create")

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError), self._reaching():
            self.files.rm_file(self.path(name))

    def read_json(self, name: str) -> Any:
        """None if there is no such file."""
        try:
            with self._reaching():
                text = self.files.cat_file(self.path(name))
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.path(name)} is damaged: {error}") from error

    def write_json(self, name: str, value: Any) -> None:
        with self.writing(name) as file:
            file.write(json.dumps(value).encode())

    @contextmanager
    def _placing(self, name: str) -> Iterator[str]:
        path = self.path(name)
        with self._reaching():
            if not self._in_bucket:  # which has no folders, and would be created if it is missing
                self.files.makedirs(posixpath.dirname(path), exist_ok=True)
            try:
                yield path
            except FileNotFoundError as error:
                if not self._in_bucket:
                    raise
                bucket = self.root.partition("/")[0]
                raise StoreError(f"cannot use {self.url}: there is no bucket {bucket}") from error

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        """Each driver has errors of its own for credentials and connections."""
        try:
            yield
        except (FileNotFoundError, NotADirectoryError, IelmError, ValueError, KeyError):
            raise  # these are about a file, and its reader knows what they mean
        except Exception as error:
            if self.local:
                raise
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise StoreError(f"cannot use {self.url}: {cause}") from error
