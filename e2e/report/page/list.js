// ROW_HEIGHT is --row in the style sheet.
const ROW_HEIGHT = 22;

// EventList is a list box that makes rows only for the events that are in view.
class EventList {
  constructor(viewport, cellsOf, onSelect) {
    Object.assign(this, {viewport, cellsOf, onSelect, events: [], index: -1});
    this.rows = element('div', {className: 'window'});
    this.extent = element('div', {className: 'extent'}, this.rows);
    viewport.append(this.extent);
    viewport.onscroll = () => this.showRows();
    viewport.onkeydown = (key) => this.onKey(key);
    this.rows.onpointerdown = ({target}) => this.choose(Number(target.closest('.event')?.ariaPosInSet) - 1);
  }

  get pageSize() { return Math.floor(this.viewport.clientHeight / ROW_HEIGHT); }
  get isAtEnd() { return this.viewport.scrollTop + this.viewport.clientHeight >= this.events.length * ROW_HEIGHT - 2; }

  // show keeps the same events in view, or the newest if the list was at its end.
  show(events, selected) {
    const follows = this.isAtEnd && !selected, top = this.events[Math.floor(this.viewport.scrollTop / ROW_HEIGHT)];
    this.events = events;
    this.index = selected ? events.indexOf(selected, firstFrom(events, selected.time)) : -1;
    this.extent.style.height = `${events.length * ROW_HEIGHT}px`;
    this.scrollToRow(follows && isLive ? events.length : top ? firstFrom(events, top.time) : 0);
  }

  scrollToRow(row) {
    this.viewport.scrollTop = row * ROW_HEIGHT;
    this.showRows();
  }

  // scrollToTime shows more of what came before a time than of what followed.
  scrollToTime(time) { this.scrollToRow(firstFrom(this.events, time) - Math.floor(this.pageSize * 0.6)); }

  // mark selects an event, or none, and tells nobody.
  mark(event) {
    this.index = this.events.indexOf(event);
    this.showRows();
  }

  choose(index) {
    if (!this.events[index]) return;
    this.index = index;
    const top = this.viewport.scrollTop / ROW_HEIGHT;
    this.scrollToRow(Math.min(index, Math.max(top, index - this.pageSize + 1)));
    this.onSelect(this.events[index]);
  }

  onKey(key) {
    if (key.ctrlKey || key.metaKey || key.altKey) return;
    const {events, pageSize} = this, from = this.index >= 0 ? this.index : Math.floor(this.viewport.scrollTop / ROW_HEIGHT) - 1;
    const isProblem = (event) => event.breach || event.failed;
    const within = (index) => Math.max(0, Math.min(events.length - 1, index));
    const target = {
      ArrowDown: () => within(from + 1), ArrowUp: () => within(from - 1),
      PageDown: () => within(from + pageSize), PageUp: () => within(from - pageSize),
      Home: () => 0, End: () => events.length - 1,
      n: () => events.findIndex((event, i) => i > from && isProblem(event)),
      p: () => events.findLastIndex((event, i) => i < from && isProblem(event)),
    }[key.key];
    if (!target) return;
    key.preventDefault();
    this.choose(target());
  }

  showRows() {
    const first = Math.floor(this.viewport.scrollTop / ROW_HEIGHT), id = `${this.viewport.id}-selected`;
    this.rows.style.transform = `translateY(${first * ROW_HEIGHT}px)`;
    update(this.rows, this.events.slice(first, first + this.pageSize + 2).map((event, i) => {
      const isSelected = first + i === this.index;
      const row = element('div', {
        className: `event ${event.breach ? 'breached' : event.failed ? 'failing' : ''}`, role: 'option', id: isSelected ? id : '',
        ariaSelected: isSelected, ariaPosInSet: first + i + 1, ariaSetSize: this.events.length,
      }, ...this.cellsOf(event).map((text) => element('span', {title: text}, text)));
      row.style.setProperty('--colour', `var(--${appearance(event)})`);
      return row;
    }));
    this.viewport.setAttribute('aria-activedescendant', byId(id) ? id : '');
  }
}
