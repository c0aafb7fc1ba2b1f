"""Sentences as unit vectors, from the ONNX embedding model."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stakeholders.routing import model
from stakeholders.routing.base import RouterUnavailable
from stakeholders.routing.vector_cache import VectorCache

Array = NDArray[np.floating]

DIMENSIONS = 384
MAX_TOKENS = 128
BATCH = 16


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(model.TOKENIZER.path(folder)))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        # One sentence is too little work to share, and a pool's threads spin while they wait.
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(model.WEIGHTS.path(folder)), options, providers=["CPUExecutionProvider"]
        )
        ranks: dict[str, int] = self._tokenizer.get_vocab()
        # The tokenizer numbers whole words by frequency, so it doubles as a dictionary.
        self.vocabulary = sorted(
            (word for word in ranks if word.isascii() and word.isalpha()), key=ranks.__getitem__
        )

    def encode(self, texts: Sequence[str]) -> Array:
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        # Batches of one length need no padding, so a vector does not depend on its neighbours.
        for size in {len(ids) for ids in tokens}:
            alike = [row for row, ids in enumerate(tokens) if len(ids) == size]
            for start in range(0, len(alike), BATCH):
                rows = alike[start : start + BATCH]
                ids = np.array([tokens[row] for row in rows], dtype=np.int64)
                inputs = {
                    "input_ids": ids,
                    "attention_mask": np.ones_like(ids),
                    "token_type_ids": np.zeros_like(ids),
                }
                vectors[rows] = self._session.run(None, inputs)[0].mean(axis=1)
        return unit(vectors)

    def encode_cached(self, texts: Sequence[str], folder: Path) -> Array:
        """Line by line, as variants and versions of a script share nearly all of theirs."""
        cache = VectorCache(folder / "embeddings.sqlite3", f"{model.WEIGHTS.sha256}/{MAX_TOKENS}")
        known = cache.read(texts)
        if missing := [text for text in dict.fromkeys(texts) if text not in known]:
            fresh = dict(zip(missing, (row.tobytes() for row in self.encode(missing)), strict=True))
            cache.write(fresh)
            known |= fresh
        stored = b"".join(known[text] for text in texts)
        return np.frombuffer(stored, dtype=np.float32).reshape(len(texts), DIMENSIONS)


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


_loading = threading.Lock()
_loaded: list[Encoder] = []
_checked: set[Path] = set()


def shared_encoder(folder: Path) -> Encoder:
    """Every folder that passes the hash check holds the same model, so one copy serves all."""
    with _loading:
        if not model.model_is_present(folder):
            raise RouterUnavailable(f"The routing model is not in {folder}, or is incomplete.")
        if folder not in _checked and model.missing_or_damaged(folder):
            raise RouterUnavailable(f"The routing model in {folder} is damaged.")
        _checked.add(folder)
        if not _loaded:
            _loaded.append(Encoder(folder))
        return _loaded[0]
