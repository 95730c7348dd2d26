"""The figures of Tables 3 and 4 in the IELM paper (Wang, Liu and Song, 2022)."""

import re

MODELS = (
    "google-bert/bert-base-cased",
    "google-bert/bert-large-cased",
    "openai-community/gpt2",
    "openai-community/gpt2-medium",
    "openai-community/gpt2-large",
    "openai-community/gpt2-xl",
)
DATA_SETS = ("carb", "re-oie2016", "tac-kbp-oie", "wikidata-oie")
TIMED_ON = "re-oie2016"

_MEASURES = ("precision", "recall", "f1", "auc")
# A system, its sentences a second, and its measures on each data set.
_TABLE = """\
BERT-base     16.2   21.2,18.3,19.7       25.9,34.0,29.4       61.6,18.8,28.8  32.0,18.9,23.7
BERT-large    11.9   22.4,20.2,21.2       30.7,38.5,34.1       61.7,19.0,29.1  32.3,19.1,24.0
GPT-2         13.9   23.1,19.8,21.3       25.1,38.3,30.3       61.6,18.2,28.1  32.4,18.1,23.2
GPT-2-medium  12.7   23.7,20.0,21.7       26.8,39.9,32.0       62.1,18.7,28.7  33.1,18.2,23.5
GPT-2-large   11.5   24.2,20.5,22.2       27.4,41.6,33.0       62.4,19.0,29.1  34.2,18.3,23.8
GPT-2-XL      11.0   24.5,21.0,22.7       29.3,43.4,35.0       62.7,19.5,29.7  35.7,18.5,24.4
MinIE         8.9    -,-,41.9             48.2,71.1,57.5,47.2
ClausIE       4.0    -,-,44.9,22.4        -,-,64.2,46.4
OLLIE         14.5   -,-,41.1,22.4        -,-,49.5,31.3
PropS         4.6    -,-,31.9,12.6        -,-,64.2,43.3
OpenIE4       20.1   -,-,48.8,27.2        -,-,68.3,50.9        52.9,14.2,22.4  30.6,14.0,19.2
OpenIE5       3.1    -,-,48.0,25.0        61.1,76.5,67.9,45.8  57.0,14.6,23.2  26.3,14.4,18.6
Stanford      2.5    -,-,23.0,13.4        -,-,16.7,11.5        61.6,17.4,27.1  23.3,13.1,16.8
SenseOIE      -      -,-,28.2
SpanOIE       19.4   60.9,41.6,49.4,30.0  79.7,74.5,77.0,65.8
NeuralOIE     11.5   -,-,51.6,32.8        79.2,77.5,78.4,73.0
Multi2OIE     21.2   60.9,45.8,52.3,32.6  86.9,81.0,83.9,74.6
RnnOIE        149.2  55.6,40.2,46.7,26.8  84.2,73.9,78.7,68.3  50.0,14.6,22.6  29.9,15.9,20.7
IMOJIE        2.6    64.7,45.6,53.5,33.3  88.1,67.1,76.2,63.1  58.2,14.9,23.8  31.2,16.2,21.3
OpenIE6       142.0  -,-,54.0,35.7        75.3,78.2,76.7,73.8  60.0,14.9,23.9  29.8,15.3,20.3"""


def figures(system: str, data_set: str) -> dict[str, float]:
    """What the paper gives for the system of this name, with its scores as fractions."""
    for name, speed, *columns in map(str.split, _TABLE.splitlines()):
        if _key(name) == _key(system):
            cells = dict(zip(DATA_SETS, columns, strict=False)).get(data_set, "-").split(",")
            found = {
                measure: round(float(cell) / 100, 3)
                for measure, cell in zip(_MEASURES, cells, strict=False)
                if cell != "-"
            }
            timed = data_set == TIMED_ON and speed != "-"
            return found | ({"sentences_per_second": float(speed)} if timed else {})
    return {}


def _key(name: str) -> str:
    """The paper does not say whether its BERTs are cased."""
    return re.sub(r"-(un)?cased$|[\W_]", "", name.lower().rpartition("/")[2])
