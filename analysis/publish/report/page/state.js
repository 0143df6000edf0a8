// The address holds the whole state, so links, bookmarks and the Back button all work.

import { artistWithId, colourings, groups } from "./data.js";
import { FILTERS } from "./filters.js";
import { report } from "./parts.js";

const POSITION_EVERY_MS = 350; // Safari allows 100 changes of the address in 30 seconds

/** `at` is the map's position. `unknown` lists the keys whose values this page does not have. */
export const state = { unknown: [] };
const watchers = [];
let positionTimer = 0;

const addressed = () => new URLSearchParams(location.hash.slice(1));

/** The address of the present state with some changes; null removes a key. */
export function link(changes) {
  const keys = addressed();
  // Without a position, the map goes to what is newly selected.
  const at = changes.artist || changes.group ? null : state.at;
  for (const key of state.unknown) keys.delete(key);
  if (changes.view) keys.delete("discovery");
  for (const [key, value] of Object.entries({ at, ...changes })) {
    if (value === null) keys.delete(key);
    else keys.set(key, value);
  }
  return `#${keys}`;
}

function savePosition() {
  if (addressed().get("at") !== state.at) history.replaceState(null, "", link({}));
}

/** Note the map's position in the address, without a new entry in the history. */
export function rememberPosition(at) {
  state.at = at;
  if (positionTimer) return;
  savePosition();
  positionTimer = setTimeout(() => {
    positionTimer = 0;
    savePosition();
  }, POSITION_EVERY_MS);
}

/** `events` reach the watchers as if they were keys that changed. */
export function go(changes, ...events) {
  savePosition();
  if (link(changes) !== (location.hash || "#")) history.pushState(null, "", link(changes));
  readAddress(events);
}

/** Attributes for a link whose changes apply to the state at the time of the click. */
export function leadsTo(changes) {
  const refresh = ({ currentTarget }) => currentTarget.setAttribute("href", link(changes));
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return refresh(event);
    event.preventDefault();
    go(changes);
  };
  return { href: link(changes), onclick, onpointerdown: refresh };
}

/** The changes that light up a group, in its own colours. */
export function showingGroup({ kind, key }) {
  return { group: key, artist: null, ...(kind in colourings ? { colour: kind } : {}) };
}

/**
 * Call `watcher(changed)` now, and whenever some of the `keys` of the state have changed.
 * While `holder` is hidden the changes pile up, so a closed view does no work.
 */
export function watch(keys, holder, watcher) {
  watchers.push({ keys, holder, watcher, changed: new Set() });
  watcher(new Set(keys));
}

function readAddress(events = []) {
  const keys = addressed();
  const named = (key, options, nameOf) => options.find((o) => nameOf(o) === keys.get(key));
  const possible = Object.keys(colourings).filter((name) => colourings[name].length);
  const found = {
    artist: keys.has("artist") ? artistWithId(keys.get("artist")) : undefined,
    group: named("group", groups, ({ key }) => key),
    discovery: named("discovery", report.discoveries, ({ id }) => id),
    measure: named("measure", report.measures, ({ name }) => name),
  };
  for (const { name, choices } of FILTERS) found[name] = named(name, choices, (c) => c.value);
  const colouring = keys.get("colour") ?? found.group?.kind;
  const next = {
    ...found,
    measure: found.measure ?? report.measures[0],
    colouring: possible.includes(colouring) ? colouring : possible[0],
    view: keys.get("view"),
    at: keys.get("at"),
  };
  const changes = [...Object.keys(next).filter((key) => next[key] !== state[key]), ...events];
  const checked = ["artist", "group", "discovery", "measure", "country", "decade", "popularity"];
  Object.assign(state, next, { unknown: checked.filter((key) => keys.get(key) && !found[key]) });
  notifyWatchers([...changes, "address"]);
}

function notifyWatchers(changes) {
  for (const { keys, holder, watcher, changed } of [...watchers]) {
    for (const key of changes) if (keys.includes(key)) changed.add(key);
    if (!changed.size || holder.hidden) continue;
    const due = new Set(changed);
    changed.clear();
    watcher(due);
  }
}

readAddress();
addEventListener("popstate", () => readAddress());
