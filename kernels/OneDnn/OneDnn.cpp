#include "kernels/OneDnn/OneDnn.h"

#include "kernels/Base/Threads.h"
#include "kernels/OneDnn/OneDnnThreads.h"

#include <array>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>
#include <optional>

namespace mps::onednn {

static_assert(maxRank <= DNNL_MAX_NDIMS);

using DataType = dnnl::memory::data_type;
using Descriptor = dnnl::memory::desc;
using EarlierPlan = const dnnl::primitive_desc_base *;

bool sharesOurThreads() {
  static const bool isShared = sharesOurOpenMp(dnnl_version());
  return isShared;
}

static const dnnl::engine &getEngine() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

/// With scratch from the caller, one primitive can run on several threads.
static dnnl::primitive_attr getAttributes() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

static Descriptor toDescriptor(const Layout &layout,
                               DataType type = DataType::f32) {
  return {layout.shape, type, layout.strides};
}

static Descriptor anyLayout(const std::vector<int64_t> &shape,
                            DataType type = DataType::f32) {
  return {shape, type, dnnl::memory::format_tag::any};
}

/// Has oneDNN choose an implementation. Version 3 takes directly the arguments
/// that version 2 wants wrapped in an op descriptor.
template <typename Op, typename... Arguments, typename... Hint>
static typename Op::primitive_desc choose(std::tuple<Arguments...> arguments,
                                          const Hint &...hint) {
  return std::apply(
      [&](const auto &...values) -> typename Op::primitive_desc {
#if DNNL_VERSION_MAJOR >= 3
        return {getEngine(), values..., hint..., getAttributes()};
#else
        return {typename Op::desc(values...), getAttributes(), getEngine(),
                hint...};
#endif
      },
      arguments);
}

namespace {

/// A oneDNN primitive, and the roles of its operands. It has a second plan, for
/// one thread, in case a run cannot get all that the first was made for.
template <size_t OperandCount>
class Call {
public:
  /// `plan(earlier)` chooses an implementation. Where it has a choice of
  /// layouts it must take those of `earlier`, unless that is null.
  template <typename Plan>
  Call(const Plan &plan, const std::array<int, OperandCount> &operandRoles) {
    OneDnnTeam team(threadCount);
    dnnl::primitive_desc_base choice = plan(nullptr);
    primitive = dnnl::primitive(choice.get());
    name = choice.impl_info_str();
    for (size_t i = 0; i < OperandCount; ++i)
      roles[i] = operandRoles[i];
    roles.back() = DNNL_ARG_SCRATCHPAD;
    for (size_t i = 0; i < roles.size(); ++i)
      descriptors[i] = choice.query_md(dnnl::query::exec_arg_md, roles[i]);
    if (threadCount == 1)
      return;

    OneDnnTeam alone(1);
    serial = std::make_shared<SerialPlan>();
    serial->choice = plan(&choice);
    if (Descriptor scratch = serial->choice.scratchpad_desc();
        scratch.get_size() > getScratchBytes())
      descriptors.back() = scratch;
  }

  const std::string &getName() const { return name; }
  const Descriptor &getDescriptor(size_t i) const { return descriptors[i]; }
  size_t getScratchBytes() const { return descriptors.back().get_size(); }

  /// Takes the operands, then the scratch.
  void
  operator()(const std::array<const void *, OperandCount + 1> &data) const {
    if (OneDnnTeam team(threadCount); team.isGranted()) {
      execute(primitive, data);
      return;
    }
    OneDnnTeam alone(1);
    std::call_once(serial->isBuilt, [&] {
      serial->primitive = dnnl::primitive(serial->choice.get());
    });
    execute(serial->primitive, data);
  }

private:
  /// Its code is generated only if it is needed.
  struct SerialPlan {
    dnnl::primitive_desc_base choice;
    std::once_flag isBuilt;
    dnnl::primitive primitive;
  };

