import numpy as np
from onnx import helper
from onnx.reference import ReferenceEvaluator

from support.arrays import f32, integers, sample, si32, ui8
from support.graph import covers, variants


def suppress_with_onnx(boxes, scores, labels, centered):
    """The kept boxes of one image, best first. Each label is a class of its own in ONNX."""
    inputs = {
        "boxes": boxes[None],
        "scores": np.where(labels == np.unique(labels)[:, None], scores, -9)[None].astype(f32),
        "limit": np.array([len(boxes)]),
        "iou": np.array([0.25], f32),
        "lowest": np.array([-0.5], f32),
    }
    node = helper.make_node("NonMaxSuppression", list(inputs), ["kept"], center_point_box=centered)
    (kept,) = ReferenceEvaluator(node).run(None, inputs)
    best_first = sorted(kept[:, 2], key=lambda box: -scores[box])
    assert 1 < len(best_first) < np.sum(scores > -0.5)
    return best_first + [-1] * (len(boxes) - len(best_first))


@covers("non_maximum_suppression")
def test_agrees_with_onnx(graph):
    for mode, class_count, has_classes, per_class in [
        ("CORNERS_HEIGHT_FIRST", 1, False, False),
        ("CORNERS_WIDTH_FIRST", 3, False, True),
        ("CENTERS_HEIGHT_FIRST", 3, False, False),
        ("CENTERS_WIDTH_FIRST", 1, True, True),
    ]:
        centered = mode.startswith("CENTERS")
        boxes, scores = sample((2, 41, 4)), sample((2, 41, class_count))
        if centered:
            boxes[..., 2:] = np.abs(boxes[..., 2:]) + 3
        classes = integers((2, 41), ui8, 200, 202) if has_classes else scores.argmax(-1)
        images = zip(boxes, scores.max(-1), classes * per_class, strict=True)
        graph.check(
            "non_maximum_suppression",
            [boxes, scores, classes][: 2 + has_classes],
            np.array([suppress_with_onnx(*image, int(centered)) for image in images], si32),
            iou_threshold="0.25 : f32",
            score_threshold="-0.5 : f32",
            per_class=per_class,
            coordinate_mode=f"#mps.box_coordinate_mode<{mode}>",
        )
    graph.run()


@covers("non_maximum_suppression")
@variants("static")
def test_ties_thresholds_and_odd_boxes(graph):
    rows = [
        ([0, 0, 2, 2], 1),  # kept, as the first of two equals
        ([2, 2, 0, 0], 1),
        ([0, 0, 2, 1], 0.5),  # kept, being exactly at both thresholds
        ([1, 1, 1, 1], 2),  # kept, being empty
        ([0, np.nan, 2, 2], 3),  # kept, overlapping nothing
        ([5, 5, 6, 6], np.nan),
        ([7, 7, 8, 8], 0.25),
    ]
    boxes = np.array([[box for box, _ in rows]], f32)
    scores = np.array([[[score] for _, score in rows]], f32)
    want = np.array([[4, 3, 0, 2, -1, -1, -1]], si32)
    options = {"iou_threshold": "0.5 : f32", "score_threshold": "0.5 : f32"}
    graph.check("non_maximum_suppression", [boxes, scores], want, **options)
    graph.check("non_maximum_suppression", [boxes[:, :0], scores[:, :0]], want[:, :0], **options)
    graph.run()
