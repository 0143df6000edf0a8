// Applying the filters that are chosen, and the controls that choose them.

import { el, whole } from "./dom.js";
import { FILTER_NAMES, FILTERS } from "./filters.js";
import { go, state, watch } from "./state.js";

const chosenFilters = () => FILTERS.filter(({ name }) => state[name]);

export function narrowed(members) {
  return chosenFilters().reduce(
    (kept, { name, isKnown }) => kept.filter((a) => isKnown(a) && state[name].accepts(a)),
    members,
  );
}

/** How many pass the filters, and how many are left out only because a fact is not known. */
export function narrowingNote(members) {
  if (!chosenFilters().length) return "";
  const unknown = chosenFilters()
    .map(({ fact, isKnown }) => [fact, members.length - members.filter(isKnown).length])
    .filter(([, count]) => count)
    .map(([fact, count]) => ` ${whole(count)} left out for unknown ${fact}.`);
  return `${whole(narrowed(members).length)} of ${whole(members.length)} match.${unknown.join("")}`;
}

export function filterControls(holder) {
  const selects = FILTERS.map(({ name, title, choices }) =>
    el(
      "select",
      { name, "aria-label": title, onchange: ({ target }) => go({ [name]: target.value || null }) },
      el("option", { value: "" }, `${title}: any`),
      choices.map(({ value, text }) => el("option", { value }, text)),
    ),
  );
  watch(FILTER_NAMES, holder, () => {
    for (const select of selects) {
      select.value = state[select.name]?.value ?? "";
      select.classList.toggle("chosen", Boolean(select.value));
    }
  });
  return selects.length > 0 && el("div.filters", {}, selects);
}
