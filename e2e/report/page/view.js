// This file is the last by name, and so runs after the others.
const filters = byId('filters'), fields = filters.elements;
const lanes = new Lanes(byId('lanes'), zoom), list = new EventList(byId('events'));
let run, span;

function showRun() {
  const scripts = document.querySelectorAll('script.run');
  const index = scripts[Number(location.hash.slice(1))] ? Number(location.hash.slice(1)) : 0;
  if (scripts.length === 0) return;
  run = readRun(scripts[index]);
  document.querySelectorAll('#runs a').forEach((link, place) => link.setAttribute('aria-current', place === index));
  Object.assign(document.querySelector('main'), {hidden: false, className: run.verdict});
  for (const key of ['verdict', 'title', 'description', 'explanation', 'rerun']) byId(key).textContent = run[key];
  byId('facts').textContent = `${run.file} · seed ${run.seed} · ${run.seconds.toFixed(1)} s`;
  byId('trouble').hidden = run.verdict === 'pass' && !run.explanation;
  byId('steps').replaceChildren(...run.steps.map(stepItem));
  showIsolation(run, (sender, group) => {
    fields.sender.value = sender;
    fields.group.value = group;
    showEvents();
  });

  const offer = (select, all, names) => select.replaceChildren(new Option(all, ''), ...names.map((name) => new Option(name, name)));
  offer(fields.sender, 'All instances', [...new Set(run.senders.map((sender) => sender.split('/')[0]))]);
  offer(fields.group, 'All BMCs', run.groups.map((group) => group.name));
  showAll();
}

function stepItem(step, index) {
  const margin = Math.max(0.05, step.seconds / 20);
  const onclick = () => zoom({from: Math.max(0, step.start - margin), until: step.start + step.seconds + margin});
  return element('li', {}, element('button', {onclick, title: `${step.file}:${step.line}${step.origin ? ` (${step.origin})` : ''}`},
    element('span', {className: `mark ${step.verdict}`, role: 'img', ariaLabel: step.verdict}),
    `${index + 1}. ${step.title}${step.verdict === 'pass' && step.message ? ` (${step.message})` : ''}`,
    element('span', {className: 'faint'}, `${step.seconds.toFixed(1)} s`)));
}

function showAll() {
  filters.reset();
  zoom({from: 0, until: run.end});
}

function zoom(to) {
  span = to;
  showEvents();
}

function showEvents() {
  const sender = fields.sender.value, group = fields.group.value, onlyBreaches = fields.breaches.checked;
  const kinds = new Set(['read', 'write', 'api', 'fault', 'process'].filter((kind) => fields[kind].checked));
  const words = fields.text.value.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = (event) => (event.text ??= [event.sender, event.op, event.target, event.detail, event.outcome].join(' ').toLowerCase());
  const events = run.events.filter((event) =>
    event.time >= span.from && event.time <= span.until && kinds.has(event.kind) && (event.breach || !onlyBreaches) &&
    (!sender || event.instance === sender) && (!group || event.group === group) && words.every((word) => textOf(event).includes(word)));
  byId('shown').textContent = `${events.length.toLocaleString('en')} of ${plural(run.events.length, 'event')}`;
  lanes.draw(run, events, span);
  list.show(events, run.origin);
}

filters.oninput = showEvents;
filters.onsubmit = (submit) => submit.preventDefault();
byId('show-all').onclick = showAll;
byId('find-run').oninput = ({target}) => {
  for (const item of byId('runs').children) item.hidden = !item.textContent.toLowerCase().includes(target.value.toLowerCase());
};
addEventListener('hashchange', showRun);
addEventListener('resize', () => run && showEvents());
showRun();
