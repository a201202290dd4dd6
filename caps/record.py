"""The base of profiles and their parts. It stands in for `dataclasses`, whose import would slow every start-up."""

from functools import cache
from typing import Any, Self


class Record:
    """An immutable value. Its fields are the annotated class attributes, which also give the defaults."""

    def __init__(self, **fields: Any) -> None:
        if unknown := fields.keys() - self.defaults().keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        vars(self).update(self.defaults(), **fields)

    @classmethod
    @cache
    def defaults(cls) -> dict[str, Any]:
        return {name: getattr(cls, name) for name in cls.__annotations__}

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.defaults()}

    def replace(self, **fields: Any) -> Self:
        return type(self)(**{**self.as_dict(), **fields})

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: use replace()")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict().values()))

    def __repr__(self) -> str:
        defaults = self.defaults()
        changed = (f"{name}={value!r}" for name, value in self.as_dict().items() if value != defaults[name])
        return f"{type(self).__name__}({', '.join(changed)})"
