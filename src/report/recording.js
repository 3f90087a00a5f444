// The page of a recording: an overview, and behind #kernel-N each kernel with its explanation.
const FIRST_ROWS = 15;
const ACTIVITY = [
  ["", "busy", "--blue", (device) => device.busy_ms],
  ["", "idle", "--hot", (device) => device.idle_ms],
  ["cause", "the host built programs", "--faint", (device) => device.idle.building_ms],
  ["cause", "the host created buffers", "--faint", (device) => device.idle.creating_ms],
  ["cause", "a command waited to start", "--faint", (device) => device.idle.queued_ms],
  ["cause", "the host did something else", "--faint", (device) => device.idle.other_ms],
  ["", "left out: recording disturbed it", "--faint", (device) => device.left_out_ms],
  ["", "unknown, for lack of times", "--faint", (device) => device.unknown_ms],
];

const total = (rows, key) => rows.reduce((sum, row) => sum + (row[key] ?? 0), 0);
const timeOrDash = (ms) => (ms === undefined ? "\u2013" : ms ? time(ms) : "0");
const tenths = (share) => (share === undefined ? "\u2013" : `${(100 * share).toFixed(1)}%`);
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;
const code = (words) => el("code", {}, words);
const number = (content) => cell("number", content);
const across = (section) => (section.classList.add("wide"), section);
const someOf = (items, count) => items.join(", ") + (count > items.length ? ` and ${whole(count - items.length)} more` : "");
const sizes = (shape) => shape.global.join("\u00d7") + (shape.local ? ` / ${shape.local.join("\u00d7")}` : "");

function colouredBar(share, colour) {
  const track = bar(share);
  track.firstChild.style.background = `var(${colour})`;
  return track;
}

// A heading that starts with a space stands over numbers. A long table starts with its first rows.
function table(kind, headings, items, rowOf) {
  const head = headings.map((heading) => el("th", heading.startsWith(" ") ? { class: "number" } : {}, heading.trim()));
  const body = el("table", { class: `ruled ${kind}` }, el("tr", {}, head), items.slice(0, FIRST_ROWS).map(rowOf));
  const more = items.length > FIRST_ROWS ? el("button", { class: "more" }, `Show all ${whole(items.length)}`) : null;
  more?.addEventListener("click", () => {
    items.forEach((item, i) => i < FIRST_ROWS || body.append(rowOf(item, i)));
    more.remove();
  });
  return [el("div", { class: "scrolls" }, body), more];
}

function lackingTimes(rows, noun, nouns) {
  return Object.entries({ failed: "that failed", unfinished: "whose end the recording lacks", untimed: "that the driver did not time" })
    .filter(([key]) => total(rows, key))
    .map(([key, words]) => note(`The times leave out ${plural(total(rows, key), noun, nouns)} ${words}.`));
}

function runCard() {
  const tile = (ms, label) => (ms ? el("div", {}, el("b", {}, time(ms)), el("span", { class: "note" }, label)) : null);
  const end = data.signal ? ` Signal ${data.signal} ended it.` : data.exit_status ? ` Its exit status was ${data.exit_status}.` : "";
  return el("section", { class: "wide" },
    note(`The recording ${data.file}, of ${plural(data.processes, "process", "processes")} that used OpenCL.${end}`),
    (data.warnings ?? []).map((warning) => el("p", { class: "warning" }, `Warning: ${warning}`)),
    el("div", { class: "tiles" },
      tile(data.duration_ms, "from the first OpenCL call"),
      tile(total(data.kernels, "device_ms"), `in ${plural(total(data.kernels, "launches"), "launch", "launches")}`),
      tile(total(data.transfers, "device_ms") + total(data.transfers, "host_ms"), `in ${plural(total(data.transfers, "count"), "transfer")}`),
      tile(total(data.builds, "host_ms"), `in ${plural(total(data.builds, "count"), "build")}`),
      total(data.devices, "left_out_ms") > total(data.devices, "idle_ms") / 10 ? null : tile(total(data.devices, "idle_ms"), "idle")));
}

