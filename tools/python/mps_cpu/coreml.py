"""Makes coremltools' `MLModel.predict` work on Linux.

    mps_cpu.coreml.install()
    ct.models.MLModel("Model.mlpackage").predict({"image": photo})

The results are those of mps-cpu, and have not been compared with a Mac's.
"""

import functools
import inspect
import sys
import types
from collections.abc import Callable
from typing import Any

from mps_cpu._errors import InvalidError
from mps_cpu._model import load

__all__ = ["install"]

_BRIDGE = "coremltools.libcoremlpython"


def _load_on_demand(model_class: Any) -> None:
    """For the models that were made before `install`."""
    open_model = model_class._get_proxy_and_spec

    @functools.wraps(open_model)
    def open_and_mark(model: Any, *positional: Any, **named: Any) -> Any:
        model._saw_mps_cpu = True
        return open_model(model, *positional, **named)

    def wrap(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(model: Any, *positional: Any, **named: Any) -> Any:
            if not hasattr(model, "_saw_mps_cpu"):
                source = model.package_path or model.get_spec()
                twin = model_class(source, function_name=model.function_name)
                model.__proxy__, model._framework_error = twin.__proxy__, twin._framework_error
                model._saw_mps_cpu = True
            return method(model, *positional, **named)

        return call

    model_class._get_proxy_and_spec = open_and_mark
    for name in ("predict", "make_state", "get_compiled_model_path"):
        setattr(model_class, name, wrap(getattr(model_class, name)))


def install(**options: Any) -> None:
    """Has coremltools take this machine for a Mac with macOS 26, whose Core ML is mps-cpu.

    `options` are those of `mps_cpu.load`, such as `threads`, for the models that are loaded from
    now on. Calling it again changes only those.
    """
    try:
        import coremltools
    except ModuleNotFoundError as error:
        error.add_note("install it with the extra: pip install 'mps-cpu[coreml]'")
        raise
    from mps_cpu._coreml_proxy import AssetProxy, ModelProxy

    known = inspect.signature(load).parameters.keys() - {"path", "function", "strict", "weights"}
    if unknown := sorted(options.keys() - known):
        raise InvalidError(f"the options are {sorted(known)}, and do not include {unknown}")
    ModelProxy.options = options
    if _BRIDGE in sys.modules:
        return

    proxies = {"_MLModelProxy": ModelProxy, "_MLModelAssetProxy": AssetProxy}
    bridge = sys.modules[_BRIDGE] = types.ModuleType(_BRIDGE)
    vars(bridge).update(proxies)
    vars(coremltools)["libcoremlpython"] = bridge
    # Its modules, and its tests, have each imported these by name.
    facts = {"_IS_MACOS": True, "_is_macos": lambda: True, "_macos_version": lambda: (26, 0)}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "coremltools" and module is not None:
            names = vars(module)
            names.update({key: value for key, value in (proxies | facts).items() if key in names})
    _load_on_demand(coremltools.models.MLModel)
