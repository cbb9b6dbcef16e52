"""The HTML pages. `./dev test --browser` also opens them in Chromium."""

import json
import re
import subprocess
from html import unescape
from html.parser import HTMLParser

import pytest

from support.debugging import debug, spell_graph

HOSTILE_NAME = '</title></script><script>document.title="taken"</script>&"'
GRAPH = """k = [0x0000, 0x0000, 0x0000, 0xFBFF]; scores = add(x, k); p = softmax(scores, axis)
           q = add(p, x); y = square(q)"""


def write_graph(write_model, element="f16", lines=GRAPH):
    text = spell_graph(lines, element).replace('loc("p")', 'loc("/net/block.0/p")')
    return write_model(text.replace('loc("y")', f"loc({json.dumps(HOSTILE_NAME)})"))


@pytest.fixture(params=["audit", "compare"])
def page(request, write_model, tmp_path):
    models = [write_graph(write_model).rename(tmp_path / "<b>.mlir")]
    if request.param == "compare":
        models.insert(
            0, write_graph(write_model, lines=GRAPH.replace("add(p, x)", "multiply(p, p)"))
        )
    debug(
        request.param,
        *models,
        "--input=4xf16=1,2,3.3,300",
        "--html",
        tmp_path / "a.html",
        status=None,
    )
    return tmp_path / "a.html"


def test_names_stay_text_and_nothing_is_loaded(page):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(page.read_text())
    assert [tag for tag, _ in tags].count("script") == 1
    assert {HOSTILE_NAME, "net.block.0"} <= set(texts)
    rows = {f"#{attributes['id']}" for _, attributes in tags if "id" in attributes}
    for _, attributes in tags:
        assert "src" not in attributes
        assert attributes.get("href", "#r0") in rows


def test_charts(write_model, tmp_path):
    def draw(element, lines=GRAPH):
        path = write_graph(write_model, element, lines)
        debug("audit", path, f"--input=4x{element}=1,2,3,4", "--html", tmp_path / "a.html")
        return (tmp_path / "a.html").read_text()

    text = draw("f16")
    assert text.index("passed: ") < text.index("<svg")
    assert ">f16 ends at 65504</text>" in text
    text = draw("f32", GRAPH.replace("0xFBFF", "0xFF7FFFFF"))
    assert re.findall(r">1e(-?\d+)</text>", text) == ["2", "1", "0", "-1"]
    assert "Far above the chart, f32 ends at" in text
    assert "no f16 or bf16 values" in text


PROBE = """<script>
const count = () => rows.filter(row => row.checkVisibility()).length;
const seen = {title: document.title, overflows: document.documentElement.scrollWidth > innerWidth};
search.value = "BLOCK.0 softmax";
search.oninput();
seen.found = count();
document.querySelector(".entry a").click();
seen.target = document.querySelector(location.hash).checkVisibility();
seen.loaded = performance.getEntriesByType("resource").length;
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.mark.browser
@pytest.mark.parametrize("width", [500, 1400])
def test_in_a_browser(page, tmp_path, width):
    page.write_text(page.read_text() + PROBE)
    # Chromium's sandbox does not start as root, and the page is our own.
    command = [
        "chromium",
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        "--dump-dom",
    ]
    command += [f"--user-data-dir={tmp_path}/profile", f"--window-size={width},900", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert "<b>.mlir" in seen.pop("title")
    assert seen == {"overflows": False, "found": 1, "target": True, "loaded": 0}
