"""An invented Wikipedia and Wikidata, in their dumps' formats."""

import json

ARTICLES = {
    "Mara Lind": (
        "'''Mara Lind''' was born in [[Perth, Scotland|Perth]]. Mara Lind founded [[Korva]]."
    ),
    "Jon Holt": (
        "Jon Holt was born in [[Perth]]. Jon Holt coached [[Korva]]. "
        "He surfs in [[Perth City|Perth]]."
    ),
    "Ida Berg": "Ida Berg coached [[Korva]].",
    "Perth": "Perth is a city in Western Australia, with beaches on the Indian Ocean.",
    "Perth, Scotland": "Perth is a city on the River Tay in Scotland, near the Highlands.",
    "Perth (disambiguation)": "Perth may refer to: [[Perth]].",
}
ITEMS = {
    "Q1": ("Mara Lind", {"P31": 5, "P19": 11, "P910": 12}),
    "Q2": ("Jon Holt", {"P31": 5, "P19": 10, "P6087": 12}),
    "Q3": ("Ida Berg", {"P31": 5, "P6087": 12}),
    "Q10": ("Perth", {"P31": 20}),
    "Q11": ("Perth, Scotland", {"P31": 515}),
    "Q12": ("Korva", {"P31": 43229, "P112": 1}),
    "Q20": ("port city", {"P279": 515}),
}


def wikipedia():
    pages = [
        f"<title>{t}</title><id>{n}</id><revision><text>{x}</text></revision>"
        for n, (t, x) in enumerate(ARTICLES.items())
    ]
    pages.append('<title>Perth City</title><redirect title="Perth"/>')
    return f"<mediawiki>{''.join(f'<page>{page}</page>' for page in pages)}</mediawiki>"


def wikidata():
    def item(id_, title, claims):
        def snak(number):
            value = {"entity-type": "item", "numeric-id": number}
            return [{"mainsnak": {"datavalue": {"type": "wikibase-entityid", "value": value}}}]

        labels = {"en": {"value": title}} | ({"zh": {"value": "珀斯"}} if id_ == "Q10" else {})
        claims = {name: snak(number) for name, number in claims.items()}
        return {
            "type": "item",
            "id": id_,
            "labels": labels,
            "aliases": [],
            "claims": claims,
            "sitelinks": {"enwiki": {"title": title}},
        }

    return (
        "[\n" + "".join(json.dumps(item(id_, *rest)) + ",\n" for id_, rest in ITEMS.items()) + "]\n"
    )