  void execute(const dnnl::primitive &code,
               const std::array<const void *, OperandCount + 1> &data) const {
    std::array<dnnl::memory, OperandCount + 1> memories;
    std::array<dnnl_exec_arg_t, OperandCount + 1> arguments{};
    for (size_t i = 0; i < data.size(); ++i) {
      memories[i] = {descriptors[i], getEngine(), const_cast<void *>(data[i])};
      arguments[i] = {roles[i], memories[i].get()};
    }
    dnnl::stream stream(getEngine());
    dnnl::error::wrap_c_api(dnnl_primitive_execute(code.get(), stream.get(),
                                                   data.size(),
                                                   arguments.data()),
                            "oneDNN could not run a primitive");
    stream.wait();
  }

  int threadCount = getThreadCount();
  dnnl::primitive primitive;
  std::shared_ptr<SerialPlan> serial;
  std::string name;
  std::array<int, OperandCount + 1> roles{};
  std::array<Descriptor, OperandCount + 1> descriptors;
};

} // namespace

static Call<2> createReorder(const Descriptor &from, const Descriptor &to) {
  return {[&](EarlierPlan) {
            return dnnl::reorder::primitive_desc(getEngine(), from, getEngine(),
                                                 to, getAttributes());
          },
          {DNNL_ARG_FROM, DNNL_ARG_TO}};
}

namespace {

class OneDnnKernel final : public WeightedKernel {
public:
  OneDnnKernel(Call<3> call, const Layout &weights,
               DataType type = DataType::f32)
      : call(std::move(call)) {
    Descriptor given = toDescriptor(weights, type);
    if (given != getPackedWeights() || type != DataType::f32)
      reorder = createReorder(given, getPackedWeights());
  }

  std::string describe() const override { return call.getName(); }

  Footprint getFootprint() const override {
    if (!reorder)
      return {.runScratchBytes = call.getScratchBytes()};
    return {getPackedWeights().get_size(), reorder->getScratchBytes(),
            call.getScratchBytes()};
  }

  void packWeights(const void *weights, void *packed,
                   void *scratch) const override {
    if (reorder)
      (*reorder)({weights, packed, scratch});
  }

  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override {
    call({input, weights, output.matrix, scratch});
  }

private:
  const Descriptor &getPackedWeights() const { return call.getDescriptor(1); }

  Call<3> call;
  std::optional<Call<2>> reorder;
};

} // namespace

static constexpr std::array forwardRoles{DNNL_ARG_SRC, DNNL_ARG_WEIGHTS,
                                         DNNL_ARG_DST};
static constexpr std::array backwardRoles{DNNL_ARG_DIFF_DST, DNNL_ARG_WEIGHTS,
                                          DNNL_ARG_DIFF_SRC};

std::unique_ptr<WeightedKernel> createMatmul(const Layout &lhs,
                                             const Layout &rhs,
                                             const std::vector<int64_t> &result,
                                             Packing packing) {
  Descriptor weights = toDescriptor(rhs);
  if (packing == Packing::Preferred)
    weights = anyLayout(rhs.shape);
  else if (packing == Packing::ColumnMajor)
    weights = toDescriptor(Layout::columnMajor(rhs.shape));
  auto plan = [&](EarlierPlan earlier) {
    return choose<dnnl::matmul>(std::tuple(
        toDescriptor(lhs), earlier ? earlier->weights_desc(0) : weights,
        toDescriptor(Layout::rowMajor(result))));
  };
  return std::make_unique<OneDnnKernel>(Call<3>(plan, forwardRoles), rhs);
}

DotUnit getDotUnit() {
  // Each instruction set has the bits of those that it contains.
  auto has = [](dnnl::cpu_isa set) {
    auto wanted = static_cast<unsigned>(set);
    return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) ==
           wanted;
  };
  if (has(dnnl::cpu_isa::avx512_core_amx))
    return DotUnit::Amx;
  if (has(dnnl::cpu_isa::avx512_core_bf16))
    return DotUnit::BytesAndBF16;
  return has(dnnl::cpu_isa::avx512_core_vnni) ? DotUnit::Bytes : DotUnit::None;
}

