"""A Jupyter-native text explorer: terms, sentiment, drivers, topics and codes.

Start with ``display(termlens.explorer(df))``, or try it on ``termlens.sample_data()``.
``help(termlens.NAME)`` gives any name's arguments, its result and an example to paste.
In a notebook, ``termlens?`` shows this map alone.

Explore
    explorer -> Explorer, whose Panels include CodesPanel and ComparePanel
    load_results -> Results, a saved project's figures with no widget
Read a file
    read_table, parse_dates, sample_data
Count terms
    Corpus, Vectorizer, TermRules, suggest_phrases, suggest_names, suggest_spellings
Score sentiment
    score_sentiment -> SentimentScores; rating_agreement -> RatingAgreement
    Lexicon, read_lexicon, grow_from_seeds
    Categories, count_categories, read_categories, write_categories
Find what drives an outcome
    select_terms -> FittedSelection, a TermSelection with its Predictions
    TermClassifier, TermRegressor; elastic_net_path -> ElasticNetPath
Find topics
    find_topics -> Topics, Clusters; count_cooccurrence -> Cooccurrence; truncated_svd
Code answers
    propose_codebook -> Codebook, Code, Decision, Assignment, Learned; answer_keys
    fit_coder -> Coder; estimate_shares; cohen_kappa -> CodingAgreement
    fit_network -> Network
Compare groups
    compare_groups -> GroupComparison; net_promoter -> NetPromoter; mean_by_group
    find_templates -> Templates
Follow changes over time
    trend -> Trend; plot_trend, plot_trend_map
    changing_terms; explain_change -> SentimentChange
Read for meaning
    embed, SentenceModel, and ``meaning=`` in many of the above
Filter warnings
    TableWarning, ProjectWarning, ExportWarning

Results for each document keep the index and order of the texts, missing ones included. Two
Series are paired by index, and anything else by position. Bad input raises ValueError or
TypeError, naming the argument and the fix. A method or attribute that ``help`` calls internal
may change in any release. ``termlens.typing`` has types for your own annotations.

Examples
--------
>>> import termlens
>>> scores = termlens.score_sentiment(["Lovely staff", "The soup was cold", "We came by bus"])
>>> scores.summary["documents"].to_dict()
{'all': 2, 'positive': 1, 'negative': 1, 'balanced': 0, 'no evidence': 1}
"""

from functools import cache as _cache

import lazy_loader

from termlens.core.loading import loading as _loading

__version__ = "0.4.0"

# The names are listed in __init__.pyi and load on first use, since scikit-learn and Numba take
# seconds to import.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = _cache(_loading()(_load))
