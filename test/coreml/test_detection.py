"""Suppression, regions and pipelines, against torchvision."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from torchvision import ops

from support.coreml_cases import check_package, convert, ct, make_program, mb, normal
from support.coreml_networks import BACKENDS, convert_function

RANDOM = np.random.default_rng(0)
BOXES = np.float32(np.hstack([RANDOM.random((200, 2)), RANDOM.uniform(0.1, 0.4, (200, 2))]))
SCORES = RANDOM.random((200, 3), np.float32)


def suppress(overlap, least, per_class):
    best, classes = torch.tensor(SCORES).max(1)
    corners = ops.box_convert(torch.tensor(BOXES), "cxcywh", "xyxy")
    kept = ops.batched_nms(corners, best, classes * per_class, overlap)
    return kept[best[kept] >= least].numpy()


@pytest.mark.parametrize("per_class", [False, True])
@pytest.mark.parametrize("count", [5, 250])
@pytest.mark.parametrize("backend", BACKENDS)
def test_suppression_op(backend, per_class, count):
    def build(boxes, scores):
        return mb.non_maximum_suppression(
            boxes=boxes,
            scores=scores,
            iou_threshold=0.3,
            score_threshold=0.7,
            max_boxes=count,
            per_class_suppression=per_class,
        )

    inputs = {"boxes": BOXES[None], "scores": SCORES[None]}
    options = {"compute_precision": ct.precision.FLOAT32} if backend == "mlprogram" else {}
    model = ct.convert(make_program(build, inputs, ct.target.iOS15), convert_to=backend, **options)
    results, kept = model.predict(inputs), suppress(0.3, 0.7, per_class)[:count]
    rest = (0, count - len(kept))
    assert_array_equal(results["y0"][0], np.pad(BOXES[kept], (rest, (0, 0))))
    assert_array_equal(results["y1"][0], np.pad(SCORES[kept], (rest, (0, 0))))
    assert_array_equal(results["y2"][0], np.pad(kept, rest, constant_values=-1))
    assert_array_equal(results["y3"], [len(kept)])


def test_suppression_op_of_ios_17(tmp_path):
    def build(boxes, scores):
        return mb.non_maximum_suppression(
            boxes=boxes, scores=scores, iou_threshold=0.3, max_boxes=9
        )

    inputs, kept = {"boxes": BOXES.T[None], "scores": SCORES.T[None]}, suppress(0.3, 0, False)[:9]
    path = convert(make_program(build, inputs), tmp_path / "m.mlpackage")
    check_package(path, inputs, [BOXES[kept].T[None], SCORES[kept].T[None], np.int32(kept)[None]])


def make_detector(backend, row_count):
    """As YOLO's exporter joins its network to a suppression."""
    head = convert_function(
        lambda x: (x[:, 4:], x[:, :4]),
        [ct.TensorType("x", (200, 7))],
        backend,
        outputs=[ct.TensorType("raw_scores"), ct.TensorType("raw_boxes")],
    )
    last = ct.proto.Model_pb2.Model(specificationVersion=5)
    last.description.input.extend(head.get_spec().description.output)
    for name in ("iouThreshold", "confidenceThreshold"):
        feature = last.description.input.add(name=name)
        feature.type.doubleType.SetInParent()
        feature.type.isOptional = True
    for name, width in (("confidence", 3), ("coordinates", 4)):
        array = last.description.output.add(name=name).type.multiArrayType
        array.dataType = array.DOUBLE
        array.shapeRange.sizeRanges.add(lowerBound=row_count or 0, upperBound=row_count or -1)
        array.shapeRange.sizeRanges.add(lowerBound=width, upperBound=width)
    nms = last.nonMaximumSuppression
    nms.confidenceInputFeatureName, nms.coordinatesInputFeatureName = "raw_scores", "raw_boxes"
    nms.confidenceOutputFeatureName, nms.coordinatesOutputFeatureName = "confidence", "coordinates"
    nms.iouThresholdInputFeatureName = "iouThreshold"
    nms.confidenceThresholdInputFeatureName = "confidenceThreshold"
    nms.iouThreshold, nms.confidenceThreshold, nms.pickTop.perClass = 0.45, 0.9, True
    return ct.utils.make_pipeline(head, ct.models.MLModel(last))


@pytest.mark.parametrize("row_count", [None, 30])
@pytest.mark.parametrize("backend", BACKENDS)
def test_detector(backend, row_count):
    model, x = make_detector(backend, row_count), np.hstack([BOXES, SCORES])
    for given in (
        {},
        {"iouThreshold": 0.1},
        {"confidenceThreshold": 0.5},
        {"confidenceThreshold": 2},
    ):
        kept = suppress(
            given.get("iouThreshold", 0.45), given.get("confidenceThreshold", 0.9), True
        )
        kept = kept[:row_count]
        results, rest = (
            model.predict({"x": x, **given}),
            ((0, (row_count or len(kept)) - len(kept)), (0, 0)),
        )
        assert_array_equal(
            results["coordinates"], np.float64(np.pad(BOXES[kept], rest)), strict=True
        )
        assert_array_equal(results["confidence"], np.pad(SCORES[kept], rest))


def test_crop_resize_is_roi_align(tmp_path):
    x, regions = normal(2, 3, 9, 12), np.float32([[1, 2, 1, 17, 12], [0, 0, 3, 9.5, 16]])

    def build(x):
        return mb.crop_resize(
            x=x,
            boxes=regions[:, 1:],
            box_indices=np.int32(regions[:, 0]),
            target_height=3,
            target_width=4,
            spatial_scale=0.5,
            box_coordinate_mode="CORNERS_WIDTH_FIRST",
            sampling_mode="OFFSET_CORNERS",
        )

    want = ops.roi_align(torch.tensor(x), torch.tensor(regions), (3, 4), 0.5, sampling_ratio=1)
    path = convert(make_program(build, {"x": x}), tmp_path / "m.mlpackage")
    check_package(path, {"x": x}, [want.numpy()])


@pytest.mark.parametrize("backend", BACKENDS)
def test_quantised_convolution(backend):
    x, codes = normal(1, 2, 5, 5), RANDOM.integers(0, 256, (3, 2, 2, 2), np.uint8)
    scale, bias = np.float32([0.01, 0.02, 0.03]), np.float32([-1, -2, -3])

    def build(x):
        factors = {"quant_scale": scale, "quant_bias": bias}
        return mb.conv_quantized(x=x, weight=codes, quantization_type="linear", **factors)

    options = {"compute_precision": ct.precision.FLOAT32} if backend == "mlprogram" else {}
    model = ct.convert(
        make_program(build, {"x": x}, ct.target.iOS15), convert_to=backend, **options
    )
    want = torch.conv2d(torch.tensor(x), torch.tensor((codes.T * scale + bias).T))
    assert_allclose(model.predict({"x": x})["y0"], want, atol=1e-4)
