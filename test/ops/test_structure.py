import numpy as np

from support.arrays import ALL_TYPES, SHAPES, edge_values, exact, f16, f32, integers, sample, ui32
from support.graph import covers, variants


@covers("module", "func", "return")
def test_results_may_be_arguments_constants_or_repeats(graph):
    x = sample((3, 5), f16)
    argument = graph.input(x)
    graph.input(sample((2,)))
    negated = graph.check("negative", [argument], -x)
    graph.expect(argument, x)
    graph.expect(negated, -x)
    graph.expect(graph.constant(x), x)
    graph.expect(argument, x)
    graph.run()


@variants("static")
def test_upstream_functions_and_attribute_dictionaries(graph):
    x = sample((2, 3))
    graph.check("matmul", [x, np.eye(3, dtype=f32)], x, transpose_rhs=True)
    text = graph.text().replace('"mps.module"', '"builtin.module"')
    text = text.replace('"mps.func"', '"func.func"').replace('"mps.return"', '"func.return"')
    graph.run(text.replace("<{transpose_rhs = true}>", "{transpose_rhs = true}"))


@covers("constant")
@variants("static", "wide")
def test_constants(graph):
    for x in [*map(edge_values, ALL_TYPES), *map(sample, SHAPES)]:
        graph.expect(graph.constant(x), x)
    for shape, type_ in (((), "f16"), ((5, 67), "5x67xf16")):
        splat = np.full(shape, 1.5, f16)
        constant = graph.constant(splat, f"dense<1.5> : tensor<{type_}>")
        graph.expect(constant, splat)
        x = sample(shape, f16)
        graph.check("multiply", [x, constant], exact(x) * 1.5)
    graph.run()


@covers("constant")
@variants("static", "wide")
def test_constants_in_a_resource_section(graph):
    weights, x = integers((5, 7), f16), integers((3, 5), f16)
    constant = graph.constant(weights, "#mps.buffer_tensor<weights> : tensor<5x7xf16>")
    graph.expect(constant, weights)
    graph.check("matmul", [x, constant], exact(x) @ exact(weights), atol=0)
    # A blob starts with its alignment.
    blob = "0x02000000" + weights.tobytes().hex()
    graph.run(graph.text() + f'{{-# dialect_resources: {{ mps: {{ weights: "{blob}" }} }} #-}}')


@covers("identity")
def test_identity(graph):
    for x in [*map(edge_values, ALL_TYPES), *map(sample, SHAPES)]:
        graph.check("identity", [x], x)
    graph.run()


@covers("identity")
def test_identity_keeps_nan_payloads(graph):
    bits = np.array([0x7FC12345, 0xFFC00001, 0x7F800001], ui32)
    graph.check("identity", [bits.view(f32)], bits.view(f32))
    assert graph.run()["out0"].view(ui32).tolist() == bits.tolist()


@covers("variable_from_tensor", "read_variable", "assign_variable")
def test_reads_see_the_state_in_program_order(graph):
    cases = [((3, 7), dtype) for dtype in ALL_TYPES] + [(shape, f32) for shape in SHAPES]
    for shape, dtype in cases:
        old, first, last = (sample(shape, dtype) for _ in range(3))
        state = graph.input(old)
        variable = graph.apply("variable_from_tensor", [state], shape)
        graph.check("read_variable", [variable], old)
        for new in (first, last):
            graph.op("assign_variable", [variable, new], [])
            graph.check("read_variable", [variable], new)
        graph.expect_state(state, last)
    graph.run()


@covers("assign_variable")
def test_assignments_do_not_spoil_earlier_reads(graph):
    a, b, square = sample((67,)), sample((67,)), sample((33, 33))
    states = [graph.input(x) for x in (a, b, square)]
    variables, reads = [], []
    for state, x in zip(states, (a, b, square), strict=True):
        variables.append(graph.apply("variable_from_tensor", [state], x.shape))
        reads.append(graph.apply("read_variable", [variables[-1]], x.shape))
    transposed = graph.apply("permute", [reads[2], [1, 0]], square.shape)
    for variable, new in zip(variables, (reads[1], reads[0], transposed), strict=True):
        graph.op("assign_variable", [variable, new], [])
    graph.check("negative", [reads[0]], -a)
    for state, want in zip(states, (b, a, square.T), strict=True):
        graph.expect_state(state, want)
    graph.run()


@covers("variable_from_tensor")
def test_variable_of_a_computed_value_is_not_state(graph):
    x = sample((9,))
    variable = graph.apply("variable_from_tensor", [graph.apply("negative", [x], (9,))], (9,))
    before = graph.check("read_variable", [variable], -x)
    graph.op("assign_variable", [variable, graph.apply("square", [before], (9,))], [])
    graph.check("read_variable", [variable], x * x)
    graph.run()


@covers("assign_variable")
def test_cache_update_at_a_run_time_position(graph):
    cache, row = sample((2, 16, 8), f16), sample((2, 1, 8), f16)
    state = graph.input(cache)
    variable = graph.apply("variable_from_tensor", [state], cache.shape)
    before = graph.apply("read_variable", [variable], cache.shape)
    starts, ends = (graph.input(np.int32(v), static=True) for v in ([0, 5, 0], [2, 6, 8]))
    after = graph.apply("strided_slice_update", [before, row, starts, ends, [1, 1, 1]], cache.shape)
    graph.op("assign_variable", [variable, after], [])
    want = cache.copy()
    want[:, 5:6] = row
    graph.check("negative", [before], -cache)
    graph.check("negative", [after], -want)
    graph.expect_state(state, want)
    graph.run()


COUNTER = """
!t = tensor<2xf16>
func.func @main() -> !t {
  %step = "mps.placeholder"() {name = "step"} : () -> !t
  %v = "mps.variable"() {value = dense<[1.0, 2.0]> : !t} : () -> !t
  %old = "mps.read_variable"(%v) : (!t) -> !t
  %new = "mps.add"(%old, %step) : (!t, !t) -> !t
  "mps.assign_variable"(%v, %new) : (!t, !t) -> ()
  return %new : !t
}"""


@covers("variable", "placeholder")
def test_each_timed_run_starts_from_a_variables_first_value(engines, mps_run):
    """That a variable otherwise lasts from call to call is tested in test/api."""
    for engine in engines:
        for precision in ("declared", "wide"):
            assert engine.run(COUNTER, {"step": np.ones(2, f16)}, precision)["out0"].tolist() == [
                2,
                3,
            ]
        arguments = ["--engine", engine.name, "--input", "2xf16=1", "--benchmark", 3]
        mps_run(engine.folder / "graph.mlir", *arguments, "--output", engine.folder / "out.npy")
        assert np.load(engine.folder / "out.npy").tolist() == [2, 3]
