"""Everything that a result has to say, a topic to a module."""

from importlib import import_module
from pkgutil import iter_modules

from oncometric.schema.notices.base import BY_CODE, Notice, announce, worded

__all__ = ["BY_CODE", "Notice", "announce", "worded"]

# A stored notice may be of any topic, and its class registers its code as it is defined.
for _topic in iter_modules(__path__):
    import_module(f"{__name__}.{_topic.name}")
