"""A chart that fits each suggestion of `lurch init`, with requirements of several statuses."""

from pathlib import Path

CHART = """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="updater">
  <state id="idle">
    <transition event="update" target="asking"/>
    <transition event="retire" target="retired"/>
  </state>
  <state id="asking">
    <onentry><send target="server" event="image.ask"/></onentry>
    <transition event="image.here" target="erasing"/>
    <transition event="image.error" target="failed"/>
  </state>
  <state id="erasing">
    <onentry>
      <script>flash_unlock(); flash_erase();</script>
      <send id="patience" event="late" delay="5s"/>
    </onentry>
    <onexit><script>flash_lock();</script><cancel sendid="patience"/></onexit>
    <transition event="write.done" target="idle"/>
    <transition event="late" target="failed"/>
    <transition event="userCancel" target="idle"/>
  </state>
  <state id="failed"><transition target="idle"/></state>
  <final id="retired"/>
</scxml>"""

BROKEN = "[SR-1] never Entered('failed')"
PROVED = "[SR-2] never Called('flash_erase') until Called('flash_unlock')"
REACHED = "reachable In('erasing')"
VACUOUS = "[SR-4] leads-to In('idle') && In('asking') ~> In('erasing')"
REQUIREMENTS = [BROKEN, PROVED, REACHED, VACUOUS]


def write(directory: Path, settings: list[str]) -> str:
    (directory / "updater.scxml").write_text(CHART, "utf-8")
    (directory / "updater.lurch").write_text("\n".join(settings), "utf-8")
    return "updater.scxml"
