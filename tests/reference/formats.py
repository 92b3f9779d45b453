"""Reads each rendering of hostile.json with another program's parser.

Usage: python formats.py SCHEMA_FOLDER, in the folder that holds the renderings.
"""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pandas
import xmlschema
from markdown_it import MarkdownIt

schemas = Path(sys.argv[1])
sarif_schema = json.loads((schemas / "sarif.json").read_text(encoding="utf-8"))
for name in ["hostile", "lint"]:
    sarif = json.loads(Path(f"{name}.sarif").read_text(encoding="utf-8"))
    jsonschema.validate(sarif, sarif_schema, format_checker=jsonschema.FormatChecker())
    assert sarif["runs"][0]["results"]
    xmlschema.validate(f"{name}.xml", str(schemas / "junit.xsd"))
    assert len(ElementTree.parse(f"{name}.svg").findall(".//{*}text")) > 1
assert any("<img" in case.get("classname") for case in ElementTree.parse("hostile.xml").iter("testcase"))

for name in ["hostile.md", "lint.md", "comparison.md"]:
    blocks = MarkdownIt("commonmark").enable("table").parse(Path(name).read_text(encoding="utf-8"))
    spans = [span for block in blocks for span in block.children or []]
    assert any("onerror" in span.content for span in spans if span.type == "code_inline"), name
    assert {span.type for span in spans} <= {"text", "code_inline"}, name
    prose = [it.content for it in spans + blocks if it.type in ["text", "html_block"]]
    assert not any("onerror" in text or "@all" in text for text in prose), name

for name in ["hostile.csv", "ballots.csv", "lint.csv", "site/ranking.csv"]:
    cells = pandas.read_csv(name, dtype=str).stack().dropna()
    assert cells.str.contains("onerror").any(), name
    assert not cells.str.match(r"\s*[-=+@]").any(), name
