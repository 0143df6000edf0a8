// Every text reaches the page as a text node, so a name can never become markup.

const SVG = "http://www.w3.org/2000/svg";

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== undefined && value !== null) node.setAttribute(name, value);
  }
  fill(node, children);
  return node;
}

/** Replace the children. Arrays are flattened; false, null and undefined are left out. */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
}

/** `el("a.chip", {href}, "text")`. An attribute `onclick` is a listener; `--x` is a CSS variable. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = filled(document.createElement(tag), attributes, children);
  node.classList.add(...classes);
  return node;
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

export const byId = (id) => document.getElementById(id);
export const whole = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${whole(number)}\u00a0${noun}${number === 1 ? "" : "s"}`;
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const listed = (words, type) => new Intl.ListFormat("en-GB", { type }).format(words);
/** Finer than this, a canvas costs more time than it gains in sharpness. */
export const pixelRatio = () => Math.min(devicePixelRatio, 2);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function decimal(number) {
  const size = Math.abs(number);
  if (size >= 100) return whole(Math.round(number));
  if (size === 0 || size >= 0.1) return number.toFixed(size >= 10 ? 1 : 2);
  return size >= 0.001 ? number.toFixed(3) : number.toExponential(0);
}

/** A message whose `commands` are set as code. */
export function withCode(message) {
  return message.split("`").map((part, place) => (place % 2 ? el("code", {}, part) : part));
}

export const CROSS = "M5 5l10 10M15 5L5 15";

export function outsideLink(href, text) {
  return el("a.outside", { href, rel: "noreferrer" }, text);
}

export function iconButton(label, outline, onclick) {
  const icon = svg(
    "svg",
    { viewBox: "0 0 20 20", "aria-hidden": true },
    svg("path", { d: outline }),
  );
  return el("button.icon", { type: "button", "aria-label": label, title: label, onclick }, icon);
}

/** Buttons of which one is pressed. `choices` maps each value to its text. */
export function switcher(label, choices, current, choose) {
  const buttons = Object.entries(choices).map(([value, text]) => {
    const onclick = ({ currentTarget }) => {
      for (const button of buttons) button.ariaPressed = button === currentTarget;
      choose(value);
    };
    return el(
      "button",
      { type: "button", "aria-pressed": value === current, value, onclick },
      text,
    );
  });
  return el("div.switcher", { role: "group", "aria-label": label }, buttons);
}

/** Scroll to what a search has found, and mark it in place of the last find. */
export function reveal(node) {
  for (const marked of document.querySelectorAll(".found")) marked.classList.remove("found");
  if (!node) return;
  node.classList.add("found");
  node.setAttribute("tabindex", node.tabIndex); // so that the keys go on from there
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block: "center", inline: "nearest" });
}

export function sheet(title, lede, ...children) {
  return el("div.sheet", {}, el("h2", {}, title), el("p.lede", {}, lede), children);
}

/** A table that scrolls by itself, by keyboard too. The first cell of each row is its heading. */
export function grid(name, headings, rows, style = "") {
  const cell = (content) =>
    content instanceof HTMLTableCellElement ? content : el("td", {}, content);
  const head = el(
    "tr",
    {},
    headings.map((text) => el("th", { scope: "col" }, el("span", {}, text))),
  );
  const body = rows.map(([first, ...rest]) =>
    el("tr", {}, el("th", { scope: "row" }, el("span", {}, first)), rest.map(cell)),
  );
  const table = el("table", { class: style }, el("thead", {}, head), el("tbody", {}, body));
  return el("div.scroller", { role: "region", "aria-label": name, tabindex: 0 }, table);
}

/** Run `work` before the next frame, once however often it is asked for. */
export function perFrame(work) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      work();
    });
  };
}
