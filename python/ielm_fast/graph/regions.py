"""Countries and their parts, by name."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ielm_fast.entities.names import acronym, key_of

Region = tuple[str | None, str | None]


def region_of(place: str | None) -> Region:
    """A country and a part of one, so that "Ohio" agrees with "United States" and not "Kent"."""
    return regions().get(key_of(common_name(place)), (None, None)) if place else (None, None)


def is_region(place: str) -> bool:
    """Britain's districts do not count: they are named for towns, as many a town abroad is."""
    return region_of(place)[0] is not None and key_of(place) not in _british_districts()


def common_name(place: str) -> str:
    """A country's, for its official one. Any other name stays as it is."""
    return _common_names().get(key_of(place).replace(".", ""), place)


def are_apart(one: str | None, other: str | None) -> bool:
    """Whether both are known, and neither lies in the other."""
    return any(a and b and a != b for a, b in zip(region_of(one), region_of(other), strict=True))


@cache
def regions() -> dict[str, Region]:
    parts: dict[str, Region] = {}
    usual: dict[str, Region] = {}
    for part in sorted(_table("3166-2"), key=lambda part: part["code"]):
        home, name = part["code"][:2], _key_of_part(part)
        parts[name] = home, part.get("parent", part["code"]).removeprefix(f"{home}-")
        # After a town and a comma, English text most often means these where a name is shared.
        if home in ("US", "GB"):
            usual[name] = parts[name]
    countries: dict[str, Region] = {
        key_of(country.get("common_name", country["name"])): (country["alpha_2"], None)
        for country in _table("3166-1")
    }
    return parts | countries | usual


@cache
def _british_districts() -> set[str]:
    return {_key_of_part(p) for p in _table("3166-2") if p["code"][:2] == "GB" and "parent" in p}


def _key_of_part(part: dict[str, str]) -> str:
    return key_of(part["name"].partition(" [")[0])


@cache
def _common_names() -> dict[str, str]:
    found = {}
    for country in _table("3166-1"):
        name = country.get("common_name", country["name"])
        if (official := country.get("official_name")) and "," not in name:
            found[key_of(official)] = name
            if acronym(official) == country["alpha_3"]:
                found[key_of(country["alpha_3"])] = name
    return found


@cache
def _table(standard: str) -> list[dict[str, str]]:
    """From pycountry's files, since importing it takes longer than reading them."""
    package = find_spec("pycountry")
    assert package and package.origin
    path = Path(package.origin).with_name("databases") / f"iso{standard}.json"
    rows: list[dict[str, str]] = json.loads(path.read_bytes())[standard]
    return rows
