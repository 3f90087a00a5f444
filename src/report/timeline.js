// The timeline of a recording, on a canvas. A track's blocks do not overlap, and come in the order of
// time. Each is [begin, length, name, count, detail], in nanoseconds. A block of one slice has a
// launch's [number] or a transfer's bytes as its detail, and one of several the time that they cover.
const TRACK_HEIGHT = 26;
const AXIS_HEIGHT = 24;
const NARROWEST_VIEW_NS = 1000;
const TOPIC_COLOURS = { transfer: "--good", enqueue: "--ink", build: "--amber", wait: "--faint", recorder: "--hot" };
const KERNEL_COLOURS = 6;

const kernelColour = (row) => `--k${row % KERNEL_COLOURS}`;
const swatch = (colour) => el("span", { class: "swatch", style: `background:var(${colour})` });

function inBytes(bytes) {
  const unit = Math.floor(Math.log2(Math.max(Number(bytes), 1)) / 10);
  const amount = (Number(bytes) / 1024 ** unit).toLocaleString("en", { maximumFractionDigits: 1 });
  return `${amount} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][unit]}`;
}

// The index of the first block that ends at the moment or later.
function firstBlockFrom(blocks, ns) {
  let [low, high] = [0, blocks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (blocks[middle][0] + blocks[middle][1] < ns) low = middle + 1;
    else high = middle;
  }
  return low;
}

function axisTicks(from, to, room) {
  const least = (to - from) / Math.max(room / 120, 1);
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * [1, 2, 5, 10].find((factor) => decade * factor >= least);
  const [unit, name] = step >= 1e8 ? [1e9, "s"] : [1e6, "ms"];
  const digits = Math.max(0, Math.ceil(Math.log10(unit / step)));
  const ticks = [];
  for (let ns = Math.ceil(from / step) * step; ns <= to; ns += step)
    ticks.push([ns, `${Math.abs(ns / unit).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${name}`]);
  return ticks;
}

function fitText(pen, words, room) {
  let length = Math.min(words.length, Math.floor(room / 4));
  while (length > 0 && pen.measureText(words.slice(0, length)).width > room - (length < words.length ? 12 : 0)) length--;
  return length === words.length ? words : length > 2 ? `${words.slice(0, length)}\u2026` : "";
}

class Timeline {
  // `open` gets the row of a kernel that was clicked.
  constructor({ tracks, names }, kernels, open) {
    const rows = new Map(kernels.map((kernel, row) => [kernel.name, row]));
    this.tracks = tracks;
    this.names = names.map((name) => {
      const row = name.topic === "kernel" ? rows.get(name.text) : undefined;
      return { ...name, row, colour: TOPIC_COLOURS[name.topic] ?? kernelColour(row) };
    });
    this.whole = this.extent(tracks);
    this.canvas = el("canvas", { tabindex: 0, role: "img", "aria-label": "what each queue and each thread did over time" });
    this.tip = el("div", { class: "tip", hidden: "" });
    this.range = el("span", { class: "note range" });
    this.element = el("div", { class: "timeline" }, this.canvas, this.tip);
    [this.from, this.to] = this.whole;
    this.listen(open);
    new ResizeObserver(() => this.draw()).observe(this.element);
    new MutationObserver(() => this.draw()).observe(document.documentElement, { attributes: true });
  }

  extent(tracks) {
    const from = Math.min(...tracks.map(({ blocks }) => blocks[0][0]));
    const to = Math.max(...tracks.map(({ blocks }) => blocks.at(-1)[0] + blocks.at(-1)[1]));
    return [from, Math.max(to, from + NARROWEST_VIEW_NS)];
  }

  get left() { return Math.min(190, this.canvas.clientWidth / 4); }
  get scale() { return (this.canvas.clientWidth - this.left) / (this.to - this.from); }
  xOf(ns) { return this.left + (ns - this.from) * this.scale; }
  nsAt(x) { return this.from + (x - this.left) / this.scale; }

