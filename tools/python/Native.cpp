// mps_cpu._native: the C API on NumPy arrays. Conversions and state are left to
// the Python side, and a call that needs neither stays in here.

#include "kernels/Base/FloatMode.h"
#include "tools/python/Interrupt.h"

#include <mps_cpu.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <span>
#include <vector>

namespace nb = nanobind;

namespace {

/// Text from a model or a path need not be UTF-8.
nb::str decode(const char *text) {
  return nb::steal<nb::str>(PyUnicode_DecodeFSDefault(text));
}

/// Takes bytes or None.
const char *getText(const nb::object &bytes) {
  return bytes.is_none() ? nullptr : nb::cast<nb::bytes>(bytes).c_str();
}

void raiseIfFailed(mps_status *status) {
  if (!status)
    return;
  nb::str message = decode(mps_status_message(status));
  bool isInvalid = mps_status_code(status) == MPS_INVALID;
  mps_status_free(status);
  // Only Ctrl-C cancels a run.
  if (PyErr_CheckSignals() != 0)
    throw nb::python_error();
  nb::object kind = nb::module_::import_("mps_cpu._errors")
                        .attr(isInvalid ? "InvalidError" : "UnsupportedError");
  PyErr_SetObject(kind.ptr(), message.ptr());
  throw nb::python_error();
}

nb::tuple toTuple(const int64_t *shape, int32_t rank) {
  nb::list extents;
  for (int64_t extent : std::span(shape, rank))
    extents.append(extent == MPS_DYNAMIC ? nb::none() : nb::cast(extent));
  return nb::tuple(extents);
}

/// The tensors of one call, and the hold on their arrays.
class Tensors {
public:
  explicit Tensors(size_t count) : tensors(count), views(count) {}
  Tensors(const Tensors &) = delete;
  Tensors &operator=(const Tensors &) = delete;
  ~Tensors() {
    for (size_t i = 0; i < views.size(); ++i) {
      PyBuffer_Release(&views[i]);
      mps_tensor_free(&tensors[i]);
    }
  }

  /// False unless the array is dense and row-major.
  bool set(size_t index, nb::handle array, int32_t type, bool isWritten) {
    static_assert(std::is_same_v<Py_ssize_t, int64_t>);
    Py_buffer &view = views[index];
    if (PyObject_GetBuffer(array.ptr(), &view,
                           PyBUF_ND | (isWritten ? PyBUF_WRITABLE : 0)) != 0) {
      PyErr_Clear();
      return false;
    }
    tensors[index] = {type, view.ndim, view.shape, view.buf};
    return true;
  }

  std::vector<mps_tensor> tensors;

private:
  std::vector<Py_buffer> views;
};

class Model {
public:
  /// `findDtype` gives the NumPy type for a name such as "f32".
  Model(const nb::bytes &path, const nb::object &weights,
        const nb::object &function, const nb::object &cpu, int32_t threads,
        uint32_t flags, const nb::callable &findDtype) {
    mps_options options = MPS_OPTIONS_INIT;
    options.weights_path = getText(weights);
    options.function = getText(function);
    options.cpu = getText(cpu);
    options.threads = threads;
    options.flags = flags;
    mps_model *loaded = nullptr;
    raiseIfFailed(withoutLock(mps_model_load, path.c_str(), &options, &loaded));
    model.reset(loaded);

    for (int32_t type = MPS_BOOL; mps_type_size(type) != 0; ++type)
      dtypes.push_back(findDtype(mps_type_name(type)));
    for (size_t i = 0; const mps_port *port = mps_model_input(loaded, i); ++i)
      inputs.push_back(describe(*port));
    for (size_t i = 0; const mps_port *port = mps_model_output(loaded, i); ++i)
      outputs.push_back(describe(*port));
  }

  nb::list listPorts(bool wantsOutputs) const {
    nb::list list;
    for (const Port &port : wantsOutputs ? outputs : inputs)
      list.append(
          nb::make_tuple(port.name, port.dtype, port.shape, port.isState));
    return list;
  }

  /// A copy of an optional input's default, or None.
  nb::object getDefault(size_t index) const {
    const mps_tensor *tensor = mps_model_input_default(model.get(), index);
    if (!tensor)
      return nb::none();
    nb::object array =
        makeEmpty(toTuple(tensor->shape, tensor->rank), inputs[index].dtype);
    Tensors copy(1);
    if (!copy.set(0, array, tensor->type, true))
      throw std::bad_alloc();
    std::memcpy(copy.tensors[0].data, tensor->data,
                nb::cast<size_t>(array.attr("nbytes")));
    return array;
  }

  nb::str getWarnings() const {
    return decode(mps_model_warnings(model.get()));
  }
  nb::str getFeatures() const {
    return decode(mps_model_features(model.get()));
  }

  void reset() { raiseIfFailed(withoutLock(mps_model_reset, model.get())); }

  /// Takes dense arrays, of any of the API's types, for all the inputs.
  nb::dict run(const nb::list &arrays) {
    Tensors call(inputs.size() + outputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      nb::object dtype = arrays[i].attr(dtypeName);
      size_t index = 0;
      while (index < dtypes.size() && !dtypes[index].equal(dtype))
        ++index;
      if (!call.set(i, arrays[i], MPS_BOOL + index, inputs[i].isState))
        throw nb::value_error("an array is not dense, or state is read-only");
    }
    return finish(call);
  }

