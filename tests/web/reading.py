"""Reads a page as a person would: its words, its lines of history and their buttons."""

import html
import re


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


def listed(page):
    return [int(seq) for seq in re.findall(r'id="event-(\d+)"', page.text)]


def line_of(page, seq):
    return re.search(rf'<li id="event-{seq}".*?(?=<li id="event-|</ol>\s*<p class="buttons")', page.text, re.S)[0]


def buttons(markup):
    """Each button's label, with where it leads and the hidden fields that it sends."""
    found = {}
    for address, inside in re.findall(r'<form[^>]*?hx-post="([^"]+)"(.*?)</form>', markup, re.S):
        fields = dict(re.findall(r'type="hidden"\s+name="(\w+)"\s+value="([^"]*)"', inside))
        found[_label(re.search("<button[^>]*>(.*?)</button>", inside, re.S)[1])] = (address, fields)
    for address, label in re.findall(r'<button[^>]*hx-get="([^"]+)"[^>]*>(.*?)</button>', markup, re.S):
        found[_label(label)] = (html.unescape(address), None)
    return found


def _label(markup):
    return words(re.sub('<span class="unseen">.*?</span>', "", markup))
