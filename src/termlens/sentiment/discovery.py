"""Find the nouns and noun phrases that sentiment may be about, with no tagger."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, in_parallel, ranges
from termlens.sentiment.block import TextBlock
from termlens.sentiment.built_ins import default_for
from termlens.sentiment.digests import number_rows
from termlens.sentiment.entries import SENTIMENT, Entries, compile_lexicon
from termlens.sentiment.forms import strings
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.mentions import nouns_of
from termlens.sentiment.nouns import WordUses, word_flags, words_in
from termlens.sentiment.word_types import TITLE, word_types_of
from termlens.sentiment.wordlists import cue_bits, cue_lists
from termlens.text import languages
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.names import name_flags
from termlens.text.tokens import SENTENCE, WORD

SAMPLE_TOKENS = 1_000_000
NOUN_SHARE = 0.12  # of a word's uses that must look like a noun's
PLAIN_SHARE = 0.08  # and plainly so, if it ends like an adjective or a verb
LEAST_POSSIBLE = 0.2  # and that must not be a verb's or an adverb's
IDIOM_SHARE = 0.5  # the most that may be in scored expressions, such as "like a glove"
PAIR_SHARE = 0.08  # of the rarer word's uses that must be in the pair
LEAST_PAIRS = 3
CAPITALS_SHARE = 0.1  # of content words, for capitals to be the sign of a noun


def discover(corpus: Corpus, entries: Entries, most: int) -> list[str]:
    """The commonest candidates that hold no word of the lexicon, in their commonest spellings."""
    entry = np.full(len(corpus.kinds) + 1, -1)
    entry[corpus.fold] = word_types_of(corpus).entries_of(entries)[:-1]
    listed = np.append((entries.value != 0) | (entries.kind != SENTIMENT), False)[entry]
    candidates = _candidates(corpus)
    chosen = candidates[~listed[candidates].any(axis=1)][:most]
    return [" ".join(corpus.words[words[words >= 0]]) for words in chosen]


@per_corpus
def _candidates(corpus: Corpus) -> Ints:
    """Nouns and the pairs that have one, commonest first, as rows of two word ids or -1."""
    jobs: list[Callable[[Corpus], object]] = [nouns_of, word_flags, name_flags]
    in_parallel(lambda job: job(corpus), jobs)  # each is kept for the corpus
    types, nouns, sentences = word_types_of(corpus), nouns_of(corpus), corpus.sentences
    sample = np.arange(0, len(sentences) - 1, len(corpus.ids) // SAMPLE_TOKENS + 1)
    idioms = Lexicon().with_base(default_for(corpus.language))
    entries = compile_lexicon(idioms, corpus.language, context=True)
    text = TextBlock(corpus, entries, sample)
    word = types.spread(np.arange(len(corpus.kinds)), -1).take(text.ids)
    content = np.append(_content_words(corpus), False).take(word)
    at = np.flatnonzero(content)
    noun = np.append(nouns.of_word.astype(np.int64), 0).take(word)
    size = len(nouns.keys)
    counts = np.bincount(noun[at], minlength=size)

    uses = WordUses(corpus, text.in_corpus(at))
    can_tell = bool(cue_lists(corpus.language, "nouns")["article"])
    is_noun = _nouns(text, uses, at, noun, content, size) if can_tell else counts > 0
    in_idiom = _in_idioms(text)
    idiomatic = in_idiom[at] | (uses.has("deed") & content[at - 1] & text.runs_on(at - 1))
    is_noun &= np.bincount(noun[at], idiomatic, size) <= IDIOM_SHARE * counts
    if can_tell:  # "Delta" and "Boston" are no features, though "this Merlot" may be
        is_name = np.bincount(noun[at], name_flags(corpus)[word[at]], size) > counts / 2
        led = uses.has("article demonstrative of", -1)
        led |= uses.has("article demonstrative", -2) & content[at - 1]
        modifies = text.runs_on(at) & content.take(at + 1, mode="clip")  # "the Delta crew"
        determined = np.bincount(noun[at], led & ~modifies, size)
        is_noun &= ~is_name | (determined >= NOUN_SHARE * counts)

    heads = at.compress(is_noun[noun[at]] & uses.may_be_nouns())
    # The noun is last in "loan demand", and first in "servicio técnico".
    noun_first = types.grammar.adjective_after_noun
    seconds = heads + noun_first
    seconds = seconds.compress(content[seconds - 1] & content[seconds] & text.runs_on(seconds - 1))
    if noun_first:  # "le service laisse à désirer"
        seconds = seconds[~in_idiom[seconds]]
    pairs, pair, pair_counts = np.unique(
        noun[seconds - 1] * size + noun[seconds], return_inverse=True, return_counts=True
    )
    rarer = np.minimum(counts[pairs // size], counts[pairs % size])
    bound = pair_counts >= np.maximum(PAIR_SHARE * rarer, LEAST_PAIRS)
    other = pairs % size if noun_first else pairs // size
    bound &= is_noun[other] | (pair_counts >= counts[other] / 2)
    seconds, pair = seconds[bound[pair]], pair[bound[pair]]

    group = np.concatenate([noun[heads], size + pair])
    width = len(corpus.kinds) + 1
    spelled = np.concatenate([word[heads], (word[seconds - 1] + 1) * width + word[seconds]])
    firsts, lasts = np.divmod(_commonest(group, spelled), width)
    return np.column_stack([firsts - 1, lasts])


def _nouns(
    text: TextBlock, uses: WordUses, at: Ints, noun: Ints, content: Bools, size: int
) -> Bools:
    """Which words are nouns, judged by their ``uses``, which stand ``at`` places in a block."""
    possible = uses.may_be_nouns()

    own = noun.take(at)

    def count(flags: Bools) -> Ints:
        return np.bincount(own.compress(flags), minlength=size)

    total = np.bincount(own, minlength=size)
    needed = np.maximum(NOUN_SHARE * total, 1)
    ends_phrase = ~text.runs_on(at) | text.has("function", at + 1)
    introduced = uses.has("article demonstrative preposition", -1)
    signs = possible & (uses.has("verb", 1) | (ends_phrase & introduced))
    noun_first = text.types.grammar.adjective_after_noun
    if noun_first:  # in "la chambre double est", the noun is the word after the article
        signs = possible & (uses.has("article", -1) | (signs & ~content[at - 1]))
    # "The deep colour" and "for car loans" count too, but not "the colour fades".
    described = content[at - 1] & uses.has("article demonstrative preposition", -2)
    described &= (count(signs) < needed)[noun[at - 1]] | (
        uses.has("preposition", -2) & (not noun_first)
    )
    signs |= possible & ends_phrase & described

    if text.types.grammar.capitalised_nouns:
        inside = text.marks[at - 1] & SENTENCE == 0
        capitals = count(inside & text.written(TITLE, at))
        if capitals.sum() >= CAPITALS_SHARE * len(at):  # or else the writers do without them
            with_article = count(signs | uses.has("article", -1) | uses.has("article", -2)) > 0
            by_capitals: Bools = (capitals > count(inside) / 2) & with_article
            return by_capitals

    closed = uses.has("of preposition", 1) | (text.marks[at] & SENTENCE != 0)
    plain = possible & (uses.has("verb", 1) | (closed & (uses.has("article", -1) | described)))
    plain &= uses.has("verb", 1) | ~uses.has("participle_ending")
    doubtful = count(uses.has("other_ending")) > total / 2
    graded = count(uses.has("degree", -1) & ends_phrase)
    nouns: Bools = (count(signs) >= needed) & (count(possible) >= LEAST_POSSIBLE * total)
    return nouns & (graded <= count(plain)) & (~doubtful | (count(plain) >= PLAIN_SHARE * total))


def _in_idioms(text: TextBlock) -> Bools:
    """Whether each token is in a built-in expression that has a score."""
    entries, found = text.entries, text.expressions()
    scored = (entries.kind == SENTIMENT) & (entries.value != 0)
    found = found.take(np.flatnonzero(scored[found.which]))
    inside = np.zeros(text.size, bool)
    inside[ranges(found.starts, found.lengths)] = True
    return inside


def _content_words(corpus: Corpus) -> Bools:
    words = corpus.word_array
    stops = languages.any_stop_words(corpus.language_codes)
    content: Bools = (corpus.kinds == WORD) & ~np.asarray(pc.is_in(words, strings(stops)))
    cued = word_types_of(corpus).cues[:-1] & cue_bits("function") != 0
    content[corpus.fold[cued]] = False
    content &= ~words_in(corpus, "action address message_talk time amount vague")
    lengths = np.asarray(pc.utf8_length(words))
    return content & (lengths > 1) & (lengths <= languages.LONGEST_WORD)


def _commonest(group: Ints, spelled: Ints) -> Ints:
    """The commonest spelling of each group, largest group first."""
    numbers, examples = number_rows([spelled])
    spellings, groups, counts = spelled[examples], group[examples], np.bincount(numbers)
    order = np.lexsort([spellings, -counts, groups, -np.bincount(group)[groups]])
    found: Ints = spellings[order[np.diff(groups[order], prepend=-1) != 0]]
    return found
