// The stepper of one finding or witness: its buttons, and what the current step shows.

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

// In a large chart most states are out of view, so each that matters gets a button that goes to it.
function stateButton(state, className) {
  const element = button(stateName(state), 'Show this state in the chart', () => follow({state}));
  element.className = className;
  return element;
}

const stepNumber = row => row.cells[0].textContent;

class Stepper {
  // `onMove` is called after each move. A finding with no trace gets a stepper with no rows.
  constructor(finding, onMove) {
    this.onMove = onMove;
    this.rows = all('.step', finding);
    this.position = this.last = this.rows.length - 1;
    this.states = numbers(finding.dataset.states);
    this.transitions = numbers(finding.dataset.transitions);
    const ownButtons = this.states.map(state => stateButton(state, 'own'));
    finding.querySelector('summary + p')?.after(make('div', 'values', ...ownButtons));
    if (this.rows.length) this.controlsAdd(finding.querySelector('.steps'));
  }

  controlsAdd(pane) {
    this.pane = pane;
    this.back = [button('First', 'Key: Home', () => this.go(0)),
                 button('← Back', 'Key: left arrow', () => this.go(this.position - 1))];
    this.forward = [button('Next →', 'Key: right arrow', () => this.go(this.position + 1)),
                    button('Last', 'Key: End', () => this.go(this.last))];
    this.status = make('output', '');
    this.activeList = make('div', 'values');
    this.valueList = make('div', 'values');
    pane.before(make('div', 'bar', ...this.back, ...this.forward, this.status));
    pane.after(this.activeList, this.valueList);
    this.rows.forEach((row, at) => row.addEventListener('click', () => this.go(at)));
  }

  get row() { return this.rows[this.position]; }

  go(wanted) {
    this.show(wanted);
    this.onMove();
  }

  show(wanted) {
    paint('subject', this.states, this.transitions);
    if (!this.rows.length) {
      light([], []);
      return follow({state: this.states[0], transition: this.transitions[0]});
    }
    this.row.removeAttribute('aria-current');
    this.position = Math.max(0, Math.min(this.last, wanted));
    this.row.setAttribute('aria-current', 'step');
    const active = numbers(this.row.dataset.active);
    const before = numbers(this.rows[this.position - 1]?.dataset.active ?? '');
    const entered = active.filter(state => !before.includes(state));
    const kept = active.filter(state => before.includes(state));
    this.activeList.replaceChildren(...entered.map(state => stateButton(state, 'new')),
                                    ...kept.map(state => stateButton(state, '')));
    this.valueList.replaceChildren(...valuesAt(this.rows, this.position));
    this.controlsUpdate();
    light(active, numbers(this.row.dataset.fired));
    follow(this.partToFollow(active, entered));
  }

  // At the last step, that is the finding's own part: if it has several, one that is active.
  partToFollow(active, entered) {
    const lit = active.flatMap(withAncestors);
    if (this.position === this.last && this.states.length) {
      const state = [...entered, ...lit].find(each => this.states.includes(each));
      return {state: state ?? this.states[0], transition: this.transitions[0]};
    }
    return {state: entered[0] ?? (lit.includes(followed.state) ? followed.state : active[0])};
  }

  // A button that is really disabled would lose the focus, so it only says that it is.
  controlsUpdate() {
    for (const each of this.back) each.ariaDisabled = this.position === 0;
    for (const each of this.forward) each.ariaDisabled = this.position === this.last;
    const lapEnd = this.position === this.last ? this.row.nextElementSibling : null;
    const place = `Step ${stepNumber(this.row)} of ${stepNumber(this.rows[this.last])}`;
    this.status.textContent = lapEnd ? `${place}, the end of the lap` : place;
    const heading = this.pane.querySelector('thead').offsetHeight;
    for (const row of [lapEnd, this.row].filter(Boolean))
      reveal(this.pane, row.getBoundingClientRect(), heading);
  }
}
