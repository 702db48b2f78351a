from .text.corpus import Corpus as Corpus
from .text.vectorizer import Vectorizer as Vectorizer
from .coding.codebook import Code as Code
from .coding.codebook import Codebook as Codebook
from .sentiment.lexicon import Lexicon as Lexicon
from .files.sample import sample_data as sample_data
