"""Decides where a bundle runs."""

from importlib.util import find_spec

from nicofilter.errors import NicofilterError


def _gpus() -> list[str]:
    import torch

    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [name for name, there in found.items() if there]


def choose_device(asked: str, heavy: bool) -> str:
    """Turn `--device` into cpu, cuda or mps. Only a heavy (transformer) bundle leaves the CPU."""
    if asked == "cpu" or (asked == "auto" and not heavy):
        return "cpu"
    has_torch = find_spec("torch") and find_spec("transformers")
    gpus = _gpus() if has_torch else []
    if asked == "auto":
        return gpus[0] if gpus else "cpu"
    if not has_torch:
        raise NicofilterError(
            f"--device {asked} needs torch and transformers, which the extra nicofilter[train] installs. "
            "Install it, or pass --device cpu."
        )
    if asked not in gpus:
        raise NicofilterError(f"--device {asked}: torch finds no {asked.upper()} device. Pass --device cpu.")
    return asked if heavy else "cpu"
