"""Small graphs for mps-debug, written a line to an op, and calls of it."""

import json
import re

from support.tools import run_tool


def debug(*arguments, status=0):
    return json.loads(run_tool("mps-debug", *arguments, "--json", status=status).stdout)


def spell_graph(lines, element="f16", count=4):
    """Each line is `name = op(operands)` or `name = literal`. The input is x, and the result y."""
    body = []
    for line in filter(None, map(str.strip, re.split("[;\n]", lines))):
        name, text = line.split(" = ")
        if call := re.fullmatch(r"(\w+)\((.*)\)", text):
            op, operands = call[1], [f"%{word}" for word in call[2].split(", ")]
            types = ["!i" if word == "%axis" else "!t" for word in operands]
            text = f'"mps.{op}"({", ".join(operands)}) : ({", ".join(types)}) -> !t loc("{name}")'
        else:
            text = f'"mps.constant"() <{{value = dense<{text}> : !t}}> : () -> !t'
        body.append(f"%{name} = {text}")
    return f"""!t = tensor<{count}x{element}>
      !i = tensor<si32>
      func.func @main(%x: !t {{mps.arg0 = "x"}}) -> (!t {{mps.output0 = "y"}}) {{
        %axis = "mps.constant"() <{{value = dense<0> : !i}}> : () -> !i
        {" ".join(body)}
        return %y : !t
      }}"""


def list_findings(report, *severities):
    return [
        (finding["kind"], finding["name"] or finding["value"])
        for finding in report["findings"]
        if finding["severity"] in (severities or ("fault",))
    ]
