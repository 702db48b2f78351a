import json
import math
import socket
import stat
import subprocess
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import erf, softmax

from termlens import Corpus, embed
from termlens.core.progress import Cancelled, listening
from termlens.text.meaning import cache, encoders, models, passages, reading
from termlens.text.meaning.choice import choose_model
from termlens.text.meaning.models import ENGLISH, MULTILINGUAL, ModelUnavailable, SentenceModel
from termlens.text.meaning.passages import passage_texts, passages_of
from termlens.text.meaning.reading import read_meaning
from termlens.text.meaning.word_map import WordMap

TEXTS = [
    "They kept me waiting on the phone for an hour",
    "I was on hold for ages",
    "The soup was delicious",
    "ok",
    "My suitcase never arrived, and nobody could tell me where it was!",
    "The bread was stale",
]
GERMAN = ["Ich habe eine Stunde am Telefon gewartet und das ist nicht gut", "Die Suppe war lecker"]


class Hashed:
    """A user's own model: the sum of a random vector for each word."""

    def encode(self, texts):
        def vector(word):
            return np.random.default_rng(zlib.crc32(word.encode())).normal(size=24)

        return [sum(map(vector, text.strip(".").split()), np.zeros(24)) for text in texts]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMLENS_CACHE", str(tmp_path))
    return cache.cache_file()


def plain_bert(folder, texts):
    """The same model in NumPy at full precision."""
    from safetensors.numpy import load_file

    weights = load_file(folder / "model.safetensors")
    config = json.loads((folder / "config.json").read_text())
    tokenizer = encoders.read_tokenizer(folder)

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    for text in texts:
        ids = tokenizer.encode(text).ids
        parts = {"word": ids, "position": range(len(ids)), "token_type": [0]}
        x = sum(weights[f"embeddings.{k}_embeddings.weight"][list(v)] for k, v in parts.items())
        x = norm(x, "embeddings")
        for layer in range(config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            q, k, v = (
                dense(x, f"{name}.attention.self.{part}").reshape(len(ids), 12, 32).swapaxes(0, 1)
                for part in ("query", "key", "value")
            )
            mixed = (softmax(q @ k.swapaxes(1, 2) / math.sqrt(32), axis=2) @ v).swapaxes(0, 1)
            x = x + dense(mixed.reshape(x.shape), f"{name}.attention.output.dense")
            x = norm(x, f"{name}.attention.output")
            inner = dense(x, f"{name}.intermediate.dense")
            inner = inner * (1 + erf(inner / math.sqrt(2))) / 2
            x = norm(x + dense(inner, f"{name}.output.dense"), f"{name}.output")
        yield x.mean(0) / np.linalg.norm(x.mean(0))


@pytest.mark.parametrize("fixture", ["english_model", "multilingual_model"])
def test_defaults_match_full_precision_whatever_the_batch(fixture, request, monkeypatch):
    model = request.getfixturevalue(fixture)
    monkeypatch.setenv("TERMLENS_CACHE_MB", "0")
    together = embed(TEXTS, model)
    assert (together * list(plain_bert(model.fetch(), TEXTS))).sum(axis=1).min() > 0.98
    np.testing.assert_allclose(np.vstack([embed([t], model) for t in TEXTS]), together, atol=1e-6)
    files = ["config.json", "tokenizer.json", "model.safetensors", *models.SETTINGS]
    assert model.download_bytes == sum((model.fetch() / name).stat().st_size for name in files)


def test_translations_are_close(multilingual_model):
    vectors = embed([*GERMAN, TEXTS[0], TEXTS[2]], multilingual_model.name)
    assert (vectors[:2] @ vectors[2:].T).argmax(axis=1).tolist() == [0, 1]


def test_rows_keep_their_order_with_zeros_for_no_text(english_model):
    vectors = embed(pd.Series([TEXTS[0], None, " \n", TEXTS[1], TEXTS[0]], index=[5, 4, 3, 2, 1]))
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 0, 0, 1, 1], atol=1e-5)
    np.testing.assert_array_equal(vectors[0], vectors[4])
    assert embed([]).shape == (0, 384)
    assert embed([None], Hashed()).shape == (1, 24)


