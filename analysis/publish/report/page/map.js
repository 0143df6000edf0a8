import { Camera } from "./camera.js";
import { artists, bounds, isPlaced, loadDetails, neighboursOf, placed } from "./data.js";
import { counted, el, fill, iconButton, perFrame, pixelRatio, whole } from "./dom.js";
import { FILTER_NAMES } from "./filters.js";
import { attachKeys, attachPointer, ZOOM_STEP } from "./gestures.js";
import { legend } from "./legend.js";
import { narrowingNote } from "./narrowing.js";
import { report } from "./parts.js";
import { regionMargin } from "./regions.js";
import { Renderer } from "./renderer.js";
import { go, rememberPosition, showingGroup, state, watch } from "./state.js";

const REACH = 14; // pixels from a dot within which the pointer means it
const CLOSE_UP_ROOM = 150; // pixels between dots, at which flying to an artist stops
const HELP =
  "Map of the artists. Arrow keys move, plus and minus zoom, Enter selects at the centre.";

export function mapView(holder) {
  const canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": HELP });
  const [tip, caption] = [el("div.tip", { hidden: "" }), el("p.caption")];
  const redraw = perFrame(draw);
  const camera = new Camera(widened(bounds(placed), regionMargin(placed.length)), {
    onAim: notePosition,
    onMove: redraw,
  });
  const renderer = new Renderer(canvas, camera);
  const controls = zoomButtons(camera, canvas);
  const frame = el("div.frame", {}, canvas, tip, controls, caption);
  let ownPosition; // the last that the camera put in the address
  let lastFrame = {};

  function draw() {
    tip.hidden = true;
    if (camera.width && !holder.hidden) renderer.draw([controls, caption].map(boxOf));
  }

  function notePosition(view) {
    ownPosition = camera.positionOf(view);
    rememberPosition(ownPosition);
  }

  function point(place) {
    const thing = place && renderer.thingAt(place, REACH);
    tip.hidden = !thing;
    frame.classList.toggle("pointing", Boolean(thing));
    if (!thing) return;
    const detail = thing.members ? counted(thing.members.length, "artist") : thing.genre?.name;
    fill(tip, el("strong", {}, thing.name), detail && el("span", {}, detail));
    const left = Math.min(place.x + 14, camera.width - tip.offsetWidth - 8);
    const top = Math.min(place.y + 18, camera.height - tip.offsetHeight - 8);
    tip.style.translate = `${left}px ${top}px`;
  }

  /** Change the selection, and leave the camera where it is. */
  function selectInPlace(artist, group) {
    notePosition(camera);
    go({ artist: artist?.id ?? null, group: group?.key ?? null, at: ownPosition });
  }

  function pick(place, reach = REACH) {
    const thing = renderer.thingAt(place, reach);
    return () => {
      const { artist, group } = state;
      if (thing?.members) go(showingGroup(thing));
      else selectInPlace(thing, thing && group);
      return () => selectInPlace(artist, group);
    };
  }

  /** Fit the canvas to the frame. When only the panel has come or gone, no dot moves. */
  function resize({ byPanel }) {
    const { left, top } = frame.getBoundingClientRect();
    const { clientWidth: width, clientHeight: height } = frame;
    if (!width || !height || (width === camera.width && height === camera.height)) return;
    camera.endFlight();
    const now = { left, top, width, height, window: `${innerWidth} ${innerHeight}` };
    const [was, showedAll] = [lastFrame, camera.isAt(camera.framing(camera.world))];
    const resized = !byPanel || now.window !== was.window;
    lastFrame = now;
    Object.assign(camera, { width, height });
    canvas.width = Math.round(width * pixelRatio());
    canvas.height = Math.round(height * pixelRatio());
    if (!was.window || (showedAll && (resized || !state.artist))) {
      camera.set(camera.framing(camera.world));
    } else if (resized) {
      camera.set(camera.panned((width - was.width) / 2, (height - was.height) / 2));
    } else {
      camera.set(camera.panned(was.left - left, was.top - top));
    }
    if (resized && state.artist && isPlaced(state.artist)) {
      camera.set(camera.including(state.artist));
    }
    if (state.at === ownPosition) notePosition(camera);
    draw();
  }

  /** Go to the position in the address or, without one, to the selection. */
  async function aim(changed) {
    const { artist, group, at } = state;
    const moveTo = (view) => (changed.has("view") ? camera.jump(view) : camera.fly(view));
    const isThere = at === ownPosition;
    if (!isThere) ownPosition = undefined; // or the resizing would write over the address
    resize({ byPanel: true });
    redraw();
    const addressed = at && camera.viewAt(at);
    if (addressed && !isThere) moveTo(addressed);
    if (isThere && changed.has("artist") && artist && isPlaced(artist)) {
      moveTo(camera.including(artist));
    }
    if (artist && !artist.details) await loadDetails([artist]).then(redraw);
    if (addressed || artist !== state.artist || group !== state.group) return;
    const view = viewOfSelection(camera);
    if (view) moveTo(view);
    else if (artist) notePosition(camera);
    else camera.set(camera.framing(camera.world));
  }

  fill(holder, el("div.with-legend", {}, legend(holder), frame));
  attachPointer(canvas, camera, { point, pick });
  attachKeys(canvas, camera, () => pick({ x: camera.width / 2, y: camera.height / 2 }, Infinity)());
  watch(["group", "colouring", ...FILTER_NAMES], holder, () => {
    renderer.chooseArtists();
    fill(caption, narrowingNote(artists) || mapCaption());
    redraw();
  });
  watch(["artist", "group", "at", "view", "found"], holder, aim);
  watch(["measure"], holder, redraw);
  addEventListener("themechange", redraw);
  new ResizeObserver(() => resize({ byPanel: false })).observe(frame);
}

