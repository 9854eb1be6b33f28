// Beyond this many, BMCs share a column and a lane: by fleet entry, or failing that by network.
const MOST_GROUPS = 32;
const UNKNOWN = '(unknown)';
const LAB = '(lab)';
const BLOCKED = 1, BREACH = 2;

// readRun unpacks what html.go wrote.
function readRun(script) {
  const run = JSON.parse(script.textContent);
  for (const list of ['steps', 'instances', 'bmcs', 'events']) run[list] ??= [];
  const groupOf = groupBMCs(run);
  run.events = run.events.map(([microseconds, flags, ...indexes]) => {
    const [kind, named, target, op, detail, outcome] = indexes.map((index) => run.texts[index]);
    const sender = named || (kind === 'api' ? LAB : UNKNOWN);
    const isRequest = kind === 'read' || kind === 'write';
    return {
      time: microseconds / 1e6, kind, sender, target, op, detail, outcome,
      instance: sender.split('/')[0], group: isRequest ? groupOf.get(target) : undefined,
      blocked: (flags & BLOCKED) > 0, breach: (flags & BREACH) > 0,
    };
  });
  run.senders = [...new Set(run.events.map((event) => event.sender))].sort();
  run.end = Math.max(0.001, run.events.at(-1)?.time ?? 0, ...run.steps.map((step) => step.start + step.seconds));
  return run;
}

// groupBMCs sets run.groups, ordered by network, and returns the name of each BMC's group.
function groupBMCs(run) {
  const key = ['name', 'entry'].find((key) => new Set(run.bmcs.map((bmc) => bmc[key])).size <= MOST_GROUPS) ?? 'network';
  const groups = new Map();
  for (const bmc of run.bmcs) {
    if (!groups.has(bmc[key])) groups.set(bmc[key], {name: bmc[key], network: bmc.network, size: 0});
    groups.get(bmc[key]).size++;
  }
  run.groups = [...groups.values()].sort((a, b) => a.network.localeCompare(b.network));
  return new Map(run.bmcs.map((bmc) => [bmc.name, bmc[key]]));
}

const groupLabel = (group) => (group.size > 1 ? `${group.name} ×${group.size}` : group.name);
