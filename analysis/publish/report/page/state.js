// The address holds the whole state, so links, bookmarks and the Back button all work.

import { artistById, colourings, groupByKey, report } from "./data.js";

export const state = {};
const watchers = [];

const addressed = () => new URLSearchParams(location.hash.slice(1));

/** The address of the present state with some changes; null removes a key. */
export function link(changes) {
  const keys = addressed();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) keys.delete(key);
    else keys.set(key, value);
  }
  return `#${keys}`;
}

export function go(changes) {
  location.hash = link(changes);
}

/** Attributes for a link whose changes apply to the state at the time of the click. */
export function leadsTo(changes) {
  const refresh = ({ currentTarget }) => currentTarget.setAttribute("href", link(changes));
  return { href: link(changes), onclick: refresh, onpointerdown: refresh };
}

/** Call `watcher` now, and whenever one of the `keys` of the state changes. */
export function watch(keys, watcher) {
  watchers.push({ keys, watcher });
  watcher();
}

function readAddress() {
  const keys = addressed();
  const possible = Object.keys(colourings).filter((name) => colourings[name].length);
  const next = {
    view: keys.get("view"),
    artist: artistById.get(keys.get("artist")),
    group: groupByKey.get(keys.get("group")),
    colouring: possible.find((name) => name === keys.get("colour")) ?? possible[0],
    measure: report.measures.find(({ name }) => name === keys.get("measure")) ?? report.measures[0],
  };
  const changed = Object.keys(next).filter((key) => next[key] !== state[key]);
  Object.assign(state, next);
  for (const { keys, watcher } of [...watchers]) {
    if (keys.some((key) => changed.includes(key))) watcher();
  }
}

readAddress();
addEventListener("hashchange", readAddress);
