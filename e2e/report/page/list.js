// ROW_HEIGHT is --row in the style sheet.
const ROW_HEIGHT = 22;

// EventList makes rows only for the events that are in view.
class EventList {
  constructor(viewport) {
    this.viewport = viewport;
    viewport.onscroll = () => this.showRows();
  }

  show(events, origin) {
    this.events = events;
    this.origin = Date.parse(`1970-01-01T${origin}Z`);
    byId('extent').style.height = `${events.length * ROW_HEIGHT}px`;
    const firstBreach = events.findIndex((event) => event.breach);
    this.viewport.scrollTop = Math.max(0, firstBreach - 3) * ROW_HEIGHT;
    this.showRows();
  }

  showRows() {
    const first = Math.floor(this.viewport.scrollTop / ROW_HEIGHT), count = Math.ceil(this.viewport.clientHeight / ROW_HEIGHT) + 1;
    byId('window').style.transform = `translateY(${first * ROW_HEIGHT}px)`;
    byId('window').replaceChildren(...this.events.slice(first, first + count).map((event) => eventRow(event, this.origin)));
  }
}

function eventRow(event, origin) {
  const clock = new Date(origin + event.time * 1000).toISOString().slice(11, 23);
  const cells = [clock, `${event.time.toFixed(3)} s`, event.sender, event.op, event.target, event.detail, event.outcome];
  const row = element('div', {className: event.breach ? 'event breached' : 'event'}, ...cells.map((text) => element('span', {title: text}, text)));
  row.style.setProperty('--colour', `var(--${appearance(event)})`);
  return row;
}
