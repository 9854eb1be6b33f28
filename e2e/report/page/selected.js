const DIFF_CLASSES = {'+': 'added', '-': 'removed', '~': 'changed'};

// showSelected fills the pane that has all that is known of one event.
function showSelected(run, event) {
  if (!event) {
    update(byId('selected'), [element('p', {className: 'faint'}, 'Select an event to see its body, or what it changed.')]);
    return;
  }
  const facts = [event.outcome, event.took && `took ${duration(event.took)}`];
  update(byId('selected'), [
    element('p', {}, element('b', {}, `${run.clock(event.time)} ${event.sender} ${event.op} ${event.target}`)),
    ...event.kind === 'log' || event.body.startsWith(event.detail.slice(0, 20)) && event.body ? [] : [element('p', {}, event.detail)],
    element('p', {className: event.breach || event.failed ? 'removed' : ''}, facts.filter(Boolean).join(' · ')),
    element('pre', {}, ...bodyOf(event)),
  ]);
}

function bodyOf(event) {
  if (event.kind === 'api') return event.body.split('\n').map((line) => element('div', {className: DIFF_CLASSES[line[0]] ?? ''}, line));
  return [event.body];
}
