"""Turns StableHLO of any form into generic text, by way of jaxlib."""

import json
import re
from typing import Any, Protocol, runtime_checkable

from mps_cpu._errors import InvalidError, UnsupportedError

_BYTECODE_MAGIC = b"ML\xefR"


@runtime_checkable
class Exported(Protocol):
    """What we use of the result of jax.export."""

    in_avals: tuple[Any, ...]
    mlir_module_serialized: bytes
    module_kept_var_idx: tuple[int, ...]
    platforms: tuple[str, ...]


def _make_context() -> Any:
    try:
        from jaxlib.mlir import ir, passmanager
        from jaxlib.mlir._mlir_libs import _jax_mlir_ext
        from jaxlib.mlir.dialects import chlo, sdy, stablehlo
    except ImportError as error:
        raise UnsupportedError(
            f"this form of StableHLO needs jaxlib: pip install 'mps-cpu[jax]' ({error})"
        ) from None
    registry = ir.DialectRegistry()
    _jax_mlir_ext.register_dialects(registry)
    context = ir.Context()
    context.append_dialect_registry(registry)
    context.load_all_available_dialects()
    context.allow_unregistered_dialects = True
    for dialect in (chlo, sdy, stablehlo):
        dialect.register_dialect(context)
    # jaxlib loads the dialect of quantised types only for a pass that needs it.
    stablehlo.register_stablehlo_passes()
    loader = passmanager.PassManager.parse("builtin.module(vhlo-legalize-to-stablehlo)", context)
    loader.run(ir.Module.parse("", context).operation)
    return context


def _parse(program: str | bytes) -> Any:
    from jaxlib.mlir import ir
    from jaxlib.mlir.dialects import stablehlo

    try:
        if isinstance(program, bytes) and program.startswith(_BYTECODE_MAGIC):
            if b"StableHLO_v" in program[:32]:
                return stablehlo.deserialize_portable_artifact(ir.Context.current, program)
            return ir.Module.parse(program)
        if isinstance(program, bytes):
            program = program.decode(json.detect_encoding(program))
        return ir.Module.parse(program)
    except (ir.MLIRError, ValueError) as error:
        raise InvalidError(f"not valid StableHLO: {error}") from None


def _restore_arguments(module: Any, exported: Exported) -> None:
    """JAX drops the arguments that a function does not use, but its callers still give them."""
    from jax.interpreters.mlir import dtype_to_ir_type
    from jaxlib.mlir import ir

    kept = exported.module_kept_var_idx
    main = ir.SymbolTable(module.operation)["main"]
    block = main.regions[0].blocks[0]
    old = list(block.arguments)
    if len(old) != len(kept):
        raise UnsupportedError("the function has effects, or is exported for several platforms")
    for index, value in enumerate(exported.in_avals):
        if index in kept:
            argument = old[kept.index(index)]
            argument.replace_all_uses_with(block.add_argument(argument.type, argument.location))
            continue
        open_extent = ir.ShapedType.get_dynamic_size()
        shape = [extent if isinstance(extent, int) else open_extent for extent in value.shape]
        tensor = ir.RankedTensorType.get(shape, dtype_to_ir_type(value.dtype))
        block.add_argument(tensor, ir.Location.unknown())
    for _ in old:
        block.erase_argument(0)
    results = ir.FunctionType(ir.TypeAttr(main.attributes["function_type"]).value).results
    signature = ir.FunctionType.get([argument.type for argument in block.arguments], results)
    main.attributes["function_type"] = ir.TypeAttr.get(signature)
    if "arg_attrs" in main.attributes:
        del main.attributes["arg_attrs"]


def to_generic(program: Exported | str | bytes | bytearray) -> str:
    """Takes what jax.export gives or serialises, StableHLO's text, or its portable bytecode."""
    source: Exported | str | bytes = bytes(program) if isinstance(program, bytearray) else program
    with _make_context():
        from jaxlib.mlir import ir

        if isinstance(source, bytes) and _is_serialized_export(source):
            import jax.export

            source = jax.export.deserialize(bytearray(source))
        with ir.Location.unknown():
            if isinstance(source, str | bytes):
                module = _parse(source)
            else:
                module = _parse(source.mlir_module_serialized)
                _restore_arguments(module, source)
        return str(module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))


def _is_serialized_export(content: bytes) -> bool:
    return re.search(b"ML\xefR.{1,2}StableHLO_v", content[1:], re.DOTALL) is not None


def is_program(source: object) -> bool:
    """Whether a caller gives StableHLO itself, and not the path of a file."""
    if isinstance(source, str):
        return "func.func" in source and "{" in source
    if isinstance(source, bytes | bytearray):
        return _BYTECODE_MAGIC in source
    return isinstance(source, Exported)
