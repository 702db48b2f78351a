"""Runs sentence-transformers or BERTopic for themes.py, in a Python that has them."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

job, folder, name, revision, n = sys.argv[1:]
texts = json.loads(Path(folder, "texts.json").read_text())
model = SentenceTransformer(name, revision=revision, device="cpu")
if job == "topics":
    from bertopic import BERTopic

    # BERTopic counts its outliers as a topic.
    topics = BERTopic(embedding_model=model, nr_topics=int(n) + 1 if int(n) else None)
start = time.perf_counter()
result = topics.fit_transform(texts)[0] if job == "topics" else model.encode(texts)
np.savez(Path(folder, "result.npz"), result=result, seconds=time.perf_counter() - start)