function hostFindingsCard() {
  const entries = data.findings.map((finding) =>
    el("div", { class: "finding" }, el("p", {}, el("b", {}, finding.kind), sentence(finding.message)), note(finding.remedy)));
  return across(card("Findings about the host", null, entries.length ? entries : el("p", { class: "clean" }, "None.")));
}

function kernelRow(kernel, row) {
  const link = (words) => el("a", { href: `#kernel-${row}` }, words);
  const found = kernel.explanation?.sides[0].findings.length;
  const verdict = kernel.explanation ? (found ? plural(found, "finding") : "no finding") : kernel.no_replay ? "cannot be replayed" : "not on this page";
  return el("tr", {},
    cell("name", swatch(kernelColour(row)), link(kernel.name)), number(tenths(kernel.share)),
    kernel.share ? colouredBar(kernel.share, kernelColour(row)) : cell("track"),
    number(timeOrDash(kernel.device_ms)), number(whole(kernel.launches)),
    number(`${kernel.disturbed ? "*" : ""}${timeOrDash(kernel.median_ms)}`), number(timeOrDash(kernel.spread_ms)),
    cell("label", kernel.distinct_shapes > 1 ? plural(kernel.distinct_shapes, "shape") : sizes(kernel.shapes[0])),
    cell(kernel.explanation ? "label" : "label note", kernel.explanation ? link(verdict) : verdict));
}

function kernelsCard() {
  if (!data.kernels.length) return across(card("Kernels", null, note("None was launched.")));
  const headings = ["name", " share", "", " time", " launches", " median", " spread", "global / local", "explanation"];
  const missing = data.kernels.filter((kernel) => kernel.explain && !kernel.explanation);
  return across(card("Kernels", "measured", table("kernels", headings, data.kernels, kernelRow),
    data.kernels.some((kernel) => kernel.disturbed) ? note("* Only captured launches were timed, and capturing disturbs their caches.") : null,
    lackingTimes(data.kernels, "launch", "launches"),
    missing.length ? note(`Not explained here: ${someOf(missing.slice(0, 5).map((kernel) => kernel.name), missing.length)}. ` +
      "A kernel's name leads to the reason and to its command, such as ", code(missing[0].explain)) : null));
}

function timelineCard() {
  const { tracks, grain_ns: grain, hidden_tracks: hidden } = data.timeline;
  if (!tracks.length) return null;
  const timeline = new Timeline(data.timeline, data.kernels, (row) => (location.hash = `kernel-${row}`));
  return across(card("Timeline", "measured", timeline.element, timeline.tools(),
    note("Scroll to zoom, drag to move, and click a kernel to open it.",
      grain ? ` Neighbours within ${time(grain / 1e6)} are joined, and paler the less of it they fill.` : "",
      hidden ? ` There was no room for ${plural(hidden, "more track")}.` : "",
      grain || hidden ? [" ", code("--chrome"), " writes all of it."] : "")));
}

function deviceCard(device) {
  const rows = (device.span_ms ? ACTIVITY : []).filter(([, , , read]) => read(device)).map(([kind, label, colour, read]) =>
    el("tr", { class: kind }, cell("", label), number(time(read(device))), number(tenths(read(device) / device.span_ms)),
      colouredBar(read(device) / device.span_ms, colour)));
  return card("Device", "measured",
    note(`${device.name}: ${device.span_ms ? `${time(device.span_ms)} from its first command to its last` : "no command was timed"}.`),
    el("table", { class: "ruled activity" }, rows),
    device.left_out_ms && data.recorder.disturbed_launches
      ? note(`The recorder took ${timeOrDash(data.recorder.host_ms)} on the host, and copied memory in the gaps around ` +
        `${plural(data.recorder.disturbed_launches, "launch", "launches")}. Record with `, code("--times-only"), " for the whole idle time.")
      : null);
}

function transfersCard() {
  const rowOf = (row) => el("tr", {}, cell("label", row.kind), number(whole(row.count)), number(inBytes(row.bytes)),
    number(timeOrDash(row.device_ms ?? row.host_ms)), number(row.gb_s ? `${short(row.gb_s)} GB/s` : row.host_ms ? "on the host" : ""));
  return card("Transfers", "measured",
    data.transfers.length ? table("transfers", ["kind", " count", " size", " time", " rate"], data.transfers, rowOf) : note("None."),
    lackingTimes(data.transfers, "transfer"));
}