  /// None, with nothing done, unless the inputs are just as the model needs.
  nb::object tryRun(const nb::tuple &positional, const nb::dict &named) {
    if (positional.size() + named.size() != inputs.size())
      return nb::none();
    Tensors call(inputs.size() + outputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Port &port = inputs[i];
      nb::handle array = i < positional.size()
                             ? PyTuple_GetItem(positional.ptr(), i)
                             : PyDict_GetItem(named.ptr(), port.name.ptr());
      if (port.isState || !array.is_valid() || !array.type().is(arrayType) ||
          !nb::getattr(array, dtypeName).is(port.dtype) ||
          !call.set(i, array, port.type, false) ||
          reinterpret_cast<uintptr_t>(call.tensors[i].data) %
                  mps_type_size(port.type) !=
              0)
        return nb::none();
    }
    return finish(call);
  }

private:
  struct Port {
    nb::str name;
    int32_t type;
    nb::object dtype, shape;
    bool isStatic, isState;
  };

  template <typename Function, typename... Arguments>
  static mps_status *withoutLock(Function function, Arguments... arguments) {
    nb::gil_scoped_release unlocked;
    return function(arguments...);
  }

  Port describe(const mps_port &port) const {
    bool hasRank = port.rank != MPS_DYNAMIC;
    nb::object shape =
        hasRank ? nb::object(toTuple(port.shape, port.rank)) : nb::none();
    return {decode(port.name),
            port.type,
            dtypes.at(port.type - MPS_BOOL),
            shape,
            hasRank && std::count(port.shape, port.shape + port.rank,
                                  MPS_DYNAMIC) == 0,
            port.is_state != 0};
  }

  /// An array that owns what a run has allocated.
  nb::object adopt(mps_tensor &tensor, const Port &port) const {
    size_t byteCount = mps_type_size(tensor.type);
    for (int64_t extent : std::span(tensor.shape, tensor.rank))
      byteCount *= extent;
    auto *owned = new mps_tensor(std::exchange(tensor, {}));
    nb::capsule owner(owned, [](void *unused) noexcept {
      mps_tensor_free(static_cast<mps_tensor *>(unused));
      delete static_cast<mps_tensor *>(unused);
    });
    return arrayType(
        toTuple(owned->shape, owned->rank), port.dtype,
        nb::ndarray<nb::numpy, uint8_t>(owned->data, {byteCount}, owner));
  }

  nb::dict finish(Tensors &call) {
    nb::dict results;
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Port &port = outputs[i];
      nb::object array =
          port.isStatic ? makeEmpty(port.shape, port.dtype) : nb::none();
      results[port.name] = array;
      if (port.isStatic && !call.set(inputs.size() + i, array, port.type, true))
        throw std::bad_alloc();
    }
    mps_tensor *wanted = call.tensors.data() + inputs.size();
    mps_status *status = withoutLock(
        mps_model_run_cancellable, model.get(), call.tensors.data(),
        inputs.size(), wanted, outputs.size(), mps::InterruptWatch().getFlag());
    raiseIfFailed(status);
    for (size_t i = 0; i < outputs.size(); ++i)
      if (wanted[i].storage)
        results[outputs[i].name] = adopt(wanted[i], outputs[i]);
    return results;
  }

  std::unique_ptr<mps_model, decltype(&mps_model_free)> model{nullptr,
                                                              mps_model_free};
  /// In the order of mps_type.
  std::vector<nb::object> dtypes;
  std::vector<Port> inputs, outputs;
  nb::object arrayType = nb::module_::import_("numpy").attr("ndarray");
  nb::object makeEmpty = nb::module_::import_("numpy").attr("empty");
  nb::object dtypeName = nb::steal(PyUnicode_InternFromString("dtype"));
};

/// NumPy refuses DLPack types that it lacks. This gives their bits as unsigned
/// integers, and DLPack's code for the type.
nb::tuple viewBits(const nb::ndarray<nb::ro, nb::device::cpu> &array) {
  std::vector<size_t> shape(array.shape_ptr(),
                            array.shape_ptr() + array.ndim());
  nb::dlpack::dtype bits{static_cast<uint8_t>(nb::dlpack::dtype_code::UInt),
                         array.dtype().bits, 1};
  nb::capsule owner(new auto(array), [](void *unused) noexcept {
    delete static_cast<std::remove_cvref_t<decltype(array)> *>(unused);
  });
  return nb::make_tuple(
      nb::ndarray<nb::numpy, nb::ro>(array.data(), shape.size(), shape.data(),
                                     owner, array.stride_ptr(), bits),
      array.dtype().code);
}

} // namespace

// NOLINTNEXTLINE: the macro's own names and parameters.
NB_MODULE(_native, module) {
  // A model that is alive when Python exits is no leak.
  nb::set_leak_warnings(false);
  module.attr("VERSION") = MPS_VERSION;
  module.def("view_bits", viewBits);
  module.def("call_in_default_float_mode", [](const nb::callable &function) {
    mps::DefaultFloatMode floatMode;
    return function();
  });
  nb::class_<Model>(module, "Model")
      .def(nb::init<const nb::bytes &, const nb::object &, const nb::object &,
                    const nb::object &, int32_t, uint32_t,
                    const nb::callable &>(),
           nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
           nb::arg(), nb::arg(), nb::arg())
      .def("list_ports", &Model::listPorts)
      .def("get_default", &Model::getDefault)
      .def("get_features", &Model::getFeatures)
      .def("get_warnings", &Model::getWarnings)
      .def("reset", &Model::reset)
      .def("run", &Model::run)
      .def("try_run", &Model::tryRun);
}
