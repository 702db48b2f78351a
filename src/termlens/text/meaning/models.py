"""Which sentence model is meant, where its files are, and fetching them when they are not here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from termlens.core.progress import report
from termlens.text.meaning.network import is_bert

WEIGHTS = "model.safetensors"
EXPORTS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
SETTINGS = ("modules.json", "sentence_bert_config.json", "1_Pooling/config.json")  # all optional
TIMEOUT = 30  # seconds
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


class ModelUnavailable(ValueError):
    """A sentence model could not be fetched or read. The message says what to do."""


@dataclass(frozen=True)
class SentenceModel:
    """A sentence model at a fixed revision, for ``meaning=``. Making one downloads nothing.

    The model needs config.json, tokenizer.json, and either a BERT encoder in model.safetensors
    or any encoder in onnx/model.onnx.

    Parameters
    ----------
    name : str
        Its name on the Hugging Face Hub, or the path of its folder.
    revision : str, optional
        A commit on the Hub. By default, the copy on this machine, or else the newest.

    Examples
    --------
    >>> from termlens import SentenceModel
    >>> SentenceModel("our-team/survey-model", revision="1f0c2ab")
    SentenceModel(name='our-team/survey-model', revision='1f0c2ab')
    """

    name: str
    revision: str = ""

    @property
    def download_bytes(self) -> int | None:
        """The size of the download.

        Returns
        -------
        int or None
            It is known only for the two default models, at their pinned revisions.

        Examples
        --------
        >>> from termlens import SentenceModel
        >>> print(SentenceModel("our-team/survey-model").download_bytes)
        None
        """
        return _DOWNLOAD_BYTES.get(self)

    @property
    def is_here(self) -> bool:
        """Whether the model can be used with no download.

        Returns
        -------
        bool
            True if its files are in its folder or in the Hugging Face cache.

        Examples
        --------
        >>> from termlens import SentenceModel
        >>> SentenceModel("our-team/survey-model").is_here
        False
        """
        return self._folder() is not None

    def pinned(self) -> SentenceModel:
        """Internal: with the revision that is in use, fetching it if need be. A folder has no
        revision.
        """
        return self if self._is_folder else SentenceModel(self.name, self.fetch().name)

    def fetch(self) -> Path:
        """Internal: the folder with the model's files. A download reports progress and can be
        cancelled.
        """
        if (folder := self._folder()) is None and not self._is_folder:
            folder = _download(self)
        if folder is None or weights_file(folder) is None:
            raise ModelUnavailable(
                f"{self.name} is not a sentence model that termlens can read. Give the name or the "
                f"folder of one with config.json, tokenizer.json, and either a BERT encoder in "
                f"{WEIGHTS} or any encoder in {EXPORTS[0]}."
            )
        return folder

    @property
    def _is_folder(self) -> bool:
        return not _HUB_NAME.fullmatch(self.name) or (
            not self.revision and Path(self.name).is_dir()
        )

    def _folder(self) -> Path | None:
        if self._is_folder:
            folder = Path(self.name).expanduser()
        else:
            from huggingface_hub import try_to_load_from_cache

            try:
                found = try_to_load_from_cache(
                    self.name, "config.json", None, self.revision or None
                )
            except ValueError:  # no model can have this name
                return None
            if not isinstance(found, str):
                return None
            folder = Path(found).parent
        return folder if weights_file(folder) else None


ENGLISH = SentenceModel(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
MULTILINGUAL = SentenceModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
DEFAULTS = {model.name: model for model in (ENGLISH, MULTILINGUAL)}
_DOWNLOAD_BYTES = {ENGLISH: 91_335_827, MULTILINGUAL: 479_724_235}


def read_settings(folder: Path, name: str) -> Any:
    """One of a model's JSON files, or an empty dict if it has no such file."""
    path = folder / name
    try:
        return msgspec.json.decode(path.read_bytes()) if path.is_file() else {}
    except msgspec.DecodeError as error:
        raise ModelUnavailable(f"{path} is damaged ({error}). Fetch the model again.") from None


def weights_file(folder: Path) -> Path | None:
    """The file to run, if a folder holds a whole model."""
    if not os.path.isfile(folder / "tokenizer.json"):  # noqa: PTH113 (it never raises)
        return None
    return next((folder / name for name in _usable(folder) if (folder / name).is_file()), None)


def _usable(folder: Path) -> tuple[str, ...]:
    return (WEIGHTS, *EXPORTS) if is_bert(read_settings(folder, "config.json")) else EXPORTS


def _download(model: SentenceModel) -> Path:
    """The weights come last, so a folder that has them is whole."""
    from huggingface_hub import hf_hub_download, model_info
    from tqdm import tqdm

    message = f"Downloading {model.name}…"

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float = 1) -> None:
            self.n += n
            report(message, min(self.n / self.total, 1) if self.total else None)

    def get(name: str) -> Path:
        report(message)
        return Path(hf_hub_download(model.name, name, revision=revision, tqdm_class=Progress))

    report(message)
    try:
        with _plain_requests():
            listed = model_info(model.name, revision=model.revision or None, timeout=TIMEOUT)
            files = {file.rfilename for file in listed.siblings or ()}
            revision = model.revision or None  # asking by branch records it in the Hub's cache
            folder = get("config.json").parent
            revision = folder.name
            weights = [name for name in _usable(folder) if name in files][:1]
            for name in ("tokenizer.json", *SETTINGS, *weights):
                if name in files:
                    get(name)
    except (
        Exception
    ) as error:  # the Hub's client, its HTTP library and the disk each raise their own
        reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise ModelUnavailable(
            f"The sentence model {model.name} could not be downloaded ({reason:.200}). Check its "
            "name and your connection to the Hugging Face Hub, and try again. On a machine with no "
            "network, copy the model to a folder and give that folder as the model."
        ) from error
    return folder


@contextmanager
def _plain_requests() -> Iterator[None]:
    """No usage data, and no Xet transfers, which cannot be stopped from their progress reports."""
    from huggingface_hub import constants

    before = constants.HF_HUB_DISABLE_TELEMETRY, constants.HF_HUB_DISABLE_XET
    constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_TELEMETRY, constants.HF_HUB_DISABLE_XET = before
