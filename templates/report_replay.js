// The buttons that copy or download a trace, and the command that replays it.

// navigator.clipboard is missing on pages served over plain HTTP, as CI artifacts often are.
function copy(element) {
  getSelection().selectAllChildren(element);
  return document.execCommand('copy');
}

function download(element, name) {
  const link = make('a', '');
  const file = new Blob([element.textContent], {type: 'application/octet-stream'});
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
}

function replayInstall(finding, name) {
  const command = finding.querySelector('.replay pre');
  if (!command) return;
  const details = command.parentNode;
  details.addEventListener('toggle', () => details.scrollIntoView({block: 'nearest'}));
  const status = make('output', '');
  const buttons = (noun, element, file) => [
    button(`Copy ${noun}`, '', () => {
      status.textContent = copy(element) ? `Copied the ${noun}.` : 'Nothing was copied.';
    }),
    button(`Download ${noun}`, file, () => download(element, file)),
  ];
  // Browsers hold back a download whose name ends in .sh.
  command.before(make('div', 'bar', ...buttons('command', command, `${name}-command.txt`),
                      ...buttons('trace', command.querySelector('samp'), `${name}.trace`), status));
}
