// A report of many charts holds a page for each, in a template. An address that starts with
// `#chart-3` puts the third in place of the list of charts. The other scripts then run on that.
const chartName = () => location.hash.match(/^#chart-\d+/)?.[0] ?? '';
const shownChart = chartName();
const page = shownChart && document.querySelector(`template[data-name="${shownChart}"]`);

if (page) {
  document.getElementById('index').replaceWith(page.content);
  for (const link of document.querySelectorAll('#requirements a'))
    link.hash = `${shownChart}/${link.hash.slice(1)}`;
}

// What an address starts with, before it names a finding.
const addressStart = page ? `${shownChart}/` : '#';

addEventListener('hashchange', () => {
  if (chartName() !== shownChart) location.reload();
});
