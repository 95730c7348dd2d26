"""Tells countries from states and cities, as TAC's slots do."""

from functools import cache, lru_cache

from ielm_fast.entities.names import CONTINENTS, key_of

_COUNTRIES = """america, u.s., u.s, us, usa, u.s.a., uk, u.k., britain, great britain, england,
    scotland, wales, northern ireland, russia, soviet union, ussr, turkey, korea, holland, burma,
    persia, prussia, yugoslavia, czechoslovakia, ivory coast, macedonia, palestine, kosovo, congo,
    west germany, east germany, south korea, north korea, vatican, uae, prc, ceylon"""
_SAME_COUNTRY = {
    **dict.fromkeys("us u.s. u.s usa u.s.a. america".split(), "united states"),
    **dict.fromkeys(["uk", "u.k.", "britain", "great britain"], "united kingdom"),
    "united states of america": "united states",
    "ussr": "soviet union",
}
_REGIONS = """caribbean east west north south county district region coast valley river lake sea
    ocean mountains peninsula hospital""".split()
_LEVELS = ("State", "Province", "Land", "Territory", "Autonomous region")


@cache
def _levels() -> dict[str, str]:
    import pycountry

    levels = {
        key_of(part.name.removesuffix(" Sheng")): "STATE"
        for part in pycountry.subdivisions
        # Elsewhere a province is as a rule named after its city.
        if part.type in _LEVELS and part.country_code in ("US", "CA", "AU", "IN", "CN", "ZA", "PK")
    }
    for country in pycountry.countries:
        for name in (
            country.name,
            getattr(country, "common_name", ""),
            getattr(country, "official_name", ""),
        ):
            levels[key_of(name)] = "COUNTRY"
    del levels["antarctica"]
    return levels | {name.strip(): "COUNTRY" for name in _COUNTRIES.split(",")}


@lru_cache(1 << 14)
def identity_of(name: str) -> str:
    """Its key, which is the same for the common names of one country."""
    key = key_of(name)
    return _SAME_COUNTRY.get(key, key)


def are_peers(one: str, other: str) -> bool:
    """Whether both are states, countries or continents, so that neither lies in the other."""
    return level_of(one) == level_of(other) and level_of(one) not in ("CITY", "REGION")


@lru_cache(1 << 14)
def level_of(place: str) -> str:
    """COUNTRY or STATE by ISO 3166's names, CONTINENT, REGION by its last word, or else CITY."""
    key = key_of(place)
    if key in _levels():
        return _levels()[key]
    last = key.rpartition(" ")[2]
    if last in ("province", "state", "oblast", "prefecture", "voivodeship", "governorate"):
        return "STATE"
    if last in ("empire", "republic", "kingdom") or key.startswith(("kingdom of", "republic of")):
        return "COUNTRY"
    return "CONTINENT" if last in CONTINENTS else "REGION" if last in _REGIONS else "CITY"
