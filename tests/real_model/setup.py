"""Fetches llama.cpp and a small model into `.cache/`: `python -m tests.real_model.setup`.

Each file takes its final name only when it is complete, so an interrupted run can simply be repeated.
"""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
LLAMA_CPP = "llama.cpp=9222"
CACHE = Path(__file__).parents[2] / ".cache" / "real-model"
MODEL = CACHE / "smollm2-135m-q8.gguf"

_ENVIRONMENT = CACHE / "llama.cpp"
_INSTALLED = _ENVIRONMENT / ".complete"
_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


class SetupError(Exception):
    """One line, with the remedy."""


def find_program(name):
    """From PATH, or else from the copy that `install_llama_cpp` made. None if there is neither."""
    folders = [_ENVIRONMENT / "bin", _ENVIRONMENT / "Library" / "bin"] if _INSTALLED.exists() else []
    found = [shutil.which(name), *(shutil.which(name, path=folder) for folder in folders)]
    return next(filter(None, found), None)


def install_llama_cpp():
    if find_program("llama-server") and (MODEL.exists() or find_program("llama-quantize")):
        return
    micromamba = shutil.which("micromamba")
    if micromamba is None:
        raise SetupError(
            "llama.cpp is not on PATH. Install it (llama-server and llama-quantize), "
            "or install micromamba, which can fetch it."
        )
    print(f"Installing {LLAMA_CPP} from conda-forge (about 1 GB)…", flush=True)
    shutil.rmtree(_ENVIRONMENT, ignore_errors=True)
    _run(
        micromamba,
        "create",
        "-y",
        "-q",
        "-p",
        _ENVIRONMENT,
        "--override-channels",
        "-c",
        "conda-forge",
        LLAMA_CPP,
    )
    _INSTALLED.touch()


def build_model():
    if MODEL.exists():
        return
    if not all(map(importlib.util.find_spec, ["gguf", "huggingface_hub"])):
        raise SetupError("Building the model needs two more packages. Run: pip install -e '.[model]'")
    from tests.real_model.convert import convert

    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        work = Path(name)
        print(f"Downloading and converting {REPOSITORY} (about 270 MB)…", flush=True)
        _download(work)
        convert(work, work / "f16.gguf")
        # Eight-bit weights generate about three times as fast.
        _run(find_program("llama-quantize"), work / "f16.gguf", work / "q8.gguf", "Q8_0", "1")
        (work / "q8.gguf").replace(MODEL)


def _download(folder):
    from huggingface_hub import hf_hub_download

    try:
        for name in _FILES:
            hf_hub_download(REPOSITORY, name, local_dir=folder)
    except Exception as error:
        raise SetupError(
            f"Cannot download {REPOSITORY} ({type(error).__name__}). "
            "Check the network, or set HF_ENDPOINT to a mirror."
        ) from error


def _run(*command):
    finished = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if finished.returncode:
        raise SetupError(f"{Path(command[0]).name} failed:\n{finished.stderr[-2000:]}")


def main():
    CACHE.mkdir(parents=True, exist_ok=True)
    try:
        install_llama_cpp()
        build_model()
    except SetupError as error:
        sys.exit(str(error))
    print(f"Ready: {MODEL}")


if __name__ == "__main__":
    main()
