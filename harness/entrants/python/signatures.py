"""Looking at users' functions without evaluating their annotations.

From Python 3.14 an annotation may name what only a type checker imports, and then raises
NameError when it is read.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format, get_annotations


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        return inspect.signature(function, annotation_format=Format.STRING)
    return inspect.signature(function)


@contextmanager
def annotations_readable(function: FunctionType) -> Iterator[None]:
    """In the block, annotations that can't be evaluated are text."""
    if sys.version_info >= (3, 14):
        try:
            get_annotations(function)
        except Exception:
            annotate = function.__annotate__
            function.__annotations__ = get_annotations(function, format=Format.STRING)
            try:
                yield
            finally:
                function.__annotate__ = annotate
            return
    yield
