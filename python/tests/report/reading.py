"""The report and its cards, read as text."""

import json
import re
from html import unescape
from urllib.parse import unquote


def text(page, section=None):
    html = page.read_text(encoding="utf-8").split("<body>")[1]
    if section:
        html = html.split(f'<section id="{section}">')[1].split("</section>")[0]
    html = re.sub(r"<(script|style)\b.*?</\1>", "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html.replace("</t", " </t"))).split())


def sections(page):
    return re.findall(r'<section id="(\w+)">', page.read_text(encoding="utf-8"))


def cards(page):
    """Each sample's card, by the report's own links."""
    links = re.findall(r'<a href="(report_cards/[^"]+)">(.*?)</a>', page.read_text(encoding="utf-8"))
    return {unescape(sample): page.parent / unquote(link) for link, sample in links}


def drawn(page, section):
    """The data of a section's first chart."""
    html = page.read_text(encoding="utf-8").split(f'<section id="{section}">')[1]
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', html)[1])
