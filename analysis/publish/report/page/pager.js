import { el, fill, reveal } from "./dom.js";

/** A long list, made a page at a time. It can start at any item. */
export class Pager {
  #items = [];
  #start = 0;
  #end = 0;
  #busy = null;

  /**
   * `render(item)` gives a child of `list`, once `prepare(items)` has resolved. An `endless` list
   * grows as its end comes into sight.
   */
  constructor(list, { size, render, prepare = () => {}, endless = false }) {
    Object.assign(this, { list, size, render, prepare });
    const button = (text, onclick) => el("button.more", { type: "button", onclick }, text);
    this.earlier = button("Show earlier", () => this.#extend(-1));
    this.later = button("Show more", () => this.#extend(1));
    this.node = el("div", {}, this.earlier, list, this.later);
    const onSight = (seen) => seen.at(-1).isIntersecting && this.#extend(1);
    if (endless) new IntersectionObserver(onSight).observe(this.later);
  }

  /** Start again with these items, at the page of the `wanted` one if it is among them. */
  async show(items, wanted) {
    const place = items.indexOf(wanted);
    this.#items = items;
    this.#start = this.#end = Math.max(place, 0) - (Math.max(place, 0) % this.size);
    this.#busy = null;
    this.earlier.hidden = this.later.hidden = true;
    fill(this.list);
    if ((await this.#extend(1)) && place >= 0) reveal(this.list.children[place - this.#start]);
  }

  /** False if the list has started again meanwhile. */
  async #extend(direction) {
    if (this.#busy) return false;
    const from = direction > 0 ? this.#end : this.#start - this.size;
    const page = this.#items.slice(from, from + this.size);
    this.#busy = page;
    try {
      await this.prepare(page);
      if (this.#busy !== page) return false;
    } finally {
      if (this.#busy === page) this.#busy = null;
    }
    this.list[direction > 0 ? "append" : "prepend"](...page.map(this.render));
    this.#start = Math.min(this.#start, from);
    this.#end = Math.max(this.#end, from + page.length);
    this.earlier.hidden = this.#start === 0;
    this.later.hidden = this.#end === this.#items.length;
    return true;
  }
}
