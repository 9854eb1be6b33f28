// showIsolation fills the table of instances against networks and BMCs.
function showIsolation(run, choose) {
  const tallies = new Map();
  for (const event of run.events) {
    if (event.group === undefined) continue;
    const key = `${event.instance}/${event.group}`;
    if (!tallies.has(key)) tallies.set(key, {requests: 0, writes: 0, blocked: false, breached: false});
    const tally = tallies.get(key);
    tally.requests += event.op !== 'Connect';
    tally.writes += event.kind === 'write';
    tally.blocked ||= event.blocked;
    tally.breached ||= event.breach;
  }

  const instances = [...run.instances];
  if (run.senders.includes(UNKNOWN)) instances.push({name: UNKNOWN, networks: run.groups.map((group) => group.network)});
  const networks = [...new Set(run.groups.map((group) => group.network))];
  byId('isolation').replaceChildren(
    element('tr', {}, element('th', {}, 'network'), ...networks.map((network) =>
      element('th', {scope: 'colgroup', colSpan: run.groups.filter((group) => group.network === network).length}, network))),
    element('tr', {}, element('th', {}, 'BMC'), ...run.groups.map((group) => element('th', {scope: 'col'}, groupLabel(group)))),
    ...instances.map((instance) => element('tr', {}, element('th', {scope: 'row'}, instance.name), ...run.groups.map((group) =>
      isolationCell(tallies.get(`${instance.name}/${group.name}`), instance.networks?.includes(group.network), () => choose(instance.name, group.name))))),
  );
}

function isolationCell(tally, attached, onclick) {
  if (!tally) return element('td', {className: attached ? '' : 'detached'}, '0');
  const note = tally.blocked ? 'blocked' : tally.requests ? plural(tally.writes, 'write') : 'only connected';
  const count = (tally.breached ? '✗ ' : '') + tally.requests.toLocaleString('en');
  return element('td', {className: tally.breached ? 'breached' : tally.blocked ? 'detached' : 'reached'},
    element('button', {onclick, title: 'Show these requests'}, count, element('small', {}, note)));
}
