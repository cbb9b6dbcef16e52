"""Spells random programs as mps text, as ONNX and as Core ML.

`save(programs, is_dynamic, folder)` writes one model with the inputs arg0... and gives its path and
the names of its outputs. `shape` is that of the result of the step that is being spelt.
"""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from support.coreml_cases import convert, ct, get_new_symbol, make_program, mb
from support.graph import Graph
from support.onnx_cases import save_model


def _sliding(stride):
    return np.array([1, 1, stride, stride], np.uint64)


class Mps:
    def save(self, programs, is_dynamic, folder):
        self.graph = graph = Graph([], "dynamic" if is_dynamic else "static")
        inputs = [graph.input(program.values[0]) for program in programs]
        names = [graph.output(p.spell(self, x)) for p, x in zip(programs, inputs, strict=True)]
        (folder / "model.mlir").write_text(graph.text())
        return folder / "model.mlir", names

    def op(self, mnemonic, *operands, **attributes):
        operands = [self.graph.constant(x) if isinstance(x, np.ndarray) else x for x in operands]
        return self.graph.apply(mnemonic, operands, self.shape, **attributes)

    def reshape(self, x, shape):
        return self.op("reshape", x, shape)

    def flatten(self, x):
        return self.op("flatten_2d", x, 1)

    def transpose(self, x, order):
        return self.op("permute", x, order)

    def squeeze(self, x, axis):
        return self.op("squeeze", x, [axis])

    def unsqueeze(self, x, axis):
        return self.op("expand_dims", x, [axis])

    def slice(self, x, axis, start, end, step):
        bounds = ([*[other] * axis, own] for other, own in ((0, start), (2**30, end), (1, step)))
        return self.op("strided_slice", x, *bounds)

    def concat(self, x, y, axis):
        return self.op("concat", x, y, axis)

    def pad(self, x, amounts, mode):
        before, after = map(list, zip(*amounts, strict=True))
        return self.op("pad", x, before, after, padding_mode=f"#mps.padding_mode<{mode.upper()}>")

    def tile(self, x, copies):
        return self.op("tile", x, copies)

    def gather(self, x, axis, indices):
        return self.op("gather", x, indices, axis)

    def negate(self, x):
        return self.op("negative", x)

    def maximum(self, x, other):
        return self.op("maximum", x, other)

    def add(self, x, y):
        return self.op("add", x, y)

    def sum(self, x, axis):
        return self.op("reduction_sum", x, [axis], keep_dims="unit")

    def max(self, x, axis):
        return self.op("reduction_max", x, [axis], keep_dims="unit")

    def cumsum(self, x, axis):
        return self.op("cumulative_sum", x, axis)

    def matmul(self, x, weights):
        return self.op("matmul", x, weights)

    def pool(self, x, size, stride):
        sizes = np.array([1, 1, *size], np.uint64)
        return self.op("pooling_max", x, window_sizes=sizes, strides=_sliding(stride))

    def conv(self, x, weights, stride):
        layouts = {"data_layout": "NCHW", "weights_layout": "OIHW"}
        layouts = {key: f"#mps.tensor_data_layout<{name}>" for key, name in layouts.items()}
        return self.op("conv_2d", x, weights, strides=_sliding(stride), **layouts)


class Onnx:
    def save(self, programs, is_dynamic, folder):
        self.nodes, self.weights, inputs, names = [], [], [], []
        for i, program in enumerate(programs):
            shape = [
                f"n{i}_{k}" if is_dynamic else n for k, n in enumerate(program.values[0].shape)
            ]
            inputs.append(helper.make_tensor_value_info(f"arg{i}", TensorProto.FLOAT, shape))
            names.append(program.spell(self, f"arg{i}"))
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
        graph = helper.make_graph(self.nodes, "g", inputs, outputs, self.weights)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)])
        return save_model(model, folder), names

    def name(self, operand):
        if isinstance(operand, str):
            return operand
        self.weights.append(numpy_helper.from_array(np.asarray(operand), f"w{len(self.weights)}"))
        return self.weights[-1].name

    def op(self, kind, *operands, **attributes):
        result = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, map(self.name, operands), [result], **attributes))
        return result

    def reshape(self, x, shape):
        return self.op("Reshape", x, shape)

    def flatten(self, x):
        first = self.op("Unsqueeze", self.op("Gather", self.op("Shape", x), 0), [0])
        return self.op("Reshape", x, self.op("Concat", first, [-1], axis=0))

    def transpose(self, x, order):
        return self.op("Transpose", x, perm=order)

    def squeeze(self, x, axis):
        return self.op("Squeeze", x, [axis])

    def unsqueeze(self, x, axis):
        return self.op("Unsqueeze", x, [axis])

    def slice(self, x, axis, start, end, step):
        return self.op("Slice", x, [start], [end], [axis], [step])

    def concat(self, x, y, axis):
        return self.op("Concat", x, y, axis=axis)

    def pad(self, x, amounts, mode):
        return self.op("Pad", x, np.array(amounts).T.ravel(), mode=mode)

    def tile(self, x, copies):
        return self.op("Tile", x, copies)

    def gather(self, x, axis, indices):
        return self.op("Gather", x, indices, axis=axis)

    def negate(self, x):
        return self.op("Neg", x)

    def maximum(self, x, other):
        return self.op("Max", x, other)

    def add(self, x, y):
        return self.op("Add", x, y)

    def sum(self, x, axis):
        return self.op("ReduceSum", x, [axis])

    def max(self, x, axis):
        return self.op("ReduceMax", x, [axis])

    def cumsum(self, x, axis):
        return self.op("CumSum", x, axis)

    def matmul(self, x, weights):
        return self.op("MatMul", x, weights)

    def pool(self, x, size, stride):
        return self.op("MaxPool", x, kernel_shape=size, strides=[stride] * 2)

    def conv(self, x, weights, stride):
        return self.op("Conv", x, weights, strides=[stride] * 2)


