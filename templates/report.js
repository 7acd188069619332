// Which finding is open, the address that says so, and the keys. To this file a witness is one more
// finding. An address is `#finding-2`, or with a step `#finding-2-step-5`.
const findings = all('.finding');
const names = findings.map(finding => finding.id);
const steppers = new Map();
let current = null;

function addressWrite() {
  const row = steppers.get(current)?.row;
  const place = current ? names[findings.indexOf(current)] : '';
  history.replaceState(null, '', `${addressStart}${place}${row ? `-step-${stepNumber(row)}` : ''}`);
}

// Opens the finding at the step of that number, or else where it was left. Null closes all.
function select(finding, step) {
  for (const each of findings) each.open = each === finding;
  current = finding;
  if (!finding) {
    paint('subject', [], []);
    return light([], []);
  }
  if (!steppers.has(finding)) {
    steppers.set(finding, new Stepper(finding, addressWrite));
    replayInstall(finding, names[findings.indexOf(finding)]);
  }
  const stepper = steppers.get(finding);
  const wanted = stepper.rows.findIndex(row => stepNumber(row) === step);
  stepper.show(wanted < 0 ? stepper.position : wanted);
}

// Closing one finding moves those below it. Each scroll here matters more than the one before.
function bringIntoView(finding) {
  for (const part of [finding, finding.querySelector('.steps'), finding.firstElementChild])
    part?.scrollIntoView({block: 'nearest'});
  document.getElementById('chart').scrollIntoView({block: 'nearest'});
}

function visit(finding, step) {
  select(finding, step);
  if (finding) {
    finding.firstElementChild.focus({preventScroll: true});
    bringIntoView(finding);
  }
  addressWrite();
}

function visitNext(direction) {
  const finding = findings[findings.indexOf(current) + direction];
  if (finding) visit(finding);
}

// Returns whether the address names a finding.
function addressFollow() {
  const [name, step] = location.hash.slice(addressStart.length).split('-step-');
  if (names.includes(name)) visit(findings[names.indexOf(name)], step);
  return names.includes(name);
}

const commandKeys = {n: () => visitNext(1), p: () => visitNext(-1), ...(diagram && zoomInstall())};

document.addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stepper = steppers.get(current);
  const moves = stepper?.row && !event.target.closest('.view') && {
    ArrowLeft: stepper.position - 1, ArrowRight: stepper.position + 1, Home: 0, End: stepper.last,
  };
  if (moves && event.key in moves) {
    stepper.go(moves[event.key]);
    bringIntoView(current);
  } else if (event.key in commandKeys) {
    commandKeys[event.key]();
  } else {
    return;
  }
  event.preventDefault();
});

for (const finding of findings) {
  // With the id, the browser would scroll to the finding itself, and the chart out of view.
  finding.removeAttribute('id');
  finding.addEventListener('toggle', () => {
    if (finding.open !== (finding === current)) visit(finding.open ? finding : null);
  });
}

addEventListener('hashchange', addressFollow);

if (findings.length) {
  findings[0].parentNode.append(
      make('p', '', make('small', '', 'Keys: ← → Home End step; n p change the trace.')));
  history.scrollRestoration = location.hash ? 'manual' : 'auto';
  if (!addressFollow()) select(findings[0]);
}
