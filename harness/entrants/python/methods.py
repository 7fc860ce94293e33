"""`Class.method` as a strategy, and making an instance of a user's class."""

import inspect
from collections.abc import Callable
from types import MethodType
from typing import Any

from harness.entrants.python import global_chance, user_code
from harness.entrants.python.signatures import signature_of
from harness.errors import InputError
from harness.inputs.values import either


class Method:
    """A method of an instance that is yet to be made. Each player makes one, without arguments."""

    def __init__(self, owner: type, name: str) -> None:
        self.owner, self.name = owner, name
        function = getattr(owner, name)
        self.__name__, self.__doc__ = f"{owner.__name__}.{name}", function.__doc__
        # It has the bound method's signature, and is never called.
        self.declaration = MethodType(inspect.unwrap(function), owner)

    def bind(self) -> Callable[..., Any]:
        try:
            signature_of(self.owner).bind()
        except TypeError as error:
            raise InputError(
                f"{self.owner.__name__} is created without arguments, but is {error}. Give that "
                f"a default, or enter a function that creates one and calls its `{self.name}`"
            ) from None
        except ValueError:
            pass  # a class built on one in C has no signature
        method: Callable[..., Any] = getattr(seeded_instance(self.owner, {}), self.name)
        return method


def construct(owner: type, options: dict[str, Any]) -> Any:
    try:
        return owner(**options)
    except user_code.FAILURES as error:
        raise InputError(user_code.describe_failure(error, "when it was created")) from None


def seeded_instance(owner: type, options: dict[str, Any]) -> Any:
    """One that is the same in every worker, even if its constructor uses chance."""
    with global_chance.global_generators_lent():
        global_chance.seed_global_generators(0)
        return construct(owner, options)


def is_callable_class(owner: type) -> bool:
    """Whether its instances can be called."""
    return any("__call__" in vars(base) for base in owner.__mro__)


def public_methods(owner: object) -> list[str]:
    names = (name for name in dir(owner) if not name.startswith("_"))
    return [name for name in names if inspect.isroutine(inspect.getattr_static(owner, name, None))]


def describe_class(owner: type) -> str:
    """What to tell a user who named a class where a function is needed."""
    names = [f"{owner.__name__}.{name}" for name in public_methods(owner) or ["my_method"]]
    return f"name the method that chooses or evaluates, as in {either(names[:8])}"
