"""A formula as TeX, once, whichever way the page draws it."""

import re

from crawler.extraction import marks
from crawler.extraction.parsing import Element

_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_SHAPES = {
    "mfrac": "\\frac{{{}}}{{{}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munder": "{}_{{{}}}",
    "mover": "{}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def formula(tex: str, display: bool = False) -> str:
    tex = " ".join(tex.split())
    if wrapped := _STYLE_WRAPPER.fullmatch(tex):
        tex = wrapped[1].strip()
    fence = "$$" if display else "$"
    return marks.span(marks.MATHS, f"{fence}{tex}{fence}") if tex else ""


def mathml_formula(math: Element) -> str:
    sources = (each.text for each in math.iter("annotation") if "tex" in each.get("encoding", "").lower())
    return formula(next(sources, None) or math.get("alttext") or _tex(math), math.get("display") == "block")


def _tex(element: Element) -> str:
    tag = str(element.tag)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    children = [_tex(child) for child in element]
    if (shape := _SHAPES.get(tag)) and len(children) == (3 if tag in ("msubsup", "munderover") else 2):
        return shape.format(*children)
    if tag == "mtable":
        return "\\begin{matrix}" + " \\\\ ".join(children) + "\\end{matrix}"
    if tag == "mfenced":
        return element.get("open", "(") + ",".join(children) + element.get("close", ")")
    own = (element.text or "").translate(_INVISIBLE_OPERATORS)
    inner = (own if tag == "mtext" else own.strip()) + (" & " if tag == "mtr" else "").join(children)
    return f"\\sqrt{{{inner}}}" if tag == "msqrt" else inner