def test_the_end_of_a_long_text_counts(english_model):
    start, soup = "The parcel came late. " * 60, "The soup was delicious. " * 60
    plain, longer, aim = embed([start, start + soup, TEXTS[2]])
    assert longer @ aim > plain @ aim + 0.2


@pytest.mark.parametrize(
    ("texts", "model"),
    [
        (TEXTS, ENGLISH),
        (["price", "Los Angeles", "die hard"], ENGLISH),
        (GERMAN * 5, MULTILINGUAL),
        (TEXTS * 2 + GERMAN, MULTILINGUAL),
        ([*TEXTS, "料理がとても美味しかった"], MULTILINGUAL),
        (Corpus(["hyvä"], language="fi"), MULTILINGUAL),
    ],
)
def test_true_follows_the_language(texts, model):
    assert choose_model(True, texts if isinstance(texts, Corpus) else Corpus(texts)) == model


def test_a_model_that_is_here_needs_no_network(english_model, tmp_path, monkeypatch, own_cache):
    folder = tmp_path / "model"
    folder.symlink_to(english_model.fetch())
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    for meaning in (english_model.name, folder, str(folder)):
        np.testing.assert_array_equal(embed(TEXTS, meaning), embed(TEXTS))
    assert english_model.is_here
    stored = msgspec.json.encode(english_model.pinned())
    assert msgspec.json.decode(stored, type=SentenceModel) == english_model


