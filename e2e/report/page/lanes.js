const LANE_HEIGHT = 20, LABEL_WIDTH = 130, AXIS_HEIGHT = 18;
// Where events share a pixel, the later of these shows.
const PROMINENCE = ['read', 'api', 'fault', 'write', 'process', 'breach'];

const appearance = (event) => (event.breach ? 'breach' : event.kind);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// Lanes draws the steps, and the events by sender and by BMC.
class Lanes {
  constructor(canvas, zoom) {
    this.canvas = canvas;
    this.pen = canvas.getContext('2d', {willReadFrequently: true});
    canvas.onpointerdown = (down) => {
      canvas.setPointerCapture(down.pointerId);
      canvas.onpointermove = (move) => this.drawSelection(down.offsetX, move.offsetX);
      canvas.onpointerup = canvas.onpointercancel = (up) => {
        canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
        const [from, until] = [down.offsetX, up.offsetX].map((x) => this.timeAt(x)).sort((a, b) => a - b);
        const dragged = up.type === 'pointerup' && Math.abs(up.offsetX - down.offsetX) > 3 && until - from > 1e-4;
        zoom(dragged ? {from, until} : this.span);
      };
    };
  }

  get plotWidth() { return Math.max(1, this.canvas.clientWidth - LABEL_WIDTH - 3); }
  xOf(time) { return LABEL_WIDTH + (time - this.span.from) / (this.span.until - this.span.from) * this.plotWidth; }
  timeAt(x) { return this.span.from + Math.min(1, Math.max(0, (x - LABEL_WIDTH) / this.plotWidth)) * (this.span.until - this.span.from); }

  draw(run, events, span) {
    this.span = span;
    const labels = ['steps', ...run.senders, ...run.groups.map((group) => `BMC ${groupLabel(group)}`)];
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
      pen.fillText(label.length > 20 ? `${label.slice(0, 9)}…${label.slice(-10)}` : label, 4, (lane + 0.5) * LANE_HEIGHT, LABEL_WIDTH - 8);
    });
    this.drawAxis(height - AXIS_HEIGHT);
    this.drawSteps(run.steps);
    this.drawEvents(run, events, labels.length);
    this.picture = pen.getImageData(0, 0, canvas.width || 1, canvas.height);
  }

  drawAxis(top) {
    const {pen, span} = this, rough = (span.until - span.from) / 10, power = 10 ** Math.floor(Math.log10(rough));
    const gap = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
    for (let tick = Math.ceil(span.from / gap); tick * gap <= span.until; tick++) {
      pen.fillStyle = colour('line');
      pen.fillRect(Math.round(this.xOf(tick * gap)), 0, 1, top + 4);
      pen.fillStyle = colour('faint');
      pen.fillText(`${Number((tick * gap).toFixed(6))} s`, this.xOf(tick * gap) + 3, top + 10);
    }
  }

  drawSteps(steps) {
    const {pen, span} = this;
    steps.forEach((step, index) => {
      if (step.start > span.until || step.start + step.seconds < span.from) return;
      const left = this.xOf(Math.max(step.start, span.from)), width = this.xOf(Math.min(step.start + step.seconds, span.until)) - left;
      pen.fillStyle = colour(step.verdict);
      pen.fillRect(left, 2, Math.max(2, width - 1), LANE_HEIGHT - 4);
      pen.fillStyle = '#fff';
      if (width > 20) pen.fillText(index + 1, left + 4, LANE_HEIGHT / 2 + 1);
    });
  }

  // drawEvents paints each pixel once, so that the work hardly grows with the number of events.
  drawEvents(run, events, laneCount) {
    const senderLanes = new Map(run.senders.map((sender, index) => [sender, 1 + index]));
    const groupLanes = new Map(run.groups.map((group, index) => [group.name, 1 + run.senders.length + index]));
    const width = Math.ceil(this.plotWidth) + 1, scale = this.plotWidth / (this.span.until - this.span.from);
    const pixels = new Uint8Array(laneCount * width);
    for (const event of events) {
      const x = Math.floor((event.time - this.span.from) * scale), rank = PROMINENCE.indexOf(appearance(event)) + 1;
      for (const lane of [senderLanes.get(event.sender), groupLanes.get(event.group)]) {
        if (lane !== undefined) pixels[lane * width + x] = Math.max(pixels[lane * width + x], rank);
      }
    }
    PROMINENCE.forEach((name, index) => {
      const inset = name === 'read' || name === 'api' ? 5 : 2;
      this.pen.fillStyle = colour(name);
      pixels.forEach((rank, at) => {
        if (rank === index + 1) this.pen.fillRect(LABEL_WIDTH + at % width, Math.floor(at / width) * LANE_HEIGHT + inset, 2, LANE_HEIGHT - 2 * inset);
      });
    });
  }

  drawSelection(from, until) {
    this.pen.putImageData(this.picture, 0, 0);
    this.pen.fillStyle = '#0969da33';
    this.pen.fillRect(from, 0, until - from, this.canvas.clientHeight);
  }
}
