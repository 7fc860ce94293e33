"""Glue: a user's function that makes a bot or an evaluation of someone else's code."""

from collections.abc import Callable
from typing import Any

from harness.entrants.python import global_chance, user_code
from harness.entrants.python.signatures import signature_of
from harness.errors import InputError
from harness.inputs.values import shown


def check(glue: Any) -> None:
    """Raises InputError unless it can be called as glue."""
    try:
        signature = signature_of(glue)
        signature.bind_partial("code")
    except (TypeError, ValueError):
        example = "as in `def seat(code, mark)`"
        raise InputError(f"`via` needs a function that takes the code, {example}") from None
    if "rng" in list(signature.parameters)[1:]:
        raise InputError("glue gets no `rng`; give that parameter to the function that it returns")


def call(glue: Callable[..., Any], code: Any, keywords: dict[str, Any]) -> Any:
    """What it makes of the code: the same in every worker, even if it uses chance."""
    with global_chance.global_generators_lent():
        global_chance.seed_global_generators(0)
        try:
            made = glue(code, **keywords)
        except user_code.FAILURES as error:
            raise InputError(user_code.describe_failure(error, "when its glue ran")) from None
    if not callable(made):
        returned = "None" if made is None else shown(made)
        raise InputError(
            f"its glue returned {returned}, and must return a function that takes the board"
            f"{user_code.where_defined(glue)}"
        )
    return made