/** The view of the selected artist among its neighbours, or of the selected group, if any. */
function viewOfSelection(camera) {
  const { artist, group, measure } = state;
  const closest = Math.max(
    CLOSE_UP_ROOM * Math.sqrt(placed.length),
    camera.framing(camera.world).scale,
  );
  if (artist && isPlaced(artist)) {
    const { x, y } = artist;
    const box = bounds([artist, ...neighboursOf(artist, measure).map((n) => n.artist)], 0.2);
    const across = Math.max(x - box.left, box.right - x);
    const down = Math.max(y - box.top, box.bottom - y);
    const round = { left: x - across, right: x + across, top: y - down, bottom: y + down };
    return camera.framing(round, closest);
  }
  return group?.members.some(isPlaced) && camera.framing(bounds(group.members, 0.04), closest);
}

function zoomButtons(camera, canvas) {
  const button = (label, outline, view) =>
    iconButton(label, outline, ({ detail }) => {
      camera.fly(view());
      if (detail) canvas.focus({ focusVisible: false }); // after a click, Enter is the map's again
    });
  return el(
    "div.zoom",
    {},
    button("Zoom in", "M10 4v12M4 10h12", () => camera.zoomed(ZOOM_STEP)),
    button("Zoom out", "M4 10h12", () => camera.zoomed(1 / ZOOM_STEP)),
    button("Show the whole map", "M4 8V4h4M12 4h4v4M16 12v4h-4M8 16H4v-4", () =>
      camera.framing(camera.world),
    ),
  );
}

function widened({ left, top, right, bottom }, margin) {
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

function boxOf({ offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }) {
  return { left, top, right: left + offsetWidth, bottom: top + offsetHeight };
}

function mapCaption() {
  const unplaced = artists.length - placed.length;
  const remarks = [
    report.total > artists.length && `The ${whole(artists.length)} most prominent artists.`,
    unplaced > 0 && `${whole(unplaced)} unplaced: too little evidence.`,
  ];
  return remarks.filter(Boolean).join(" ") || "Similar artists lie close together.";
}
