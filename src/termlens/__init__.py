"""A Jupyter-native text explorer: ``display(explorer(df))``.

The public names are listed in ``__init__.pyi`` and load on first use, since scikit-learn,
NLTK and Numba take seconds to import.
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
