import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from termlens import Corpus


@given(st.lists(st.lists(st.integers(1, 70), max_size=4), min_size=1, max_size=8), st.data())
def test_each_token_knows_its_document_and_sentence(documents, data):
    corpus = Corpus(["".join("word " * length + ". " for length in each) for each in documents])
    rows = data.draw(st.lists(st.integers(0, len(documents) - 1)))
    for texts, own in ((corpus, documents), (None, [documents[row] for row in rows])):
        texts = corpus.take(rows) if texts is None else texts  # once the whole has its index
        tokens, sentences = np.arange(len(texts.ids)), [length for each in own for length in each]
        assert texts.rows_of(tokens).tolist() == [
            row for row, each in enumerate(own) for _ in range(sum(each))
        ]
        assert texts.sentences_of(tokens).tolist() == [
            number for number, length in enumerate(sentences) for _ in range(length)
        ]
        assert np.diff(texts.sentences).tolist() == sentences
