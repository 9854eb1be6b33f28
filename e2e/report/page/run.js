// With more BMCs than this, they are grouped by fleet entry, and then by network.
const MOST_GROUPS = 32;
// So many BMCs with trouble are taken out of their groups.
const MOST_SINGLED_OUT = 8;
const UNKNOWN = '(unknown)';
const LAB = '(lab)';
const BLOCKED = 1, BREACH = 2, FAILED = 4, FAULTED = 8;

// readRun unpacks what page_run.go wrote.
function readRun(run) {
  for (const list of ['steps', 'instances', 'bmcs', 'hosts', 'tallies', 'events']) run[list] ??= [];
  if (run.focus) run.focus.stragglers ??= [];
  run.groupOf = groupBMCs(run);
  const all = run.events.map(([start, length, flags, ...indexes]) => {
    const [kind, named, target, bmc, op, detail, outcome, body] = indexes.map((index) => run.texts[index]);
    const isRequest = kind === 'read' || kind === 'write';
    const sender = named || (isRequest ? UNKNOWN : LAB);
    return {
      time: start / 1e6, took: length / 1e6, kind, sender, target, bmc, op, detail, outcome, body, isRequest,
      instance: sender.split('/')[0], group: run.groupOf.get(bmc),
      blocked: (flags & BLOCKED) > 0, breach: (flags & BREACH) > 0, failed: (flags & FAILED) > 0, faulted: (flags & FAULTED) > 0,
    };
  });
  if (run.focus) run.focus.event = all[run.focus.event];
  run.lines = all.filter((event) => event.kind === 'log');
  run.printers = new Set(run.lines.map((line) => line.sender)).size;
  run.events = all.filter((event) => event.kind !== 'log');
  run.spans = run.events.filter((event) => event.kind === 'span');
  run.senders = [...new Set(run.events.map((event) => event.sender))].sort();
  const ends = [...run.steps.map((step) => step.start + step.seconds), ...run.spans.map((span) => span.time + span.took)];
  run.end = ends.reduce((a, b) => Math.max(a, b), Math.max(0.001, all.at(-1)?.time ?? 0));
  const midnight = Date.parse(`1970-01-01T${run.origin}Z`);
  run.clock = (time) => new Date(midnight + time * 1000).toISOString().slice(11, 23);
  run.secondOfDay = midnight / 1000;
  return run;
}

// groupBMCs sets run.groups, ordered by network, and returns the name of each BMC's group.
function groupBMCs(run) {
  const key = ['name', 'entry'].find((key) => new Set(run.bmcs.map((bmc) => bmc[key])).size <= MOST_GROUPS) ?? 'network';
  const troubled = [...run.focus?.stragglers ?? [], ...run.tallies.filter((tally) => tally.breached || tally.failing)].map(({bmc}) => bmc);
  const singledOut = new Set([...new Set(troubled)].slice(0, MOST_SINGLED_OUT));
  const groups = new Map(), groupOf = new Map();
  for (const bmc of run.bmcs) {
    const name = singledOut.has(bmc.name) ? bmc.name : bmc[key];
    if (!groups.has(name)) groups.set(name, {name, network: bmc.network, size: 0});
    groups.get(name).size++;
    groupOf.set(bmc.name, name);
  }
  run.groups = [...groups.values()].sort((a, b) => a.network.localeCompare(b.network));
  return groupOf;
}

const groupLabel = (group) => (group.size > 1 ? `${group.name} ×${group.size}` : group.name);

// appearance is the name of an event's colour.
function appearance(event) {
  if (event.breach) return 'breach';
  if (event.failed) return 'failed';
  return event.kind === 'span' ? 'fault' : event.kind;
}

// firstFrom returns the index of the first event that is not before a time.
function firstFrom(events, time) {
  let low = 0, high = events.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (events[middle].time < time) low = middle + 1; else high = middle;
  }
  return low;
}
