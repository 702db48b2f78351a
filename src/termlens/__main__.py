"""``python -m termlens`` is the ``termlens`` command."""

import sys

from termlens.cli import main

sys.exit(main())
