// showTrouble fills the box that says why a run did not pass, and the lists of steps and faults.
function showTrouble(run, {chooseStraggler, zoomTo}) {
  // A line of a JSON log is cut to the width, so that the last words of a process stay in view.
  update(byId('explanation'), run.explanation.trimEnd().split('\n').map((line) =>
    element('div', {className: /^\s+\{/.test(line) ? 'clipped' : ''}, line)));
  setText('rerun', run.rerun);
  byId('rerun-line').hidden = !run.rerun;
  byId('trouble').hidden = run.verdict === 'pass' && !run.explanation;
  update(byId('stragglers'), (run.focus?.stragglers ?? []).map((straggler) => {
    const onclick = () => chooseStraggler(straggler);
    return element('li', {}, element('button', {onclick, value: straggler.name, title: 'Show only its events'}, straggler.name),
      ` ${[straggler.state, describeBMC(run, straggler.bmc)].filter(Boolean).join(' · ')}`);
  }));
  update(byId('steps'), run.steps.map((step, index) => stepItem(step, index, zoomTo)));

  const spans = run.spans.filter((span) => !isLive || span.outcome.endsWith('still in place'));
  byId('faults-section').hidden = !isLive && spans.length === 0;
  update(byId('faults'), spans.length ? spans.map((span) => faultItem(run, span, zoomTo)) : [element('li', {className: 'faint'}, 'None')]);
}

// describeBMC tells of the breaches or the errors of a straggler's BMC, which are the usual cause.
function describeBMC(run, bmc) {
  const requests = run.events.filter((event) => event.isRequest && event.bmc === bmc);
  const errors = requests.filter((event) => event.failed), breaches = requests.filter((event) => event.breach);
  if (breaches.length) return `${plural(breaches.length, 'attempt')} on BMC ${bmc} broke an invariant, from ${run.clock(breaches[0].time)} on`;
  if (errors.length === 0) return bmc ? `BMC ${bmc} had ${plural(requests.filter(({op}) => op !== 'Connect').length, 'request')} and no error` : '';
  const last = errors.findLast((event) => event.op !== 'Logout') ?? errors.at(-1);
  return `BMC ${bmc} had ${plural(errors.length, 'error')} from ${run.clock(errors[0].time)} on; the last: ${last.detail || last.op} → ${last.outcome}`;
}

function stepItem(step, index, zoomTo) {
  const onclick = () => zoomTo(step.start, step.seconds), place = `${step.file}:${step.line}${step.origin ? ` (${step.origin})` : ''}`;
  return element('li', {className: step.verdict === 'pass' ? '' : 'breached'}, element('button', {onclick, title: place},
    element('span', {className: `mark ${step.verdict}`, role: 'img', ariaLabel: step.verdict}),
    `${index + 1}. ${step.title}${step.verdict === 'pass' && step.message ? ` (${step.message})` : ''}`,
    element('span', {className: 'faint'}, `${step.seconds.toFixed(1)} s`)));
}

function faultItem(run, span, zoomTo) {
  const name = span.op === 'fault' ? span.target : `${span.target} ${span.op}`;
  const when = isLive ? `since ${run.clock(span.time).slice(0, 8)}` : `${run.clock(span.time)}, for ${duration(span.took) || '0 ms'}`;
  return element('li', {}, element('button', {onclick: () => zoomTo(span.time, isLive ? Infinity : span.took), value: `${name} ${span.time}`},
    element('span', {}, element('b', {}, name), ` ${span.detail}`,
      element('span', {className: 'faint'}, ` ${[when, span.outcome].filter(Boolean).join(', ')}`))));
}
