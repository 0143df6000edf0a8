// Drag, pinch, wheel, double click and keys move the camera.

const CLICK_SLACK = 6; // pixels that a pointer may travel in a click
const DOUBLE_TAP_SLACK = 24;
const DOUBLE_CLICK_MS = 250; // a click waits this long for a second one
const KEY_STEP = 70;
export const ZOOM_STEP = 1.7;

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * `point` and `pick` get places on the canvas. `pick` returns the function that carries it out,
 * which in turn returns the one that undoes it.
 */
export function attachPointer(canvas, camera, { point, pick }) {
  const pointers = new Map();
  let [pressedAt, dragged, byTouch] = [null, false, false];
  let click = {};
  const on = (type, listener) => canvas.addEventListener(type, listener, { passive: false });
  const placeOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  function onClick(place, detail) {
    const slack = byTouch ? DOUBLE_TAP_SLACK : CLICK_SLACK;
    clearTimeout(click.timer);
    if (detail > 1 || (click.place && !click.undo && distance(place, click.place) < slack)) {
      click.undo?.(); // a slow double click has selected already
      click = {};
      return camera.fly(camera.zoomed(ZOOM_STEP, place.x, place.y));
    }
    const select = pick(place);
    const timer = setTimeout(() => {
      click.undo = select();
    }, DOUBLE_CLICK_MS);
    click = { place, timer };
  }

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    [pressedAt, dragged] = [placeOf(event), pointers.size > 0];
    byTouch = event.pointerType === "touch";
    pointers.set(event.pointerId, pressedAt);
  });
  on("pointermove", (event) => {
    const [was, now] = [pointers.get(event.pointerId), placeOf(event)];
    if (!was) return point(now);
    dragged ||= distance(now, pressedAt) >= CLICK_SLACK;
    if (!dragged) return;
    const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
    pointers.set(event.pointerId, now);
    camera.jump(camera.panned((now.x - was.x) / pointers.size, (now.y - was.y) / pointers.size));
    if (other) {
      const factor = (distance(now, other) || 1) / (distance(was, other) || 1);
      camera.jump(camera.zoomed(factor, (now.x + other.x) / 2, (now.y + other.y) / 2));
    }
  });
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, (event) => pointers.delete(event.pointerId));
  }
  on("pointerleave", () => point(null));
  // A click's own coordinates are rounded, which could turn it to the next dot.
  on("click", (event) => dragged || byTouch || onClick(pressedAt ?? placeOf(event), event.detail));
  // After a quick swipe a browser may send no click for the next tap.
  on("pointerup", () => byTouch && !dragged && onClick(pressedAt, 1));
  on("wheel", (event) => {
    event.preventDefault();
    canvas.focus({ focusVisible: false });
    // A pinch on a trackpad arrives as small turns of the wheel with Ctrl held.
    const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    const { x, y } = placeOf(event);
    camera.jump(camera.zoomed(Math.exp(-event.deltaY * speed), x, y));
  });
}

/** The keys work while the map is open, unless the focus is on something that uses them. */
export function attachKeys(canvas, camera, pickAtCentre) {
  const actions = {
    ArrowLeft: () => camera.jump(camera.panned(KEY_STEP, 0)),
    ArrowRight: () => camera.jump(camera.panned(-KEY_STEP, 0)),
    ArrowUp: () => camera.jump(camera.panned(0, KEY_STEP)),
    ArrowDown: () => camera.jump(camera.panned(0, -KEY_STEP)),
    "+": () => camera.fly(camera.zoomed(ZOOM_STEP)),
    "=": () => camera.fly(camera.zoomed(ZOOM_STEP)),
    "-": () => camera.fly(camera.zoomed(1 / ZOOM_STEP)),
    0: () => camera.fly(camera.framing(camera.world)),
    Enter: pickAtCentre,
  };
  const users = { Enter: "a, button", ArrowUp: "#panel", ArrowDown: "#panel" };
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (!(key in actions) || ctrlKey || metaKey || altKey || !canvas.clientWidth) return;
    if (event.defaultPrevented || target.closest(`select, input, ${users[key] ?? "input"}`)) return;
    event.preventDefault();
    actions[key]();
  });
}
