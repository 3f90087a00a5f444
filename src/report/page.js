"use strict";
// What all pages are built from. Strings only ever become text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const SVG_TAGS = new Set(["svg", "rect", "line", "text", "circle", "polyline"]);

function el(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child !== null && child !== undefined));
  return node;
}

const whole = (count) => (typeof count === "string" ? BigInt(count) : count).toLocaleString("en");
const short = (x) => x.toLocaleString("en", { maximumSignificantDigits: 3 });
const percent = (share) => `${Math.round(100 * share)}%`;
const time = (ms) => (ms < 1 ? `${short(1000 * ms)} \u00b5s` : ms < 1000 ? `${short(ms)} ms` : `${short(ms / 1000)} s`);
const plural = (count, noun, nouns = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : nouns}`;
const origin = (word) => el("span", { class: `origin ${word}` }, word);
const note = (...text) => el("p", { class: "note" }, text);
const cell = (kind, ...content) => el("td", { class: kind }, content);
const bar = (share) => cell("track", el("div", { class: "bar", style: `width:${100 * share}%` }));

function card(title, word, ...content) {
  return el("section", {}, el("h2", {}, title, word && origin(word)), content);
}

function themeSwitch() {
  const button = el("button", {});
  const apply = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    button.textContent = isDark ? "Light" : "Dark";
    button.onclick = () => apply(!isDark);
  };
  apply(matchMedia("(prefers-color-scheme: dark)").matches);
  return button;
}