class CoreML:
    def save(self, programs, is_dynamic, folder):
        shapes = {f"arg{i}": program.values[0].shape for i, program in enumerate(programs)}
        specs = {
            name: mb.TensorSpec([get_new_symbol() if is_dynamic else n for n in shape])
            for name, shape in shapes.items()
        }
        ports = [
            ct.TensorType(name, [ct.RangeDim(1, 9999, n) if is_dynamic else n for n in shape])
            for name, shape in shapes.items()
        ]

        def build(**inputs):
            return [p.spell(self, x) for p, x in zip(programs, inputs.values(), strict=True)]

        path = convert(make_program(build, specs), folder / "model.mlpackage", inputs=ports)
        return path, [f"y{i}" for i in range(len(programs))]

    def reshape(self, x, shape):
        return mb.reshape(x=x, shape=shape)

    def flatten(self, x):
        first = mb.gather(x=mb.shape(x=x), indices=0)
        return mb.reshape(x=x, shape=mb.concat(values=[first, -1], axis=0))

    def transpose(self, x, order):
        return mb.transpose(x=x, perm=order)

    def squeeze(self, x, axis):
        # coremltools declares that a flexible axis stays.
        if x.shape[axis] != 1:
            x = self.slice(x, axis, 0, 1, 1)
        return mb.squeeze(x=x, axes=[axis])

    def unsqueeze(self, x, axis):
        return mb.expand_dims(x=x, axes=[axis])

    def slice(self, x, axis, start, end, step):
        def spread(own, other):
            return [own if i == axis else other for i in range(x.rank)]

        bounds = {"begin": spread(start, 0), "end": spread(end, 0), "stride": spread(step, 1)}
        # coremltools overwrites an end before the axis with 0.
        runs_out = step < 0 and start + step * self.shape[axis] < 0
        masks = {"begin_mask": spread(False, True), "end_mask": spread(runs_out, True)}
        return mb.slice_by_index(x=x, **bounds, **masks)

    def concat(self, x, y, axis):
        return mb.concat(values=[x, y], axis=axis)

    def pad(self, x, amounts, mode):
        listed = amounts[-1:] if mode == "reflect" else amounts
        return mb.pad(x=x, pad=np.ravel(listed).tolist(), mode=mode)

    def tile(self, x, copies):
        return mb.tile(x=x, reps=copies)

    def gather(self, x, axis, indices):
        return mb.gather(x=x, indices=indices, axis=axis)

    def negate(self, x):
        return mb.mul(x=x, y=-1.0)

    def maximum(self, x, other):
        return mb.maximum(x=x, y=other)

    def add(self, x, y):
        return mb.add(x=x, y=y)

    def sum(self, x, axis):
        return mb.reduce_sum(x=x, axes=[axis], keep_dims=True)

    def max(self, x, axis):
        return mb.reduce_max(x=x, axes=[axis], keep_dims=True)

    def cumsum(self, x, axis):
        return mb.cumsum(x=x, axis=axis)

    def matmul(self, x, weights):
        return mb.matmul(x=x, y=weights)

    def pool(self, x, size, stride):
        return mb.max_pool(x=x, kernel_sizes=size, strides=[stride] * 2, pad_type="valid")

    def conv(self, x, weights, stride):
        return mb.conv(x=x, weight=weights, strides=[stride] * 2)
