// The report's scripts are joined into one, with this file first and report.js last. They read the
// page's own markup, and never write text as HTML.
'use strict';

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const numbers = text => text.split(' ').filter(Boolean);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function button(label, title, action) {
  const element = make('button', '', label);
  element.title = title;
  element.addEventListener('click', action);
  return element;
}

// How far to scroll so that a span lies within a view: not at all if it does, and otherwise to the
// middle, or to its start if it is too long.
function shortfall(start, end, viewStart, viewEnd) {
  if (start >= viewStart && end <= viewEnd) return 0;
  return start - viewStart - Math.max(0, (viewEnd - viewStart - (end - start)) / 2);
}

// The part of the window in which `pane` shows its content, without the scroll bars.
function viewOf(pane) {
  const {x, y} = pane.getBoundingClientRect();
  return new DOMRect(x + pane.clientLeft, y + pane.clientTop, pane.clientWidth, pane.clientHeight);
}

// Scrolls only `pane`. Its first `covered` pixels lie under a heading.
function reveal(pane, box, covered = 0) {
  const view = viewOf(pane);
  pane.scrollBy(shortfall(box.left, box.right, view.left, view.right),
                shortfall(box.top, box.bottom, view.top + covered, view.bottom));
}
