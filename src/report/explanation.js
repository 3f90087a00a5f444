// Draws an explanation: one side, or two that are compared.
const WIDTH = 640;
const AGREEMENTS = { equal: "equal", close: "are within rounding of", differ: "differ from" };
const TERMS = { global: "global memory", local: "local memory" };

const say = (side, words) => side.words[words] ?? words;
const term = (side, name) => say(side, TERMS[name] ?? name);
const picture = (height, label, ...parts) =>
  el("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label }, parts);
const text = (x, y, anchor, content, kind = "") =>
  el("text", { x, y, "text-anchor": anchor, class: kind }, content);
const box = (kind, x, y, width, height) => el("rect", { class: kind, x, y, width, height, rx: 1.5 });
const isOnModel = (side) => side.time_ms && side.device.name === side.warp.model;

function summary(side, isSingle) {
  const tile = (value, label, word) =>
    el("div", {}, el("b", {}, value), el("span", { class: "note" }, label), origin(word));
  const { launch, estimate, warp } = side;
  const offset = launch.offset ? `, from the global offset ${launch.offset.join(",")}` : "";
  const pointers = side.args.filter((arg) => arg.alias || arg.contents === "NULL").map((arg) => `; ${arg.name} = ${arg.contents}`);
  return el("section", {},
    isSingle ? null : el("h2", {}, side.title),
    note(`${side.file} with ${side.options.join(" ")}; ${side.shape.replaceAll("x", "\u00d7")}` +
      `${offset}${pointers.join("")}. Model: ${warp.model}; ${side.sampling}.`),
    side.replay?.outputs ? note(`This replays launch ${side.replay.launch}, and its outputs ${AGREEMENTS[side.replay.outputs]} the program's.`) : null,
    side.races ? note(`The checks found ${side.races}.`) : null,
    (launch.doubts ?? []).map((doubt) => note(`Doubt: ${doubt}`)),
    el("div", { class: "tiles" },
      tile(time(estimate.device_ms), `bound by ${term(side, estimate.bound)}`, "modelled"),
      side.time_ms && tile(time(side.time_ms.device.median),
        (isOnModel(side) ? "on that GPU" : `on another device (${side.device.type})`) + (side.timed ? `, as ${side.timed}` : ""), "measured"),
      tile(percent(warp.efficiency), "of the lanes active", "modelled"),
      tile(whole(side.counts.total), "instructions", "counted")),
    (side.warnings ?? []).filter((warning) => !warning.startsWith("with --compare: "))
      .map((warning) => note(`Warning: ${warning}`)));
}

function findings(side, view) {
  const entries = side.findings.map((finding) => {
    const link = finding.file && el("button", {}, `line ${finding.line}`);
    if (link) link.onclick = () => view.choose(finding.file, finding.line, true);
    return el("div", { class: "finding" }, el("p", {}, link, finding.message), note(`${finding.remedy} ${finding.saving}`));
  });
  const none = el("p", { class: "clean" }, side.no_findings);
  return card("Findings", "modelled", entries.length ? entries : none);
}

function problems(side) {
  const entries = (side.problems ?? []).map((problem) =>
    el("div", { class: "finding" }, el("p", {}, problem.message),
      el("table", {}, problem.lines.map((line, i) => el("tr", {}, cell("number", `${line}`), cell("code", problem.source[i])))),
      problem.remedy ? note(problem.remedy) : null));
  return card("Problems", null, entries.length ? entries : note(side.checks ? "None was found." : "It was not checked."));
}

function laneRow(active) {
  const step = WIDTH / active.length;
  return active.map((isActive, lane) => box(isActive ? "active" : "idle", lane * step + 1, 0, step - 2, 18));
}

function link(lane, lanes, x) {
  return el("line", { class: "link", x1: ((lane + 0.5) * WIDTH) / lanes, y1: 18, x2: x, y2: 70 });
}

function activeLanes(example) {
  return example.offsets.flatMap((offset, lane) => (offset === null ? [] : [{ offset, lane }]));
}

function sectorPicture(example, side) {
  const { warp } = side;
  const bytes = warp.sector_bytes;
  const lanes = activeLanes(example);
  const sectors = [...new Set(lanes.map(({ offset }) => Math.floor(offset / bytes)))].sort((a, b) => a - b);
  const step = WIDTH / Math.max(sectors.length, 4);
  const left = (WIDTH - step * sectors.length) / 2;
  const scale = (step - 4) / bytes;
  const start = (offset) =>
    left + sectors.indexOf(Math.floor(offset / bytes)) * step + 2 + (offset % bytes) * scale;
  const every = Math.ceil(sectors.length / 4);
  return picture(122, `${say(side, "work-items")} and the sectors that they touch`,
    laneRow(example.offsets.map((offset) => offset !== null)),
    sectors.map((sector) => box("sector", start(sector * bytes), 70, step - 4, 28)),
    lanes.map(({ offset, lane }) => [
      box("used", start(offset), 70, Math.max(example.size * scale - 1, 1.5), 28),
      link(lane, warp.size, start(offset) + (example.size * scale) / 2),
    ]),
    sectors.map((sector, i) =>
      i % every ? null : text(start(sector * bytes), 116, "start", `byte ${whole(sector * bytes)}`)));
}

function bankPicture(example, side) {
  const { warp } = side;
  const step = WIDTH / warp.banks;
  const queues = Array.from({ length: warp.banks }, () => new Set());
  const links = activeLanes(example).map(({ offset, lane }) => {
    const first = Math.floor(offset / warp.bank_bytes);
    for (let word = first; word * warp.bank_bytes < offset + example.size; word++)
      queues[word % warp.banks].add(word);
    return link(lane, warp.size, ((first % warp.banks) + 0.5) * step);
  });
  const deepest = Math.max(...queues.map((queue) => queue.size));
  const height = Math.min(20, 110 / deepest);
  const floor = 72 + deepest * height;
  return picture(floor + 22, `${say(side, "work-items")} and the banks that they use`,
    laneRow(example.offsets.map((offset) => offset !== null)), links,
    queues.map((queue, bank) => [
      box("bank", bank * step + 1, 70, step - 2, floor - 70),
      [...queue].map((_, turn) =>
        box(turn && example.conflicts ? "clash" : "used", bank * step + 1, 71 + turn * height, step - 2, height - 1)),
      bank % 8 ? null : text(bank * step + 1, floor + 17, "start", `bank ${bank}`),
    ]));
}

function examplePart(example, side) {
  const { warp } = side;
  const isLocal = example.access.startsWith("local");
  let verdict = "";
  if (isLocal) verdict = `: ${plural(example.conflicts, "bank conflict")}`;
  else if (example.sectors) verdict = `: ${plural(example.sectors, "sector")}, ideally ${example.ideal_sectors}`;
  return [
    el("h3", {}, `${say(side, example.access.replace("_", " "))} of ${example.name}${verdict}`),
    note(isLocal
      ? "Lanes above, banks below. Different words in one bank queue up, and each costs a pass."
      : `Lanes above, sectors of ${warp.sector_bytes} bytes below. A sector moves whole; blue is what the lanes use.`),
    (isLocal ? bankPicture : sectorPicture)(example, side),
  ];
}

function warpParts(line, side) {
  const { warp } = side;
  const title = el("h2", {}, `One warp at line ${line.line}`, origin("modelled"));
  if (!line.lanes) return [title, note(Number(line.runs) ? "No traced warp issues anything here." : "It never ran.")];
  const active = [...line.lanes].map((flag) => flag === "1");
  const facts = [];
  if (line.efficiency) facts.push(`On average ${percent(line.efficiency)} of the lanes are active.`);
  if (line.branches) facts.push(`${whole(line.divergent_branches)} of ${whole(line.branches)} branches diverge.`);
  if (line.barriers) facts.push(`Warps wait at a barrier ${whole(line.barriers)} times.`);
  const lanes = [
    el("h3", {}, `the emptiest warp: ${active.filter(Boolean).length} of ${warp.size} lanes`),
    picture(22, "the lanes that were active", laneRow(active)),
  ];
  const examples = (line.examples ?? []).map((example) => examplePart(example, side));
  return [title, el("p", {}, facts.join(" ")), examples.length && active.every(Boolean) ? [] : lanes, examples].flat(2);
}

function sourceRow(number, code, line, hottest) {
  const heat = cell("number heat", line?.share >= 0.005 ? percent(line.share) : "");
  if (line?.share >= 0.005) heat.style.background = `rgb(240 90 30 / ${0.08 + (0.62 * line.share) / hottest})`;
  return el("tr", line ? { tabindex: 0, class: line.runs === 0 ? "never" : "" } : {},
    heat, cell("number", line?.runs === undefined ? "" : whole(line.runs)),
    cell("number", line?.efficiency ? percent(line.efficiency) : ""),
    cell("number", `${number}`), cell("code", code));
}

// The source, and the picture of the line that is chosen in it.
function sourceView(side) {
  const warp = el("section", { class: "warp" });
  const rows = new Map();
  const hottest = side.lines.reduce((a, b) => (b.share > a.share ? b : a), { share: 0 });
  const lines = new Map(side.lines.map((line) => [`${line.line} ${line.file}`, line]));
  const listing = el("div", { class: "listing" });
  const choose = (file, number, reveals) => {
    const key = `${number} ${file}`;
    if (!rows.has(key)) return;
    rows.forEach((row, other) => row.setAttribute("aria-selected", other === key));
    warp.replaceChildren(...warpParts(lines.get(key), side));
    if (reveals) listing.scrollTop += rows.get(key).getBoundingClientRect().top - listing.getBoundingClientRect().top - 300;
  };
  const runs = side.runs_of === "optimised" ? "runs, optimised" : "runs";
  for (const [file, codes] of Object.entries(side.source)) {
    const table = el("table", {}, el("tr", {}, ["share", runs, "lanes", "", file].map((title) => el("th", {}, title))));
    codes.forEach((code, i) => {
      const key = `${i + 1} ${file}`;
      const row = table.appendChild(sourceRow(i + 1, code, lines.get(key), hottest.share));
      if (!lines.has(key)) return;
      rows.set(key, row);
      row.onclick = row.onfocus = () => choose(file, i + 1, false);
    });
    listing.append(table);
  }
  const first = side.findings.find((finding) => finding.file) ?? hottest;
  const legend = note("Choose a line. Runs are counted; its share of the GPU's work and the active lanes are modelled.");
  return { source: card("Source", null, listing, legend), warp, choose, start: () => choose(first.file, first.line, true) };
}

function breakdown(side) {
  const { estimate } = side;
  const parts = Object.entries(estimate.terms).flatMap(([name, own]) =>
    (own.parts ?? [own]).filter((part) => part.arithmetic).map((part) => ({ ...part, term: name, longest: name === estimate.longest && part.ms === own.ms })));
  const most = Math.max(...parts.filter((part) => part.term !== "transfer").map((part) => part.ms));
  const rows = parts.map((part) =>
    el("tr", { class: part.longest ? "longest" : part.term === "transfer" ? `aside${part.ms > most ? " beyond" : ""}` : "" },
      cell("", term(side, part.term), part.name ? `: ${say(side, part.name)}` : "", el("div", { class: "note" }, say(side, part.arithmetic))),
      cell("number", time(part.ms)), bar(Math.min(part.ms / most, 1))));
  return card("Where the time goes", "modelled", el("table", { class: "ruled" }, rows),
    el("p", {}, `The resources work at once, so the kernel takes the launch, the longest and the overlap: ${time(estimate.device_ms)}. ` +
      `The true time should be between ${estimate.range_ms.map((ms) => time(ms)).join(" and ")}. ` +
      `The transfers take ${short(estimate.terms.transfer.ms / estimate.device_ms)} times the estimate, on top.`));
}

function roofline(side) {
  const roof = side.estimate.roofline;
  if (!roof) return card("Roofline", null, note("A point on the roofline takes flops and global memory traffic."));
  const points = [["modelled", roof.gflop_s]];
  if (isOnModel(side) && side.achieved) points.push(["measured", side.achieved.gflop_s]);
  const decades = (values) => [Math.floor(Math.log10(Math.min(...values))), Math.ceil(Math.log10(Math.max(...values)))];
  const [x0, x1] = decades([roof.intensity / 2, roof.intensity * 2, roof.ridge / 30, roof.ridge * 4]);
  const [y0, y1] = decades([...points.map(([, rate]) => rate), 10 ** x0 * roof.peak_gb_s, roof.peak_gflop_s * 1.3]);
  const x = (value) => 78 + (540 * (Math.log10(value) - x0)) / (x1 - x0);
  const y = (value) => 370 - (335 * (Math.log10(value) - y0)) / (y1 - y0);
  const ticks = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => 10 ** (from + i));
  const corners = [[10 ** x0, 10 ** x0 * roof.peak_gb_s], [roof.ridge, roof.peak_gflop_s], [10 ** x1, roof.peak_gflop_s]];
  const leans = x(roof.intensity) > 400 ? -1 : 1;
  return card("Roofline", "modelled",
    picture(420, "the kernel on the roofline",
      ticks(x0, x1).map((v) => [el("line", { class: "grid", x1: x(v), x2: x(v), y1: 35, y2: 370 }), text(x(v), 390, "middle", short(v))]),
      ticks(y0, y1).map((v) => [el("line", { class: "grid", x1: 78, x2: 618, y1: y(v), y2: y(v) }), text(70, y(v) + 5, "end", short(v))]),
      text(348, 414, "middle", "flops per byte of footprint"), text(70, 16, "end", "GFLOP/s"),
      el("polyline", { class: "roof", points: corners.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
      points.map(([word, rate], i) => [
        el("circle", { class: word, cx: x(roof.intensity), cy: y(rate), r: 8 - 3 * i }),
        text(x(roof.intensity) + 14 * leans, y(points[0][1]) + 20 + 20 * i, leans > 0 ? "start" : "end", `${short(rate)} GFLOP/s ${word}`, "strong"),
      ])),
    note(`The roof is ${short(roof.peak_gb_s)} GB/s up to ${short(roof.ridge)} flops per byte, and then ` +
      `${short(roof.peak_gflop_s)} GFLOP/s. This kernel does ${short(roof.intensity)} per byte that it touches, and ` +
      `${short(roof.requested_intensity)} per byte that it asks for.`));
}

function histogram(side) {
  const entries = Object.entries(side.counts.instructions);
  const rows = entries.map(([name, count]) =>
    el("tr", {}, cell("label", name), cell("number", whole(count)),
      cell("number note", percent(count / side.counts.total)), bar(count / entries[0][1])));
  return card("Instructions", "counted", el("table", {}, rows));
}

function samples(side) {
  if (!side.time_ms) return card("Samples", null, note("No times were taken."));
  const { device, transfer, host } = side.time_ms;
  const top = device.max * 1.1 || 1;
  const y = (ms) => 250 - (235 * ms) / top;
  const step = 540 / device.samples.length;
  return card("Samples", "measured",
    picture(280, "the device time of each launch",
      [0, device.median].map((ms) => [el("line", { class: "grid", x1: 85, x2: 625, y1: y(ms), y2: y(ms) }), text(78, y(ms) + 5, "end", ms ? time(ms) : "0")]),
      device.samples.map((ms, i) => el("circle", { class: "measured", cx: 85 + (i + 0.5) * step, cy: y(ms), r: step > 8 ? 4 : 2 })),
      text(355, 274, "middle", plural(device.samples.length, "launch", "launches"))),
    note(`On ${side.device.name}${side.timed ? `, as ${side.timed}` : ""}. Medians: kernel ${time(device.median)}, transfers ${time(transfer.median)}, wall time of both ${time(host.median)}.`));
}

function figures({ sides, figures: labels }) {
  const rows = labels.map(({ label, origin: word }) =>
    el("tr", {}, cell("label", label), cell("", origin(word)),
      sides.map((side) => cell("", side.figures.find((row) => row.label === label)?.text ?? "\u2013"))));
  const names = el("tr", {}, ["", "", ...sides.map((side) => side.title)].map((name) => el("th", {}, name)));
  return card("Figures", null, el("table", { class: "ruled" }, sides.length > 1 ? names : null, rows));
}

// Appends it to `parent`, which must be in the document.
function drawExplanation(explanation, parent) {
  const { sides } = explanation;
  const isSingle = sides.length === 1;
  const views = sides.map(sourceView);
  const wide = (section, isWide = true) => (section.classList.toggle("wide", isWide), section);
  parent.append(
    el("main", { class: isSingle ? "single" : "" },
      sides.map((side) => wide(summary(side, isSingle), isSingle)),
      sides.some((side) => side.problems) ? sides.map((side) => wide(problems(side), isSingle)) : null,
      sides.map((side, i) => wide(findings(side, views[i]), isSingle)),
      views.map((view) => view.source), views.map((view) => view.warp),
      [breakdown, roofline, histogram, samples].map((part) => sides.map(part)), wide(figures(explanation))));
  views.forEach((view) => view.start());
}

function drawExplanationPage() {
  const title = data.sides.map((side) => side.title).join(" against ");
  document.title = `${title} \u2013 oclude explain`;
  document.body.append(el("header", {}, el("h1", {}, title), themeSwitch()));
  drawExplanation(data, document.body);
}
