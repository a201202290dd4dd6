"""`python -m vtn` is spirv2nir."""

import sys

from vtn.cli.translate import main

sys.exit(main())
