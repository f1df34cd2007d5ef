"""Everything that a user can reach by typing `el.` and pressing Tab."""

import inspect
from functools import cached_property

import embedlab as el


def _members(cls):
    """Those that embedlab defines, and not ipywidgets or the standard library."""
    ours = [own for own in reversed(cls.__mro__) if own.__module__.startswith("embedlab")]
    for name in {name: None for own in ours for name in vars(own) if not name.startswith("_")}:
        member = inspect.getattr_static(cls, name)
        if isinstance(member, property | cached_property):
            yield name, member
        elif inspect.isroutine(member):
            yield name, getattr(cls, name)


def _public():
    for prefix, module in (("", el), ("plot.", el.plot), ("explore.", el.explore)):
        for name in module.__all__:
            if not inspect.ismodule(value := getattr(module, name)):
                yield prefix + name, value
            if inspect.isclass(value):
                yield from ((f"{prefix}{name}.{own}", member) for own, member in _members(value))


PUBLIC = dict(_public())
