"""Text that stays text within an XML element."""

import html
import re

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub(" ", text), quote=False)
