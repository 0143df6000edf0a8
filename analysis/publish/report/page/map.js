import { Camera, steer, ZOOM_STEP } from "./camera.js";
import { artists, bounds, isPlaced, neighboursOf, placed, report } from "./data.js";
import { counted, el, fill, iconButton, perFrame, whole } from "./dom.js";
import { shoreWidth } from "./land.js";
import { legend } from "./legend.js";
import { Painter } from "./painter.js";
import { go, state, watch } from "./state.js";

const REACH = 12; // pixels from a dot within which the pointer means it
const SLOW_FRAME_MS = 12;
const SETTLED_MS = 120;
const CLOSE_UP_ROOM = 150; // pixels between dots, at which flying to an artist stops
const HELP =
  "Map of the artists. Arrow keys move, plus and minus zoom, Enter selects at the centre.";

export function mapView() {
  const canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": HELP });
  const tip = el("div.tip", { hidden: "" });
  const camera = new Camera(widened(bounds(placed), shoreWidth(placed.length)), perFrame(follow));
  const painter = new Painter(canvas, camera);
  const controls = el(
    "div.zoom",
    {},
    iconButton("Zoom in", "M10 4v12M4 10h12", () => camera.fly(camera.zoomed(ZOOM_STEP))),
    iconButton("Zoom out", "M4 10h12", () => camera.fly(camera.zoomed(1 / ZOOM_STEP))),
    iconButton("Show the whole map", "M4 8V4h4M12 4h4v4M16 12v4h-4M8 16H4v-4", () =>
      camera.fly(camera.framing(camera.world)),
    ),
  );
  const caption = el("p.caption", {}, mapCaption());
  const frame = el("div.frame", {}, canvas, tip, controls, caption);
  let painted = { cost: 0 };
  let settling = 0;
  let pickedHere = null;
  let flownTo = state.group;

  function paint() {
    clearTimeout(settling);
    if (!camera.width) return;
    canvas.style.transform = "";
    const { scale, left, top, width, height } = camera;
    const theme = document.documentElement.dataset.theme;
    const scene = { ...state, scale, left, top, width, height, theme };
    if (Object.keys(scene).every((key) => scene[key] === painted[key])) return;
    const start = performance.now();
    painter.paint([controls, caption].map(boxOf));
    painted = { ...scene, cost: performance.now() - start };
  }

  /** Where painting is too slow to keep up, the last picture moves until the camera rests. */
  function follow() {
    tip.hidden = true;
    if (painted.cost < SLOW_FRAME_MS) return paint();
    const growth = camera.scale / painted.scale;
    const [x, y] = [camera.left - painted.left * growth, camera.top - painted.top * growth];
    canvas.style.transform = `matrix(${growth}, 0, 0, ${growth}, ${x}, ${y})`;
    clearTimeout(settling);
    settling = setTimeout(paint, SETTLED_MS);
  }

  /** The artist or cluster at a place: the one named there, or else the nearest dot. */
  function thingAt(place, reach = REACH) {
    let [nearest, least] = [null, reach];
    for (const artist of placed) {
      const distance = Math.hypot(camera.across(artist) - place.x, camera.down(artist) - place.y);
      if (distance < least) [nearest, least] = [artist, distance];
    }
    return (reach === REACH && painter.labels.at(place)) || nearest;
  }

  function point(place) {
    const thing = place && thingAt(place);
    tip.hidden = !thing;
    frame.classList.toggle("pointing", Boolean(thing));
    if (!thing) return;
    const detail = thing.members ? counted(thing.members.length, "artist") : thing.genre?.name;
    fill(tip, el("strong", {}, thing.name), detail && el("span", {}, detail));
    const left = Math.min(place.x + 14, camera.width - tip.offsetWidth - 8);
    const top = Math.min(place.y + 18, camera.height - tip.offsetHeight - 8);
    tip.style.translate = `${left}px ${top}px`;
  }

  function pick(place, reach) {
    const thing = thingAt(place, reach);
    pickedHere = thing;
    if (thing?.members) go({ group: thing.key, artist: null });
    else go(thing ? { artist: thing.id } : { artist: null, group: null });
  }

  /** The view of the selection, if there is one on the map. */
  function viewOfSelection() {
    const closest = Math.max(
      CLOSE_UP_ROOM * Math.sqrt(placed.length),
      camera.framing(camera.world).scale,
    );
    if (state.artist && isPlaced(state.artist)) {
      const { x, y } = state.artist;
      const near = neighboursOf(state.artist, state.measure).map(({ artist }) => artist);
      const box = bounds([state.artist, ...near], 0.2);
      const across = Math.max(x - box.left, box.right - x);
      const down = Math.max(y - box.top, box.bottom - y);
      const round = { left: x - across, right: x + across, top: y - down, bottom: y + down };
      return camera.framing(round, closest);
    }
    return (
      state.group?.members.some(isPlaced) &&
      camera.framing(bounds(state.group.members, 0.04), closest)
    );
  }

  function measureFrame() {
    const { clientWidth: width, clientHeight: height } = frame;
    if (!width || !height || (width === camera.width && height === camera.height)) return;
    const first = !camera.width;
    const showedAll = !first && Math.abs(camera.zoom - 1) < 0.01;
    Object.assign(camera, { width, height });
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    if (first) camera.jump(viewOfSelection() || camera.framing(camera.world));
    else if (showedAll && !state.artist) camera.jump(camera.framing(camera.world));
    paint();
  }

  // The panel opens or closes with the selection, so the frame is measured before the flight.
  const showSelection = perFrame(() => {
    measureFrame();
    if (!frame.clientWidth) return;
    const stays = state.artist && state.artist === pickedHere && camera.sees(state.artist, 60);
    const view = !stays && (state.artist || state.group !== flownTo) && viewOfSelection();
    flownTo = state.group;
    paint();
    if (view) camera.fly(view);
  });

  steer(frame, camera, { point, pick });
  new ResizeObserver(measureFrame).observe(frame);
  watch(["artist", "group", "view"], showSelection);
  watch(["colouring", "measure"], paint);
  addEventListener("themechange", paint);
  return el("div.with-legend", {}, legend(), frame);
}

function widened({ left, top, right, bottom }, margin) {
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

function boxOf({ offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }) {
  return { left, top, right: left + offsetWidth, bottom: top + offsetHeight };
}

function mapCaption() {
  const unplaced = artists.length - placed.length;
  return [
    report.total > artists.length
      ? `The ${whole(artists.length)} most prominent of ${whole(report.total)} artists. `
      : "Similar artists lie close together. ",
    unplaced > 0 && `Not on the map, for want of evidence: ${whole(unplaced)}.`,
  ];
}
