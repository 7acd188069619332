// The chart, as a drawing and as an outline: what is lit, what is kept in view, and the zoom.
const diagram = document.getElementById('diagram');  // null without Graphviz
const outline = document.getElementById('outline');
const outlineItems = new Map(all('#outline [data-state]').map(item => [item.dataset.state, item]));

const drawnState = state => document.getElementById(`state-${state}`);
const drawnEdges = number => all(`#transition-${number}, [id^="transition-${number}-"]`);
const stateName = state => outlineItems.get(state).firstChild.textContent;

// What to keep in view: a `state`, and perhaps a `transition` from it. Either may be undefined.
let followed = {};

// Of a part that is larger than the view, the box of its label.
function drawnBox(part) {
  const box = part.getBoundingClientRect(), view = viewOf(diagram);
  const fits = box.width <= view.width && box.height <= view.height;
  return fits ? box : (part.querySelector('text') ?? part).getBoundingClientRect();
}

const followedPart = () => drawnEdges(followed.transition)[0] ?? drawnState(followed.state);

function follow(wanted = followed) {
  followed = wanted;
  if (followed.state === undefined) return;
  if (!outline.hidden)
    return reveal(outline, outlineItems.get(followed.state).firstChild.getBoundingClientRect());
  // The transition comes last, so that it wins where the two do not fit together.
  for (const part of [drawnState(followed.state), followedPart()]) reveal(diagram, drawnBox(part));
}

function paint(className, states, transitions) {
  for (const element of all(`.view .${className}`)) element.classList.remove(className);
  const parts = [...states.map(state => outlineItems.get(state)), ...states.map(drawnState),
                 ...transitions.flatMap(drawnEdges)];
  for (const part of parts) part?.classList.add(className);
}

function withAncestors(state) {
  const parent = outlineItems.get(state).parentNode.closest('[data-state]');
  return parent ? [state, ...withAncestors(parent.dataset.state)] : [state];
}

function light(atomicStates, transitions) {
  paint('active', [...new Set(atomicStates.flatMap(withAncestors))], []);
  paint('fired', [], transitions);
}

// Changes the size of the drawing around the followed part if that is in view, and otherwise around
// the middle of the view.
function resize(svg, width, height) {
  const view = viewOf(diagram), before = svg.getBoundingClientRect();
  const part = followedPart(), box = part && drawnBox(part);
  const inView = box && box.right > view.left && box.left < view.right &&
                 box.bottom > view.top && box.top < view.bottom;
  const anchor = inView ? box : view;
  const x = anchor.x + anchor.width / 2, y = anchor.y + anchor.height / 2;
  svg.style.width = `${width}px`;
  svg.style.height = `${height}px`;
  const after = svg.getBoundingClientRect();
  diagram.scrollBy(after.x + (x - before.x) / before.width * after.width - x,
                   after.y + (y - before.y) / before.height * after.height - y);
  if (inView) follow();
}

// Adds the buttons over the drawing, and returns their keys.
function zoomInstall() {
  const SMALLEST = 0.02, LEGIBLE = 0.9, LARGEST_FIT = 1.6, LARGEST = 4;
  const svg = diagram.querySelector('svg'), {width, height} = svg.viewBox.baseVal;
  let scale = 1;
  const zoom = wanted => {
    if (diagram.hidden) return;
    scale = Math.max(SMALLEST, Math.min(LARGEST, wanted));
    resize(svg, width * scale, height * scale);
  };
  const fitting = () => Math.min(LARGEST_FIT, (diagram.offsetWidth - 2) / width,
                                 (diagram.offsetHeight - 2) / height);
  const swap = () => {
    diagram.hidden = !diagram.hidden;
    outline.hidden = !diagram.hidden;
    swapper.textContent = diagram.hidden ? 'Drawing' : 'Outline';
    follow();
  };
  const keys = {
    '-': () => zoom(scale / 1.25), '+': () => zoom(scale * 1.25), '0': () => zoom(fitting()),
    o: swap,
  };
  const swapper = button('Outline', 'Key: o', swap);
  document.querySelector('#chart .bar').append(make('span', 'tools',
      button('Zoom out', 'Key: -', keys['-']), button('Zoom in', 'Key: +', keys['+']),
      button('Fit', 'Key: 0', keys['0']), swapper));
  outline.hidden = true;
  zoom(Math.max(LEGIBLE, fitting()));
  diagram.scrollTo(0, 0);
  return {...keys, '=': keys['+']};
}
