// A card lists so many hosts, those with trouble first.
const MOST_HOSTS = 25;

// showHosts makes a card for each network and owner.
function showHosts(run, choose) {
  const failing = new Set(run.tallies.filter((tally) => tally.failing).map((tally) => tally.bmc));
  const cards = Map.groupBy(run.hosts, (host) => `${host.Network} · ${host.Owners?.join(', ') ?? 'no owner'}`);
  const manyHosts = new Set(run.hosts.filter((host) => host.System > 0).map((host) => host.BMC));
  const isDown = (host) => host.Offline || failing.has(host.BMC);
  const row = (host) => {
    const name = manyHosts.has(host.BMC) ? `${host.BMC} #${host.System}` : host.BMC;
    const state = host.Ready || host.Reason === host.State ? host.State : [host.State, host.Reason].filter(Boolean).join(', ');
    return element('tr', {className: isDown(host) ? 'failing' : ''},
      element('th', {scope: 'row'}, element('button', {onclick: () => choose(host.BMC), value: name, title: host.Object}, name)),
      element('td', {className: `power ${host.Power === 'On' ? 'on' : ''}`}, host.Power),
      element('td', {}, (state || '–') + (host.Offline ? ' (BMC offline)' : isDown(host) ? ' (BMC fails)' : '')),
      element('td', {className: host.Gate === 'open' ? 'open' : ''}, host.Gate || '–'));
  };
  byId('fleet').hidden = run.hosts.length === 0;
  update(byId('hosts'), [...cards].sort(([a], [b]) => a.localeCompare(b)).map(([title, hosts]) => {
    const trouble = (host) => 4 * isDown(host) + 2 * (host.Gate === 'open') + !host.Ready;
    const listed = hosts.length > MOST_HOSTS ? hosts.toSorted((a, b) => trouble(b) - trouble(a)).slice(0, MOST_HOSTS) : hosts;
    const rest = Map.groupBy(hosts.filter((host) => !listed.includes(host)), (host) => host.State || 'with no object');
    const more = [...rest].map(([state, same]) => `${same.length} ${state}`).join(', ');
    return element('table', {}, element('caption', {}, title),
      element('tr', {}, ...['Host', 'Power', 'State', 'Gate'].map((head) => element('th', {scope: 'col'}, head))),
      ...listed.map(row), ...more ? [element('tr', {}, element('td', {colSpan: 4, className: 'faint'}, `and ${more}`))] : []);
  }));
}
