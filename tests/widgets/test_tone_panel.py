import threading

import numpy as np
import pandas as pd
import pytest

import termlens
from tests.panels import ask, shown
from tests.sentiment.test_tone import TEXTS, Hashing

FRAME = pd.DataFrame({"text": TEXTS[:7]})


class Held(Hashing):
    """It waits to be let go, and fails while it is ``broken``."""

    def __init__(self):
        super().__init__()
        self.started, self.free, self.broken = threading.Event(), threading.Event(), False

    def encode(self, texts):
        self.started.set()
        assert self.free.wait(60)
        if self.broken:
            raise ValueError("The model is out of order.")
        return super().encode(texts)


@pytest.fixture
def model():
    yield (held := Held())
    held.free.set()


@pytest.fixture
def final():
    return termlens.score_sentiment(FRAME["text"], meaning=Hashing()).scores


def on_screen(ex):
    """The documents' scores, without waiting for any other panel."""
    drawn = threading.Event()
    ex.panels.documents.show(drawn.set)
    assert drawn.wait(60)
    documents = sorted(ex.panels.documents.content["documents"], key=lambda each: each["row"])
    return np.array([each["score"] for each in documents], float)


def test_documents_show_the_lexicons_scores_until_the_text_is_read(model, final):
    ex = termlens.explorer(FRAME, meaning=model)
    ex.panels.tone.show()
    assert model.started.wait(60)
    assert ex.panels.tone.content["unread"]
    np.testing.assert_allclose(on_screen(ex), termlens.score_sentiment(FRAME["text"]).scores)
    model.free.set()
    assert not shown(ex.panels.tone)["unread"]
    np.testing.assert_allclose(on_screen(ex), final)
    assert ex.panels.documents.content["documents"][0]["steps"][-1].startswith("Score: ")


def test_an_export_waits_and_holds_up_no_document(model, final):
    ex, frames = termlens.explorer(FRAME, meaning=model), []
    export = threading.Thread(target=lambda: frames.append(ex.to_frame()))
    export.start()
    assert model.started.wait(60)
    assert np.isnan(on_screen(ex)).any()
    model.free.set()
    export.join()
    np.testing.assert_array_equal(frames[0]["sentiment"], final)


def test_python_and_replay_have_the_final_scores_with_no_page(final):
    ex = termlens.explorer(FRAME, meaning=Hashing())
    np.testing.assert_array_equal(ex.sentiment.scores, final)
    parts = [ex.apply(FRAME.iloc[[row]]) for row in FRAME.index]
    np.testing.assert_array_equal(pd.concat(parts)["sentiment"], final)


def test_the_script_gives_the_same_scores(english_model):
    ex, names = termlens.explorer(FRAME, meaning=True), {"df": FRAME}
    exec(ex.to_script(), names)
    expected = termlens.score_sentiment(FRAME["text"], meaning=True).scores
    np.testing.assert_array_equal(names["result"]["sentiment"], expected)


def test_the_reading_can_be_cancelled_and_resumed(model, final):
    ex = termlens.explorer(FRAME, meaning=model)
    ex.panels.tone.show()
    assert model.started.wait(60)
    ex.panels.tone.cancel()
    model.free.set()
    ex.workspace.worker.wait()
    assert ex.panels.tone.status["phase"] == "cancelled" and ex.panels.tone.content["unread"]
    assert np.isnan(on_screen(ex)).any()
    ask(ex.panels.tone, "retry")
    shown(ex.panels.tone)
    np.testing.assert_allclose(on_screen(ex), final)


def test_a_model_that_fails_is_reported(model):
    model.broken = True
    model.free.set()
    ex = termlens.explorer(FRAME, meaning=model)
    ex.panels.tone.show()
    ex.workspace.worker.wait()
    assert "out of order" in ex.panels.tone.status["message"]
    assert not np.isnan(on_screen(ex)).all()
    with pytest.warns(UserWarning, match="out of order"):
        ex.to_frame()


def test_turning_meaning_off_brings_back_the_lexicons_scores():
    ex = termlens.explorer(FRAME, meaning=Hashing())
    shown(ex.panels.tone)
    ask(ex.panels.meaning, "turn_off")
    np.testing.assert_allclose(on_screen(ex), termlens.score_sentiment(FRAME["text"]).scores)


def test_the_report_quotes_documents_that_have_no_phrase(english_model, tmp_path):
    texts = ["The wheels fell off after one trip.", "She sings like an angel."]
    lexicon = termlens.Lexicon({"zorpy": 10})
    ex = termlens.explorer(pd.DataFrame({"text": texts}), lexicon=lexicon, meaning=True)
    ex.to_html(tmp_path / "report.html")
    assert "sings like an angel" in (tmp_path / "report.html").read_text(encoding="utf-8")