def test_choosing_a_model_loads_no_runtime():
    code = (
        "import sys, termlens.text.meaning.reading\n"
        "assert not {'onnx', 'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("meaning", [None, False, 3, "", Hashed])
def test_other_values_are_refused(meaning):
    with pytest.raises(TypeError, match="give True for the default"):
        embed(TEXTS, meaning)


def test_bad_models_get_clear_errors(english_model, tmp_path):
    class Flat:
        def encode(self, texts):
            return [1.0] * len(texts)

    with pytest.raises(ValueError, match="one row of numbers for each text"):
        embed(TEXTS, Flat())
    with pytest.raises(ModelUnavailable, match="not a sentence model"):
        embed(TEXTS, tmp_path / "absent")
    for name in ("config.json", "tokenizer.json"):
        (tmp_path / name).symlink_to(english_model.fetch() / name)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelUnavailable, match="cannot be read"):
        embed(TEXTS, tmp_path)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A local stand-in for the Hub with one model, ``some/model``; gives the paths asked for."""
    from huggingface_hub import constants, hf_api

    files = {"config.json": b'{"model_type": "bert"}', "tokenizer.json": b"{}"}
    files["model.safetensors"] = bytes(3000)
    listing = {"id": "some/model", "siblings": [{"rfilename": name} for name in files]}
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            body = files.get(self.path.split("/")[-1], json.dumps(listing).encode())
            self.send_response(200 if "some/model" in self.path else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", f'"{zlib.crc32(body)}"')
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(hf_api.api, "endpoint", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1000)
        yield asked
        server.shutdown()


def test_a_download_can_be_cancelled_and_is_done_once(hub):
    model = SentenceModel("some/model")

    def cancel_part_way(message, fraction):
        if fraction and fraction < 1:
            raise Cancelled

    assert not model.is_here
    assert not hub
    with listening(cancel_part_way), pytest.raises(Cancelled):
        model.fetch()
    assert not model.is_here
    assert model.pinned() == SentenceModel("some/model", "a" * 40)
    assert all("some/model" in path for path in hub)
    hub.clear()
    assert model.fetch() == model.pinned().fetch()
    assert not hub


def test_a_failed_download_says_what_to_do(hub):
    with pytest.raises(ModelUnavailable, match=r"could not be downloaded.*a folder"):
        embed(TEXTS, "other/name")


def test_the_cache_is_private_and_spares_the_model(english_model, own_cache, monkeypatch):
    first = embed(TEXTS)
    monkeypatch.setattr(encoders.ModelEncoder, "_run", None)
    np.testing.assert_array_equal(embed(TEXTS[::-1]), first[::-1])
    assert stat.S_IMODE(own_cache.stat().st_mode) == 0o600
    assert stat.S_IMODE(own_cache.parent.stat().st_mode) == 0o700
    assert b"suitcase" not in own_cache.read_bytes()


def test_the_cache_drops_its_oldest_and_survives_damage(own_cache, monkeypatch):
    monkeypatch.setenv("TERMLENS_CACHE_MB", "1")
    keys = [number.to_bytes(16) for number in range(4000)]
    for start in range(0, 4000, 400):
        cache.keep(dict.fromkeys(keys[start : start + 400], bytes(768)))
        assert own_cache.stat().st_size <= 1_000_000
    assert set(keys[-400:]) <= set(cache.look_up(keys)) <= set(keys[2000:])
    own_cache.write_bytes(b"not a database" * 100)
    assert cache.look_up(keys) == {}
    cache.keep({keys[0]: b"ab"})
    assert cache.look_up(keys) == {keys[0]: b"ab"}


@given(st.lists(st.lists(st.integers(1, 150), max_size=6), max_size=5))
def test_passages_tile_each_document_alike_in_any_company(documents):
    texts = [" ".join("word " * (n - 1) + "end." for n in lengths) for lengths in documents]
    corpus = Corpus(texts)
    found = passages_of(corpus)
    np.testing.assert_array_equal(found.bounds[found.offsets], corpus.offsets)
    lengths = np.diff(found.bounds)
    assert ((lengths > 0) & (lengths <= passages.MOST_WORDS)).all()
    alone = [n for text in texts for n in np.diff(passages_of(Corpus([text])).bounds)]
    assert lengths.tolist() == alone


def test_passages_are_written_without_markup_links_or_handles():
    first = (
        "The room was large and very clean, with a fine view over the old harbour and the hills."
    )
    second = "Sadly the man at the front desk was rude to us every single morning of our stay!"
    corpus = Corpus(
        ["@shop <b>Where</b> is it? https://example.com", None, f"Wow. {first} {second}"]
    )
    written = passage_texts(corpus, np.arange(3)).to_pylist()
    assert written == ["Where is it?", f"Wow. {first}", second]
    assert passages_of(corpus).rows.tolist() == [0, 2, 2]


def test_a_large_table_is_read_by_a_map_that_replays(monkeypatch):
    monkeypatch.setattr(reading, "MOST_MODEL_PASSAGES", 300)
    monkeypatch.setattr(reading, "MAP_SAMPLE", 300)
    rng = np.random.default_rng(0)
    words = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]
    texts = [" ".join(rng.choice(words, 5, replace=False)) for _ in range(900)] + ["rarity", ""]
    whole, at = read_meaning(texts, Hashed()), np.arange(900)
    assert (whole.document_vectors(at) * whole.model_vectors(at)).sum(axis=1).mean() > 0.97
    assert not whole.document_vectors(np.array([900, 901])).any()
    frozen = msgspec.json.decode(msgspec.json.encode(whole.word_map), type=WordMap)
    assert set(frozen.words) == set(words)
    chunk = read_meaning(texts[500:510], Hashed(), frozen)
    np.testing.assert_allclose(chunk.vectors(at[:10]), whole.vectors(at[500:510]), atol=1e-6)
    directions = rng.normal(size=(3, 24)).astype(np.float32)
    products = np.vstack([values for _, values in whole.products(directions)])
    np.testing.assert_allclose(products[:900], whole.vectors(at) @ directions.T, atol=1e-4)
