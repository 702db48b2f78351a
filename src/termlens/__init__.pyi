from .text.corpus import Corpus as Corpus
from .text.vectorizer import Vectorizer as Vectorizer
