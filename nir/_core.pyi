# The cffi extension. nir/core/api*.h and eval.h declare what `lib` holds.
from typing import Any

ffi: Any
lib: Any
