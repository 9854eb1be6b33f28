// The files run in the order of their names. This one starts the page, and so is the last.
const isLive = document.body.classList.contains('live');
// A live page shows so many of the last seconds until its reader zooms.
const LIVE_SECONDS = 120;
const KINDS = ['read', 'write', 'api', 'fault', 'hardware', 'process'];

const filters = byId('filters'), fields = filters.elements;
const lanes = new Lanes(byId('lanes'), zoom);
const list = new EventList(byId('events'), (event) => [
  run.clock(event.time), event.sender, event.op, event.target, event.detail.replace('/redfish/v1/', '…/'), event.outcome, duration(event.took),
], select);
const log = new EventList(byId('log'), (line) => [run.clock(line.time), run.printers > 1 ? line.sender : '', [line.target, line.detail].filter(Boolean).join(': ')], select);
// zoomed is the time in view, or nothing for all of it. selected is an event or a log line.
let run, zoomed, selected;

function showRun(next) {
  run = next;
  Object.assign(document.querySelector('main'), {hidden: false, className: run.verdict});
  for (const key of ['title', 'description', 'background']) setText(key, run[key]);
  setText('verdict', isLive ? {pass: 'no breach', fail: 'invariant broken', inconclusive: 'evidence missing'}[run.verdict] : run.verdict);
  // A run that never had a lab has only its reason.
  for (const part of document.querySelectorAll('#facts, .columns, #timeline')) part.hidden = !isLive && run.events.length + run.steps.length === 0;
  setText('facts', `${run.file} · seed ${run.seed} · ${isLive ? `judged at ${run.clock(run.seconds).slice(0, 8)}` : duration(run.seconds)}`);
  setText('log-note', run.abridged ? 'is left out, with the bodies, for a pass in a long run. See logs/, or run it alone.' : '');
  byId('show-failure').hidden = !run.focus;
  showTrouble(run, {chooseStraggler, zoomTo});
  showHosts(run, (bmc) => showOnly('', bmc));
  showIsolation(run, (sender, group) => showOnly(sender, group, ['read', 'write']));
  offer(fields.sender, 'All instances', [...new Set(run.senders.map((sender) => sender.split('/')[0]))]);
  offer(fields.group, 'All BMCs', run.groups.map((group) => group.name));
}

function offer(select, all, names) {
  const chosen = select.value;
  update(select, [new Option(all, ''), ...names.map((name) => new Option(name, name))]);
  select.value = names.includes(chosen) ? chosen : '';
}

// showOnly filters by a sender and by a BMC or its group. A BMC that has no lane of its own is searched for.
function showOnly(sender, bmc, kinds = KINDS) {
  filters.reset();
  fields.sender.value = sender;
  fields.group.value = run.groupOf.get(bmc) ?? bmc;
  if (fields.group.value !== bmc) fields.text.value = `=${bmc}`;
  for (const kind of KINDS) fields[kind].checked = kinds.includes(kind);
  zoom(undefined);
}

function chooseStraggler({name, bmc}) {
  showOnly('', bmc);
  if (!bmc) fields.text.value = `=${name}`;
  showEvents();
  reveal(list.events.findLast((event) => event.target === name));
}

function showAll() {
  filters.reset();
  if (isLive) selected = undefined;
  zoom(undefined);
  if (isLive) for (const pane of [list, log]) pane.scrollToRow(pane.events.length);
}

// showFailure narrows the page to the first straggler's machine, and to the time around the failure.
function showFailure() {
  const {event, stragglers, from, until} = run.focus, bmc = stragglers[0]?.bmc;
  filters.reset();
  if (bmc && event?.bmc === bmc && run.groupOf.get(bmc) === bmc && run.bmcs.length > 1) fields.group.value = bmc;
  zoom({from, until});
  reveal(event);
  const steps = byId('steps');
  steps.scrollTop = steps.scrollHeight; // the step that did not pass is the last
}

function reveal(event) {
  if (!event) return;
  select(event);
  list.scrollToTime(event.time);
}

function select(event) {
  selected = event;
  showSelected(run, event);
  lanes.mark(event.time);
  for (const pane of [list, log]) pane.mark(event);
  (event.kind === 'log' ? list : log).scrollToTime(event.time);
}

function zoomTo(start, seconds) {
  const margin = Math.max(0.05, Math.min(seconds, run.end) / 20);
  zoom({from: start - margin, until: start + seconds + margin});
}

function zoom(to) {
  zoomed = to && {from: Math.max(0, Math.min(to.from, run.end - 0.001)), until: Math.max(0.001, Math.min(to.until, run.end))};
  showEvents();
  if (selected) for (const pane of [list, log]) pane.scrollToTime(selected.time);
}

