const LANE_HEIGHT = 18, LABEL_WIDTH = 150, AXIS_HEIGHT = 18;
// Further faults share the last of their lanes.
const MOST_FAULT_LANES = 6;
// Where events share a pixel, the later of these shows.
const PROMINENCE = ['read', 'api', 'hardware', 'fault', 'write', 'process', 'failed', 'breach'];
// The gaps between the ticks of the axis, in seconds.
const TICKS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 6 * 3600];

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const spanLabel = (span) => `${span.op} ${span.target}`;

// Lanes draws the steps, the faults, and the events by sender and by BMC.
class Lanes {
  constructor(canvas, zoom) {
    this.canvas = canvas;
    this.pen = canvas.getContext('2d', {willReadFrequently: true});
    canvas.onpointerdown = (down) => {
      canvas.setPointerCapture(down.pointerId);
      canvas.onpointermove = (move) => this.highlight(down.offsetX, move.offsetX, '#0969da33');
      canvas.onpointerup = canvas.onpointercancel = (up) => {
        canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
        const [from, until] = [down.offsetX, up.offsetX].map((x) => this.timeAt(x)).sort((a, b) => a - b);
        const dragged = up.type === 'pointerup' && Math.abs(up.offsetX - down.offsetX) > 3 && until - from > 1e-4;
        if (dragged) zoom({from, until}); else this.highlight(0, 0, 'transparent');
      };
    };
    canvas.onkeydown = (key) => {
      // Each key moves the start and the end by a share of what is in view.
      const shares = {'+': [0.25, -0.25], '=': [0.25, -0.25], '-': [-0.5, 0.5], 'ArrowLeft': [-0.25, -0.25], 'ArrowRight': [0.25, 0.25]}[key.key];
      if (!shares || key.ctrlKey || key.metaKey || key.altKey) return;
      key.preventDefault();
      const {from, until} = this.span, length = Math.max(0.001, until - from);
      zoom({from: from + shares[0] * length, until: from + length + shares[1] * length});
    };
  }

  get plotWidth() { return Math.max(1, this.canvas.clientWidth - LABEL_WIDTH - 3); }
  xOf(time) { return LABEL_WIDTH + (time - this.span.from) / (this.span.until - this.span.from) * this.plotWidth; }
  timeAt(x) { return this.span.from + Math.min(1, Math.max(0, (x - LABEL_WIDTH) / this.plotWidth)) * (this.span.until - this.span.from); }

  draw(run, groups, events, span) {
    Object.assign(this, {span, groups});
    const spans = events.filter((event) => event.kind === 'span'), faults = [...new Set(spans.map(spanLabel))];
    if (faults.length > MOST_FAULT_LANES) faults.splice(MOST_FAULT_LANES - 1, Infinity, 'other faults');
    const top = [...run.steps.length ? ['steps'] : [], ...faults];
    const labels = [...top, ...run.senders, ...groups.map((group) => `BMC ${groupLabel(group)}`)];
    this.drawLanes(labels);
    this.drawAxis(run, labels.length * LANE_HEIGHT);
    run.steps.forEach((step, index) => this.drawBar(0, step.start, step.seconds, step.verdict, index + 1));
    for (const fault of spans) {
      this.drawBar(top.includes(spanLabel(fault)) ? top.indexOf(spanLabel(fault)) : top.length - 1, fault.time, fault.took, 'fault', fault.detail);
    }
    this.drawEvents(run, events, top.length, labels.length);
    this.picture = this.pen.getImageData(0, 0, this.canvas.width || 1, this.canvas.height);
  }

