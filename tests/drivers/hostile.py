"""A chart whose every name would be markup, code or a macro in some output."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

STATE = "<script>hurt()</script>\"']]>*/$(hurt)`m4_dnl'&amp;{0}"
OTHER_STATE = "</svg></title><img/src=x/onerror=hurt()>--><!--"
EVENT = '"><script>hurt()</script>]]>*/m4_dnl$(hurt)'
VALUE = "</samp><script>hurt()</script>[a](1)"
NAME = "</title><script>hurt()</script>\n]]>\nclosed"
# The folder and the file together spell `*/`.
FOLDER = "a*"
STEM = "<script>\"']]>$(touch hurt)`m4_dnl'\x01#%"
FILE = f"{FOLDER}/{STEM}.scxml"


def write(directory: Path, name: str = FILE) -> str:
    """The chart deadlocks after EVENT, and never enters OTHER_STATE."""
    path = directory / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f"""<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name={quoteattr(NAME)}>
          <datamodel><data id="text" expr="''"/></datamodel>
          <state id="first">
            <transition event={quoteattr(EVENT)} target={quoteattr(STATE)}>
              <assign location="text" expr={quoteattr(repr(VALUE))}/>
            </transition>
          </state>
          <state id={quoteattr(STATE)}>
            <transition event="never" cond={quoteattr(f"text != {VALUE!r}")}
                        target={quoteattr(OTHER_STATE)}/>
          </state>
          <state id={quoteattr(OTHER_STATE)}/>
        </scxml>""",
        "utf-8",
    )
    return name