std::unique_ptr<WeightedKernel>
createNarrowMatmul(ElementType lhsType, int64_t rows, const Layout &rhs) {
  using enum DataType;
  std::array types = lhsType == ElementType::BF16 ? std::array{bf16, bf16, f32}
                                                  : std::array{u8, s8, s32};
  auto plan = [&](EarlierPlan earlier) {
    return choose<dnnl::matmul>(std::tuple(
        toDescriptor(Layout::rowMajor({rows, rhs.shape[0]}), types[0]),
        earlier ? earlier->weights_desc(0) : anyLayout(rhs.shape, types[1]),
        toDescriptor(Layout::rowMajor({rows, rhs.shape[1]}), types[2])));
  };
  return std::make_unique<OneDnnKernel>(Call<3>(plan, forwardRoles), rhs,
                                        types[1]);
}

static Descriptor channelsLast(int64_t batch, int64_t channels,
                               std::vector<int64_t> extents) {
  using Tag = dnnl::memory::format_tag;
  Tag tag = std::array{Tag::nwc, Tag::nhwc, Tag::ndhwc}[extents.size() - 1];
  extents.insert(extents.begin(), {batch, channels});
  return {extents, DataType::f32, tag};
}

std::unique_ptr<WeightedKernel> createConvolution(const ConvolutionShape &shape,
                                                  const Layout &weights) {
  // oneDNN counts a dilation by the cells that it skips.
  std::vector<int64_t> gaps, padAfter;
  for (const ConvolutionAxis &axis : shape.axes) {
    gaps.push_back(axis.dilation - 1);
    padAfter.push_back(axis.getPadAfter());
  }
  auto plan = [&](EarlierPlan earlier) -> dnnl::primitive_desc_base {
    std::tuple arguments(
        dnnl::algorithm::convolution_direct,
        channelsLast(shape.batch, shape.inputChannels,
                     shape.collect(&ConvolutionAxis::inputExtent)),
        earlier ? earlier->weights_desc(0) : anyLayout(weights.shape),
        channelsLast(shape.batch, shape.outputChannels,
                     shape.collect(&ConvolutionAxis::outputExtent)),
        shape.collect(&ConvolutionAxis::stride), gaps,
        shape.collect(&ConvolutionAxis::padBefore), padAfter);

    auto forward = choose<dnnl::convolution_forward>(std::tuple_cat(
        std::tuple(shape.isTransposed ? dnnl::prop_kind::forward_training
                                      : dnnl::prop_kind::forward_inference),
        arguments));
    if (!shape.isTransposed)
      return forward;
    return choose<dnnl::convolution_backward_data>(arguments, forward);
  };
  return std::make_unique<OneDnnKernel>(
      Call<3>(plan, shape.isTransposed ? backwardRoles : forwardRoles),
      weights);
}

bool isSpecialised(const WeightedKernel &kernel) {
  std::string name = kernel.describe();
  return name.starts_with("brg") || name.starts_with("jit");
}

static UnaryKernel toUnaryKernel(const Call<2> &call) {
  return {call.getName(), call.getScratchBytes(),
          [call](const float *input, float *result, void *scratch) {
            call({input, result, scratch});
          }};
}

UnaryKernel createSoftmax(int64_t rows, int64_t columns) {
  Descriptor matrix = toDescriptor(Layout::rowMajor({rows, columns}));
#if DNNL_VERSION_MAJOR >= 3
  std::tuple arguments(dnnl::prop_kind::forward_inference,
                       dnnl::algorithm::softmax_accurate, matrix, matrix, 1);
#else
  std::tuple arguments(dnnl::prop_kind::forward_inference, matrix, 1);
#endif
  return toUnaryKernel(
      {[&](EarlierPlan) { return choose<dnnl::softmax_forward>(arguments); },
       {DNNL_ARG_SRC, DNNL_ARG_DST}});
}

UnaryKernel createCopy(const Layout &from, const Layout &to) {
  return toUnaryKernel(createReorder(toDescriptor(from), toDescriptor(to)));
}

} // namespace mps::onednn
