import numpy as np
import pytest

from support.arrays import exact, f16, f32, i1, integers, sample, si32, si64
from support.graph import covers, variants
from support.tools import run_tool


def add(graph, a, b, shape):
    return graph.apply("add", [a, b], shape)


@covers("if", "yield")
def test_if(graph):
    x = sample((5,), f16)
    given = graph.input(x)
    for predicate in (
        np.array(True),
        np.array([0], si32),
        np.array(-0.0, f16),
        np.array(np.nan, f32),
    ):
        regions = [
            graph.region([], lambda: [graph.apply("negative", [given], x.shape), given]),
            graph.region([], lambda: [given, graph.constant(x[::-1].copy())]),
        ]
        first, second = graph.op("if", [predicate], [x.shape] * 2, dtype=f16, regions=regions)
        graph.expect(first, -x if predicate else x)
        graph.expect(second, x if predicate else x[::-1])
    graph.run()


@covers("while", "condition")
@variants("static", "unranked")
def test_while_with_a_growing_shape(graph):
    def before(values):
        total = graph.apply("reduction_sum", [values], ())
        return [graph.apply("less", [total, np.array(50, f32)], (), dtype=i1), values]

    def after(values):
        return [graph.apply("concat", [values, values, 0], [None])]

    carried = [([None], f32)]
    regions = [graph.region(carried, before, "condition"), graph.region(carried, after)]
    x = np.array([1, 2, 4], f32)
    graph.expect(graph.apply("while", [x], [None], regions=regions), np.tile(x, 8))
    graph.run()


@covers("for")
def test_nested_for(graph):
    def outer(index, total):
        inner = graph.region([((), si32)] * 2, lambda j, running: [add(graph, running, j, ())])
        return [graph.apply("for", [0, index, 1, total], (), regions=[inner])]

    for lower, upper, step in ((-2, 9, 3), (4, 4, 1), (5, 0, 2)):
        body = graph.region([((), si32)] * 2, outer)
        want = 7 + sum(sum(range(i)) for i in range(lower, upper, step))
        graph.check("for", [lower, upper, step, 7], np.array(want, si32), regions=[body])
    graph.run()


@covers("for", "control_dependency")
@variants("static", "wide")
def test_state_inside_regions(graph):
    x = integers((3,), f16)
    state = graph.input(x)
    variable = graph.apply("variable_from_tensor", [state], x.shape)
    before = graph.apply("read_variable", [variable], x.shape)

    def double(_):
        value = graph.apply("read_variable", [variable], x.shape)
        graph.op("assign_variable", [variable, add(graph, value, value, x.shape)], [])
        return []

    graph.op("for", [0, 3, 1], [], regions=[graph.region([((), si32)], double)])
    read = graph.region([], lambda: [graph.apply("read_variable", [variable], x.shape)])
    graph.check("control_dependency", [before], 8 * exact(x), regions=[read])
    graph.expect(before, x)
    graph.expect(state, x)
    graph.expect_state(state, 8 * exact(x))
    graph.run()


FACTORIAL = """
!t = tensor<si64>
func.func @main(%n: !t) -> !t {
  %r = "mps.call"(%n) {callee = @factorial} : (!t) -> !t
  return %r : !t
}
func.func private @factorial(%n: !t) -> !t {
  %one = "mps.constant"() {value = dense<1> : !t} : () -> !t
  %r = "mps.if"(%n) ({
    %m = "mps.subtract"(%n, %one) : (!t, !t) -> !t
    %f = "mps.call"(%m) {callee = @factorial} : (!t) -> !t
    %p = "mps.multiply"(%n, %f) : (!t, !t) -> !t
    "mps.yield"(%p) : (!t) -> ()
  }, {
    "mps.yield"(%one) : (!t) -> ()
  }) : (!t) -> !t
  return %r : !t
}"""


@covers("call")
def test_recursive_call(engines):
    for engine in engines:
        assert engine.run(FACTORIAL, {"arg0": np.array(10, si64)}, "declared")["out0"] == 3628800
        model = engine.folder / "graph.mlir"
        done = run_tool("mps-run", model, "--engine", engine.name, "--input", "si64=-1", status=3)
        assert "nests calls" in done.stderr


@variants("static")
@pytest.mark.parametrize(("step", "message"), [(0, "positive step"), ([1, 1], "one element")])
def test_bad_bounds_are_errors(graph, step, message):
    graph.output(
        graph.apply(
            "for", [0, 3, step, 7], (), regions=[graph.region([((), si32)] * 2, lambda i, _: [i])]
        )
    )
    for engine in graph.engines:
        with pytest.raises(AssertionError, match=f"exited with 2\n.*{message}"):
            engine.run(graph.text(), {}, "declared")
    graph.has_run = True


@covers("reshape")
def test_shapes_that_depend_on_data(graph):
    x = np.array([1, 3, 9, 2, 5, 4], f32)
    position = graph.apply("reduction_argmax", [x, 0], (1,), dtype=si32, keep_dims="unit")
    shape = graph.apply("concat", [position, [-1], 0], (2,))
    matrix = graph.apply("reshape", [x, shape], [None, None])
    graph.expect(matrix, x.reshape(2, 3))
    extents = graph.apply("shape", [matrix], (2,), dtype=si32)
    flipped = graph.apply("reverse", [extents], (2,))
    graph.expect(graph.apply("reshape", [matrix, flipped], [None, None]), x.reshape(3, 2))
    graph.run()
