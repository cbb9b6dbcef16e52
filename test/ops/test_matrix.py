import numpy as np
from scipy import sparse

from support.arrays import bf16, exact, f16, f32, integers, sample, si8, si32, si64, ui8, ui16, ui32
from support.graph import covers, variants


@covers("matrix_inverse")
def test_inverse(graph):
    for shape, dtype in [((1, 1), f32), ((2, 3, 5, 5), f16), ((7, 7), bf16), ((5, 33, 33), f32)]:
        x = sample(shape, dtype)
        graph.check("matrix_inverse", [x], np.linalg.inv(exact(x)), ulps=1)
    for shape in ((0, 3, 3), (2, 0, 0)):
        graph.check("matrix_inverse", [np.zeros(shape, f32)], np.zeros(shape))
    # One needs a pivot; the singular and the infinite one do not spoil it.
    x = np.array([[[1, 2], [2, 4]], [[0, 2], [4, 0]], [[np.inf, 0], [0, 1]]], f32)
    want = np.full(x.shape, np.nan)
    want[1] = [[0, 0.25], [0.5, 0]]
    graph.check("matrix_inverse", [x], want, atol=0)
    graph.run()


@covers("hamming_distance")
def test_hamming_distance(graph):
    for left, right, dtype, result in [
        ((3, 19), (5, 19), ui32, None),
        ((2, 1, 3, 300), (4, 2, 300), si8, ui16),
        ((3, 2), (2, 1, 2), si64, ui32),
        ((3, 0), (2, 0), ui8, None),
    ]:
        lhs, rhs = sample(left, dtype), sample(right, dtype)
        bits = [np.unpackbits(x.view(ui8), -1) for x in (lhs, rhs)]
        want = (bits[0][..., :, None, :] != bits[1][..., None, :, :]).sum(-1)
        want = want.astype(ui32 if result is None else result)
        graph.check("hamming_distance", [lhs, rhs], want, result_element_type=result)
    graph.run()


@covers("sparse_tensor")
def test_sparse_tensor(graph):
    for dtype, count in ((f32, 23), (si32, 0)):
        rows, columns = (2 * integers(count, si32, 0, high) for high in (3, 4))
        coo = sparse.coo_array((integers(count, dtype), (rows, columns)), (8, 9))
        csr, csc = coo.tocsr(), coo.tocsc()
        for storage, operands in {
            "COO": [coo.data, columns, rows],
            "CSR": [csr.data, csr.indices, csr.indptr],
            "CSC": [csc.data, csc.indices, csc.indptr.astype(si64)],
        }.items():
            mode = f"#mps.sparse_storage<{storage}>"
            graph.check("sparse_tensor", [*operands, coo.shape], coo.toarray(), storage_type=mode)
    graph.run()


@covers("sparse_tensor")
@variants("static")
def test_sparse_entries_outside_are_dropped(graph):
    values = np.array([1, 2, 3, 4, 5], si8)
    columns, rows = np.array([[1, 2, -1, 0, 0], [1, 0, 1, 2, -(2**62)]], si64)
    want = np.array([[0, 0], [0, 1]], f16)
    graph.check("sparse_tensor", [values, columns, rows, [2, 2]], want, result_element_type=f16)
    operands = [values, np.zeros(5, si32), np.array([1, 2, 4], si32), [2, 1]]
    want = np.array([[2], [7]], si8)
    graph.check("sparse_tensor", operands, want, storage_type="#mps.sparse_storage<CSR>")
    graph.run()
