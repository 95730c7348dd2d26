"""Keeps the libraries that this package uses from reporting on its users."""

import os
import sys

# Each library reads its switch once, as it loads. Worker processes inherit them.
_SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_XET_TELEMETRY_ENABLED": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
}
# For a model without safetensors, transformers would send the user's token to a converting service.
_NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"


def turn_off() -> None:
    """A switch that the user has set stays as it is."""
    for name, value in _SWITCHES.items():
        os.environ[name] = os.environ.get(name) or value


def anonymise_hub() -> None:
    """Call it after importing transformers, which then asks the hub for files and nothing else."""
    os.environ.setdefault(_NO_CONVERSION, "1")
    # The hub's client may have loaded before this package, and so before its switch was set.
    if os.environ.get("HF_HUB_DISABLE_TELEMETRY") == "1":
        vars(sys.modules["huggingface_hub.constants"])["HF_HUB_DISABLE_TELEMETRY"] = True
    # A random id goes out with every request, whatever the switch says.
    vars(sys.modules["transformers.utils.hub"])["SESSION_ID"] = "none"