  show(from, to) {
    const length = Math.min(Math.max(to - from, NARROWEST_VIEW_NS), this.whole[1] - this.whole[0]);
    this.from = Math.min(Math.max(from, this.whole[0]), this.whole[1] - length);
    this.to = this.from + length;
    this.tip.hidden = true;
    this.draw();
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    const limited = Math.max(factor, NARROWEST_VIEW_NS / (this.to - this.from));
    this.show(around - (around - this.from) * limited, around + (this.to - around) * limited);
  }

  pan(ns) { this.show(this.from + ns, this.to + ns); }

  listen(open) {
    const { canvas } = this;
    let drag = null;
    canvas.addEventListener("wheel", (event) => {
      if (event.offsetX < this.left) return;
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX / this.scale);
      else this.zoom(1.003 ** (event.deltaY * (event.deltaMode ? 30 : 1)), this.nsAt(event.offsetX));
    }, { passive: false });
    canvas.onpointerdown = (event) => {
      drag = { start: event.clientX, x: event.clientX, hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!drag) return this.hover(event);
      drag.hasMoved ||= Math.abs(event.clientX - drag.start) > 3;
      this.pan((drag.x - event.clientX) / this.scale);
      drag.x = event.clientX;
    };
    canvas.onpointerup = (event) => {
      const row = drag && !drag.hasMoved ? this.names[this.blockAt(event)?.[2]]?.row : undefined;
      drag = null;
      if (row !== undefined) open(row);
    };
    canvas.onpointercancel = () => (drag = null);
    canvas.onpointerleave = () => (this.tip.hidden = true);
    canvas.onkeydown = (event) => {
      const step = (this.to - this.from) / 5;
      const zoomIn = () => this.zoom(0.5);
      const keys = { "+": zoomIn, "=": zoomIn, "-": () => this.zoom(2), ArrowLeft: () => this.pan(-step), ArrowRight: () => this.pan(step) };
      if (!event.ctrlKey && !event.altKey && !event.metaKey) keys[event.key]?.();
    };
  }

  trackAt(y) { return this.tracks[Math.floor((y - AXIS_HEIGHT) / TRACK_HEIGHT)]; }

  // The block under the pointer, or else one that is too thin to hit and lies next to it.
  blockAt({ offsetX, offsetY }) {
    const blocks = (offsetX >= this.left && this.trackAt(offsetY)?.blocks) || [];
    const ns = this.nsAt(offsetX);
    const next = firstBlockFrom(blocks, ns);
    return [blocks[next], blocks[next - 1]].find(
      (block) => block && Math.max(block[0] - ns, ns - block[0] - block[1]) * this.scale < 3);
  }

  describe([begin, length, index, count, detail]) {
    const name = this.names[index].text;
    const start = `from ${(begin / 1e6).toLocaleString("en", { maximumFractionDigits: 3 })} ms`;
    if (count > 1)
      return [el("b", {}, `${whole(count)} joined`), note(`They take ${time(detail / 1e6)} of ${time(length / 1e6)}, ${start}. ${name} has the largest part.`)];
    const what = Array.isArray(detail) ? `, launch ${detail[0]}` : detail === undefined ? "" : `, ${inBytes(detail)}`;
    return [el("b", {}, name), what, note(length ? `${time(length / 1e6)}, ${start}` : start)];
  }

  hover(event) {
    const block = this.blockAt(event);
    const track = event.offsetX < this.left && this.trackAt(event.offsetY);
    this.canvas.style.cursor = this.names[block?.[2]]?.row === undefined ? "" : "pointer";
    this.tip.hidden = !block && !track;
    if (this.tip.hidden) return;
    this.tip.replaceChildren(...(block ? this.describe(block) : [this.titleOf(track)]));
    this.tip.style.left = `${Math.max(0, Math.min(event.offsetX + 12, this.canvas.clientWidth - this.tip.offsetWidth))}px`;
    this.tip.style.top = `${event.offsetY + 16}px`;
  }

  titleOf(track) { return track.pid ? `${track.pid}: ${track.title}` : track.title; }

  // Blocks that are thinner than a pixel add up in it, so that its strength shows how busy it was.
  drawTrack(pen, { blocks }, y, colourOf) {
    const [left, right, scale] = [this.left, this.canvas.clientWidth, this.scale];
    const paint = (x, width, name, strength) => {
      pen.globalAlpha = (name.topic === "wait" ? 0.35 : 1) * (0.3 + 0.7 * Math.min(strength, 1));
      pen.fillStyle = colourOf(name.colour);
      pen.fillRect(x, y + 3, width, TRACK_HEIGHT - 6);
      pen.globalAlpha = 1;
    };
    let pixel = null;
    const flush = () => pixel && paint(pixel.x, 1, pixel.name, pixel.filled);
    for (let i = firstBlockFrom(blocks, this.from); i < blocks.length && blocks[i][0] <= this.to; i++) {
      const [begin, length, index, count, detail] = blocks[i];
      const name = this.names[index];
      const x = Math.max(left + (begin - this.from) * scale, left);
      const width = Math.min(left + (begin + length - this.from) * scale, right) - x;
      const filled = count > 1 && length ? detail / length : 1;
      if (width >= 1) {
        paint(x, width > 4 ? width - 1 : width, name, filled);
        pen.fillStyle = colourOf(name.topic === "wait" || filled < 0.7 ? "--ink" : "--card");
        if (width > (count > 1 ? 100 : 36)) pen.fillText(fitText(pen, count > 1 ? `${whole(count)} joined` : name.text, width - 8), x + 4, y + TRACK_HEIGHT / 2);
        continue;
      }
      if (pixel?.x !== Math.min(Math.floor(x), right - 1)) {
        flush();
        pixel = { x: Math.min(Math.floor(x), right - 1), filled: 0, widest: -1 };
      }
      pixel.filled += width * filled;
      if (width > pixel.widest) Object.assign(pixel, { name, widest: width });
    }
    flush();
  }

  draw() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, AXIS_HEIGHT + TRACK_HEIGHT * this.tracks.length];
    if (!width) return;
    canvas.style.height = `${height}px`;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const colours = {};
    const colourOf = (name) => (colours[name] ??= style.getPropertyValue(name));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "13px system-ui, sans-serif";
    pen.textBaseline = "middle";
    this.tracks.forEach((track, i) => {
      const y = AXIS_HEIGHT + i * TRACK_HEIGHT;
      pen.fillStyle = colourOf("--page");
      pen.fillRect(this.left, y + 1, width, TRACK_HEIGHT - 2);
      pen.fillStyle = colourOf(track.is_device ? "--ink" : "--faint");
      pen.fillText(fitText(pen, this.titleOf(track), this.left - 8), 0, y + TRACK_HEIGHT / 2);
    });
    for (const [ns, label] of axisTicks(this.from, this.to, width - this.left)) {
      const x = Math.round(this.xOf(ns));
      pen.fillStyle = colourOf("--rule");
      pen.fillRect(x, 4, 1, height);
      pen.fillStyle = colourOf("--faint");
      if (x + 4 + pen.measureText(label).width < width) pen.fillText(label, x + 4, AXIS_HEIGHT / 2);
    }
    this.tracks.forEach((track, i) => this.drawTrack(pen, track, AXIS_HEIGHT + i * TRACK_HEIGHT, colourOf));
    this.range.textContent = `${time((this.to - this.from) / 1e6)} in view`;
  }

  tools() {
    const button = (label, onclick) => Object.assign(el("button", {}, label), { onclick });
    const queues = this.tracks.filter((track) => track.is_device);
    const topics = new Set(this.names.map((name) => name.topic));
    return el("div", { class: "tools" },
      el("span", {}, button("Zoom in", () => this.zoom(0.5)), button("Zoom out", () => this.zoom(2)),
        queues.length ? button("Device's work", () => this.show(...this.extent(queues))) : null,
        button("All", () => this.show(...this.whole))),
      this.range,
      topics.has("kernel") ? el("span", { class: "note" }, swatch(kernelColour(0)), "kernels, as in the table") : null,
      Object.entries(TOPIC_COLOURS).filter(([topic]) => topics.has(topic))
        .map(([topic, colour]) => el("span", { class: `note ${topic}` }, swatch(colour), topic)));
  }
}