function buildsCard() {
  const remarks = (row) => [row.failed ? `${whole(row.failed)} failed, ` : "", row.from_binary ? `${whole(row.from_binary)} from a binary, ` : ""];
  const rowOf = (row) => el("tr", {},
    cell("", row.kernels.length ? someOf(row.kernels.slice(0, 3), row.kernels.length) : el("span", { class: "note" }, "none was launched")),
    cell("note", remarks(row), row.source ? code(row.source) : "no source"), number(whole(row.count)), number(time(row.host_ms)));
  return across(card("Builds", "measured",
    data.builds.length ? table("builds", ["kernels", "program", " builds", " time"], data.builds, rowOf) : note("None.")));
}

function kernelFacts(kernel) {
  const tile = (value, label) => el("div", {}, el("b", {}, value), el("span", { class: "note" }, label));
  const shapeRow = (shape) => el("tr", {}, cell("label", sizes(shape)), number(whole(shape.launches)),
    number(timeOrDash(shape.device_ms)), number(timeOrDash(shape.median_ms)));
  const unlisted = kernel.distinct_shapes - kernel.shapes.length;
  return el("section", { class: "facts" }, el("h2", {}, `In ${data.program}`, origin("measured")),
    el("div", { class: "tiles" },
      tile(timeOrDash(kernel.device_ms), `in ${plural(kernel.launches, "launch", "launches")}`),
      kernel.share === undefined ? null : tile(tenths(kernel.share), "of the kernels' time"),
      kernel.samples > 1 ? tile(time(kernel.median_ms), `median, from ${time(kernel.min_ms)} to ${time(kernel.max_ms)}`) : null),
    lackingTimes([kernel], "launch", "launches"),
    kernel.distinct_shapes > 1 ? table("shapes", ["global / local", " launches", " time", " median"], kernel.shapes, shapeRow) : null,
    unlisted ? note(`${plural(unlisted, "more shape")} took less time.`) : null,
    kernel.source ? note("Source: ", code(kernel.source), kernel.programs > 1 ? `, one of ${whole(kernel.programs)} programs with a kernel of this name` : "") : null,
    kernel.captures ? note(`Captured: ${kernel.captures > 1 ? "launches" : "launch"} ${someOf(kernel.captured, kernel.captures)}.`) : null,
    kernel.not_captured.map(({ launches, reason }) => note(`${plural(launches, "launch was", "launches were")} not captured: ${reason}.`)),
    kernel.no_replay ? el("p", { class: "warning" }, `It cannot be replayed, since ${kernel.no_replay}.`) : null,
    kernel.no_explanation ? el("p", { class: "warning", style: "white-space:pre-wrap" }, kernel.no_explanation) : null,
    kernel.explain ? el("p", {}, kernel.explanation ? "What follows is " : "To explain it, run ", code(kernel.explain)) : null);
}

function drawRecordingPage() {
  const [title, back, detail] = [el("h1", {}), el("a", { href: "#" }, `\u2190 all of ${data.program}`), el("div", {})];
  const overview = el("main", { class: "overview" }, runCard(), kernelsCard(), timelineCard(), hostFindingsCard(),
    data.devices.map(deviceCard), transfersCard(), buildsCard());
  document.body.append(el("header", {}, title, el("nav", {}, back, themeSwitch())), overview, detail);
  let overviewScroll = 0;
  const route = () => {
    const kernel = data.kernels[/^#kernel-(\d+)$/.exec(location.hash)?.[1]];
    if (!overview.hidden) overviewScroll = scrollY;
    title.textContent = kernel?.name ?? data.program;
    document.title = `${title.textContent} \u2013 oclude report`;
    [overview.hidden, back.hidden] = [Boolean(kernel), !kernel];
    detail.replaceChildren(kernel ? kernelFacts(kernel) : "");
    if (kernel?.explanation) drawExplanation(kernel.explanation, detail);
    scrollTo(0, kernel ? 0 : overviewScroll);
  };
  addEventListener("hashchange", route);
  route();
}

drawRecordingPage();