// matcher tests an event against the words that were typed. One that starts with = must be its whole target or BMC.
function matcher(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = (event) => (event.text ??= [event.sender, event.op, event.target, event.detail, event.outcome, event.body].join(' ').toLowerCase());
  const isNamed = (event, name) => event.target.toLowerCase() === name || event.bmc.toLowerCase() === name;
  return (event) => words.every((word) => (word.startsWith('=') ? isNamed(event, word.slice(1)) : textOf(event).includes(word)));
}

function showEvents() {
  const sender = fields.sender.value, group = fields.group.value, matches = matcher(fields.text.value);
  const kinds = new Set(KINDS.filter((kind) => fields[kind].checked));
  if (kinds.has('fault')) kinds.add('span');
  const onlyBreaches = fields.breaches.checked, onlyErrors = fields.errors.checked;
  const {from, until} = zoomed ?? {from: 0, until: run.end};
  const isInView = (event) => event.time <= until && event.time + (event.kind === 'span' ? event.took : 0) >= from;
  // What concerns no one BMC, such as a crash or a fault of the API server, may concern any.
  const isOfGroup = (event) => event.group === group || !event.bmc && ['span', 'fault', 'process'].includes(event.kind);
  const events = run.events.filter((event) =>
    isInView(event) && kinds.has(event.kind) && (!onlyBreaches && !onlyErrors || onlyBreaches && event.breach || onlyErrors && event.failed) &&
    (!sender || event.instance === sender) && (!group || isOfGroup(event)) && matches(event));
  setText('shown', `${events.length.toLocaleString('en')} of ${isLive ? 'the last ' : ''}${plural(run.events.length, 'event')}`);

  const drawn = isLive && !zoomed ? {from: Math.max(0, run.seconds - LIVE_SECONDS), until: Math.max(1, run.seconds)} : {from, until};
  lanes.draw(run, run.groups.filter(({name}) => !group || name === group), events.filter((event) => event.time + event.took >= drawn.from), drawn);
  lanes.mark(selected?.time);
  list.show(events, selected);
  const names = group && namesBehind(group);
  log.show(run.lines.filter((line) => (!sender || line.instance === sender) && (!group || !line.target || names.has(line.target))), selected);
  showSelected(run, selected);
}

// namesBehind returns the names of the objects that lead to a group of BMCs, as log lines give them.
function namesBehind(group) {
  return new Set(run.events.filter((event) => event.group === group).flatMap(({target}) => [target, target.split('/').at(-1)]));
}

function openRunOfAddress() {
  const scripts = document.querySelectorAll('script.run');
  const index = scripts[Number(location.hash.slice(1))] ? Number(location.hash.slice(1)) : 0;
  if (scripts.length === 0) return;
  document.querySelectorAll('#runs a').forEach((link, place) => link.setAttribute('aria-current', place === index));
  selected = undefined;
  // Their buttons belong to the last run, even where they look the same.
  for (const id of ['stragglers', 'steps', 'faults']) byId(id).replaceChildren();
  showRun(readRun(JSON.parse(scripts[index].textContent)));
  if (run.focus) showFailure(); else showAll();
  if (!run.focus) for (const pane of [list, log]) pane.scrollToRow(0);
}

async function poll() {
  const state = await fetch('state').then((reply) => reply.json()).catch(() => undefined);
  if (state) {
    showRun(readRun(state));
    const isSame = (event) => event.time === selected.time && event.kind === selected.kind && event.target === selected.target;
    selected &&= [...run.events, ...run.lines].find(isSame) ?? selected;
    showEvents();
    document.title = `bmclab: ${run.title}, ${byId('verdict').textContent}`;
  } else if (state === undefined && run) {
    setText('verdict', 'the lab does not answer');
    document.querySelector('main').className = 'skipped';
  }
  setTimeout(poll, 1000);
}

filters.oninput = () => zoom(zoomed);
filters.onsubmit = (submit) => submit.preventDefault();
byId('show-all').onclick = showAll;
byId('show-failure').onclick = showFailure;
byId('skip').onclick = () => byId('events').focus();
byId('find-run').oninput = ({target}) => {
  for (const item of byId('runs').children) item.hidden = !item.textContent.toLowerCase().includes(target.value.toLowerCase());
};
addEventListener('keydown', (key) => {
  if (key.key !== '/' || key.target.type === 'search') return;
  key.preventDefault();
  fields.text.focus();
});
addEventListener('resize', () => run && showEvents());
if (isLive) {
  poll();
} else {
  addEventListener('hashchange', openRunOfAddress);
  openRunOfAddress();
}
