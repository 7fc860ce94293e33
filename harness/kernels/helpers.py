"""Compiling the functions and methods that kernels call, once for each signature.

Numba would optimise each of them and make machine code of it, and then do both again in every
caller. Here a helper stays LLVM code until it has been linked into a kernel.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from numba import types
from numba.core import codegen, compiler
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin, type_callable

_ANY_ARGUMENTS = types.VarArg(types.Any)


def add_function(function: Callable[..., Any], inline: bool) -> None:
    @wraps(function)
    def signature_for(*arguments: Any) -> Any:
        # Otherwise each constant argument would get a copy of its own.
        return _compiled(function, tuple(map(types.unliteral, arguments)), inline).signature

    @lower_builtin(function, _ANY_ARGUMENTS)  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(_compiled(function, signature.args, inline), context, builder, values)

    type_callable(function)(lambda context: signature_for)


def add_method(name: str) -> None:
    """Of any NamedTuple that has it. It is inlined."""

    def compiled(owner: Any, *arguments: Any) -> Any:
        method = getattr(owner.instance_class, name)
        return _compiled(method, (owner, *map(types.unliteral, arguments)), True)

    class Method(templates.AbstractTemplate):  # type: ignore[misc]
        key = (types.BaseNamedTuple, name)

        def generic(self, arguments: Any, named: Any) -> Any:
            result = compiled(self.this, *arguments).signature.return_type
            return templates.signature(result, *map(types.unliteral, arguments), recvr=self.this)

    @templates.infer_getattr
    class Attribute(templates.AttributeTemplate):  # type: ignore[misc]
        key = types.BaseNamedTuple

        def generic_resolve(self, owner: Any, attribute: str) -> Any:
            return types.BoundFunction(Method, owner) if attribute == name else None

    @lower_builtin(Method.key, _ANY_ARGUMENTS)  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(compiled(*signature.args), context, builder, values)


class _OnlyForLinking(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _compiled(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.nrt, flags.forceinline = "numpy", False, inline
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _OnlyForLinking(target.codegen(), function.__qualname__)
    return compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library)


def _call(helper: Any, context: Any, builder: Any, values: Any) -> Any:
    context.add_linking_libs([helper.library])
    return context.call_internal(builder, helper.fndesc, helper.signature, values)
