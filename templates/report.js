// The stepper and the zoom. It reads the page's own markup, and writes only text nodes and classes.
'use strict';

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const numbers = text => text.split(' ').filter(Boolean);
const diagram = document.getElementById('diagram');
const outline = document.getElementById('outline');
const outlineItems = new Map(all('[data-state]', outline).map(item => [item.dataset.state, item]));
const findings = all('.finding');  // the witnesses too
const steppers = new Map();
let current = null;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function button(label, key, action) {
  const element = make('button', '', label);
  element.title = `Key: ${key}`;
  element.addEventListener('click', action);
  return element;
}

// Scrolls only `pane`, and only if `element` is not in full view.
function reveal(pane, element) {
  const margin = 28, view = pane.getBoundingClientRect(), box = element.getBoundingClientRect();
  if (box.left < view.left || box.right > view.right)
    pane.scrollLeft += box.left - view.left - Math.max(0, (view.width - box.width) / 2);
  if (box.top < view.top + margin || box.bottom > view.bottom)
    pane.scrollTop += box.top - view.top - Math.max(margin, (view.height - box.height) / 2);
}

let followed = null;

function follow() {
  if (followed === null) return;
  const drawn = document.getElementById(`state-${followed}`);
  if (drawn && !diagram.hidden) reveal(diagram, drawn);
  if (!outline.hidden) reveal(outline, outlineItems.get(followed));
}

// `news` is the state to keep in view.
function light(states, transitions, news) {
  for (const element of all('.view .active, .view .fired'))
    element.classList.remove('active', 'fired');
  for (const state of states)
    for (let item = outlineItems.get(state); item; item = item.parentNode.closest('[data-state]')) {
      item.classList.add('active');
      document.getElementById(`state-${item.dataset.state}`)?.classList.add('active');
    }
  for (const number of transitions)
    for (const edge of all(`#transition-${number}, [id^="transition-${number}-"]`))
      edge.classList.add('fired');
  followed = news ?? (states.includes(followed) ? followed : states[0] ?? null);
  follow();
}

function valuesAt(rows, position) {
  const values = new Map();
  rows.slice(0, position + 1).forEach((row, at) => {
    for (const change of all('.change', row))
      values.set(change.firstChild.textContent, {text: change.textContent, at});
  });
  const isNew = ({at}) => at === position && at > 0;
  return [...values.values()]
      .sort((a, b) => isNew(b) - isNew(a))
      .map(value => make(isNew(value) ? 'mark' : 'span', '', value.text));
}

// In a large chart most active states are out of view, so each gets a button that goes to it.
function stateButton(state, isNew) {
  const element = make('button', isNew ? 'new' : '', outlineItems.get(state).firstChild.textContent);
  element.title = 'Show this active state in the chart';
  element.addEventListener('click', () => {
    followed = state;
    follow();
  });
  return element;
}

function stepperMake(finding) {
  const rows = all('.step', finding), pane = finding.querySelector('.steps');
  if (!rows.length) return {go: () => light(numbers(finding.dataset.states), []), position: 0};
  const status = make('output', ''), states = make('div', 'values'), values = make('div', 'values');
  const stepper = {
    position: rows.length - 1,
    go(wanted) {
      rows[this.position].removeAttribute('aria-current');
      this.position = Math.max(0, Math.min(rows.length - 1, wanted));
      const row = rows[this.position], active = numbers(row.dataset.active);
      const before = numbers(rows[this.position - 1]?.dataset.active ?? '');
      const entered = active.filter(state => !before.includes(state));
      const kept = active.filter(state => before.includes(state));
      const last = rows[rows.length - 1].cells[0].textContent;
      row.setAttribute('aria-current', 'step');
      status.textContent = `Step ${row.cells[0].textContent} of ${last}: ${row.cells[2].textContent}`;
      states.replaceChildren(...entered.map(state => stateButton(state, true)),
                             ...kept.map(state => stateButton(state, false)));
      values.replaceChildren(...valuesAt(rows, this.position));
      reveal(pane, row);
      light(active, numbers(row.dataset.fired), entered[0]);
    },
  };
  pane.before(make('div', 'bar',
                   button('First', 'Home', () => stepper.go(0)),
                   button('← Back', 'left arrow', () => stepper.go(stepper.position - 1)),
                   button('Next →', 'right arrow', () => stepper.go(stepper.position + 1)),
                   button('Last', 'End', () => stepper.go(Infinity)), status));
  pane.after(states, values);
  rows.forEach((row, at) => row.addEventListener('click', () => stepper.go(at)));
  return stepper;
}

function select(finding) {
  if (current) current.open = false;
  current = finding;
  if (!finding) return light([], []);
  finding.open = true;
  if (!steppers.has(finding)) steppers.set(finding, stepperMake(finding));
  steppers.get(finding).go(steppers.get(finding).position);
}

function selectNext(direction) {
  const finding = findings[findings.indexOf(current) + direction];
  if (!finding) return;
  select(finding);
  finding.firstElementChild.focus();
}

// Returns the keys that it adds.
function zoomInstall() {
  const LEGIBLE = 0.9, LARGEST_FIT = 1.6;
  const svg = diagram.querySelector('svg'), {width, height} = svg.viewBox.baseVal;
  let scale = 1;
  const zoom = wanted => {
    scale = Math.max(0.02, Math.min(4, wanted));
    svg.style.width = `${width * scale}px`;
    svg.style.height = `${height * scale}px`;
    follow();
  };
  const fitting = () => Math.min(LARGEST_FIT, (diagram.parentNode.clientWidth - 48) / width,
                                 innerHeight * 0.72 / height);
  const swap = () => {
    diagram.hidden = !diagram.hidden;
    outline.hidden = !diagram.hidden;
    swapper.textContent = diagram.hidden ? 'Drawing' : 'Outline';
    follow();
  };
  const keys = {
    '-': () => zoom(scale / 1.25), '+': () => zoom(scale * 1.25), '0': () => zoom(fitting()), o: swap,
  };
  const swapper = button('Outline', 'o', swap);
  document.querySelector('#chart .bar').append(
      button('Zoom out', '-', keys['-']), button('Zoom in', '+', keys['+']),
      button('Fit', '0', keys['0']), swapper);
  outline.hidden = true;
  zoom(Math.max(LEGIBLE, fitting()));
  return {...keys, '=': keys['+']};
}

const commandKeys = {n: () => selectNext(1), p: () => selectNext(-1), ...(diagram && zoomInstall())};

document.addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stepper = steppers.get(current);
  const moves = stepper && !event.target.closest('.view') && {
    ArrowLeft: stepper.position - 1, ArrowRight: stepper.position + 1, Home: 0, End: Infinity,
  };
  if (moves && event.key in moves) stepper.go(moves[event.key]);
  else if (event.key in commandKeys) commandKeys[event.key]();
  else return;
  event.preventDefault();
});

for (const finding of findings)
  finding.addEventListener('toggle', () => {
    if (finding.open !== (finding === current)) select(finding.open ? finding : null);
  });

const findingAt = hash => findings.find(finding => `#${finding.id}` === hash);

for (const link of all('#requirements a'))
  link.addEventListener('click', () => select(findingAt(link.hash)));

if (findings.length) {
  findings[0].parentNode.append(
      make('p', '', make('small', '', 'Keys: ← → Home End step; n p change the trace.')));
  findings[0].open = false;
  select(findingAt(location.hash) ?? findings[0]);
}