  drawLanes(labels) {
    const {canvas, pen} = this, height = labels.length * LANE_HEIGHT + AXIS_HEIGHT;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '12px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    labels.forEach((label, lane) => {
      pen.fillStyle = colour(lane % 2 ? 'page' : 'panel');
      pen.fillRect(0, lane * LANE_HEIGHT, canvas.clientWidth, LANE_HEIGHT);
      pen.fillStyle = colour('text');
      pen.fillText(label.length > 22 ? `${label.slice(0, 10)}…${label.slice(-11)}` : label, 4, (lane + 0.5) * LANE_HEIGHT, LABEL_WIDTH - 8);
    });
  }

  drawAxis(run, top) {
    const {pen, span} = this, gap = TICKS.find((gap) => gap >= (span.until - span.from) / (this.plotWidth / 110)) ?? TICKS.at(-1);
    for (let tick = Math.ceil((run.secondOfDay + span.from) / gap); tick * gap - run.secondOfDay <= span.until; tick++) {
      const time = tick * gap - run.secondOfDay;
      pen.fillStyle = colour('line');
      pen.fillRect(Math.round(this.xOf(time)), 0, 1, top + 4);
      pen.fillStyle = colour('faint');
      pen.fillText(run.clock(time + 0.0005).slice(0, gap < 1 ? 12 : 8), this.xOf(time) + 3, top + 10);
    }
  }

  drawBar(lane, start, length, name, text) {
    const {pen, span} = this;
    if (start > span.until || start + length < span.from) return;
    const left = this.xOf(Math.max(start, span.from)), width = this.xOf(Math.min(start + length, span.until)) - left;
    pen.fillStyle = colour(name);
    pen.fillRect(left, lane * LANE_HEIGHT + 2, Math.max(2, width - 1), LANE_HEIGHT - 4);
    pen.fillStyle = '#fff';
    if (width > pen.measureText(text).width + 8) pen.fillText(text, left + 4, (lane + 0.5) * LANE_HEIGHT + 1);
  }

  // drawEvents paints each pixel once, so that the work hardly grows with the number of events.
  drawEvents(run, events, firstLane, laneCount) {
    const senderLanes = new Map(run.senders.map((sender, index) => [sender, firstLane + index]));
    const groupLanes = new Map(this.groups.map((group, index) => [group.name, firstLane + run.senders.length + index]));
    const width = Math.ceil(this.plotWidth) + 1, scale = this.plotWidth / (this.span.until - this.span.from);
    const pixels = new Uint8Array(laneCount * width), xOf = (time) => Math.min(width - 1, Math.max(0, Math.floor((time - this.span.from) * scale)));
    const paint = (lane, x, rank) => { pixels[lane * width + x] = Math.max(pixels[lane * width + x], rank); };
    const colours = PROMINENCE.map(colour);
    for (const event of events) {
      if (event.kind === 'span') continue;
      const x = xOf(event.time), rank = PROMINENCE.indexOf(appearance(event)) + 1;
      if (event.kind !== 'hardware') paint(senderLanes.get(event.sender), x, rank);
      if (!groupLanes.has(event.group) || event.kind === 'api') continue;
      const lane = groupLanes.get(event.group), length = xOf(event.time + event.took) - x;
      paint(lane, x, rank);
      // A thin line shows how long a request took, and leaves the later ones in view.
      if (length > 2) {
        this.pen.fillStyle = colours[rank - 1];
        this.pen.fillRect(LABEL_WIDTH + x, (lane + 0.5) * LANE_HEIGHT - 1, length, 2);
      }
    }
    PROMINENCE.forEach((name, index) => {
      const inset = index < PROMINENCE.indexOf('fault') ? 5 : 2;
      this.pen.fillStyle = colours[index];
      pixels.forEach((rank, at) => {
        if (rank === index + 1) this.pen.fillRect(LABEL_WIDTH + at % width, Math.floor(at / width) * LANE_HEIGHT + inset, 2, LANE_HEIGHT - 2 * inset);
      });
    });
  }

  // mark draws a line on each side of the selected event's time, if that is in view.
  mark(time) {
    const x = time >= this.span.from && time <= this.span.until ? Math.floor(this.xOf(time)) : -9;
    this.highlight(x - 2, x - 1, colour('write'));
    this.pen.fillRect(x + 3, 0, 1, this.canvas.clientHeight);
  }

  highlight(from, until, style) {
    this.pen.putImageData(this.picture, 0, 0);
    this.pen.fillStyle = style;
    this.pen.fillRect(from, 0, until - from, this.canvas.clientHeight);
  }
}
