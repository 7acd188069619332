<state xmlns="http://www.w3.org/2005/07/scxml" id="included">
  <transition event="go" target="home"/>
</state>
