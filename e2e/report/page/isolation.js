// showIsolation fills the table of instances against networks and BMCs.
function showIsolation(run, choose) {
  const sums = new Map();
  for (const tally of run.tallies) {
    const key = `${tally.instance || UNKNOWN}/${run.groupOf.get(tally.bmc)}`;
    if (!sums.has(key)) sums.set(key, {requests: 0, writes: 0, errors: 0, blocked: 0, breached: 0, failing: 0});
    for (const field of Object.keys(sums.get(key))) sums.get(key)[field] += tally[field];
  }

  // Actors and unknown senders are on every network.
  const networks = [...new Set(run.groups.map((group) => group.network))];
  const others = new Set(run.tallies.map((tally) => tally.instance || UNKNOWN));
  for (const instance of run.instances) others.delete(instance.name);
  const instances = [...run.instances, ...[...others].map((name) => ({name, networks}))];
  const cell = (instance, group) => {
    const key = `${instance.name}/${group.name}`;
    return isolationCell(key, sums.get(key), instance.networks?.includes(group.network), () => choose(instance.name, group.name));
  };
  update(byId('isolation'), [
    element('tr', {}, element('th', {}, 'network'), ...networks.map((network) =>
      element('th', {scope: 'colgroup', colSpan: run.groups.filter((group) => group.network === network).length}, network))),
    element('tr', {}, element('th', {}, 'BMC'), ...run.groups.map((group) => element('th', {scope: 'col'}, groupLabel(group)))),
    ...instances.map((instance) =>
      element('tr', {}, element('th', {scope: 'row'}, instance.name), ...run.groups.map((group) => cell(instance, group)))),
  ]);
}

function isolationCell(key, sum, attached, onclick) {
  if (!sum) return element('td', {className: attached ? '' : 'detached'}, '0');
  const notes = [sum.blocked ? 'blocked' : sum.requests ? plural(sum.writes, 'write') : 'only connected'];
  if (sum.errors) notes.push(plural(sum.errors, 'error'));
  const [className, sign] =
    sum.breached ? ['breached', '✗ '] : sum.failing ? ['failing', '! '] : sum.blocked ? ['detached', ''] : ['reached', ''];
  return element('td', {className}, element('button', {onclick, value: key, title: 'Show these requests'},
    sign + sum.requests.toLocaleString('en'), ...notes.map((note) => element('small', {}, note))));
}
