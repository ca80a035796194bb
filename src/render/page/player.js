// Plays the frames that are recorded in the page. recording.rs describes how they are stored.

/**
 * @typedef {[number, number, number][]} Palette The red, green and blue of each kind of square.
 * @typedef {{width: number, height: number, frames: number, first: string, stride: string, last: string,
 *   rate: number, palettes: [number, Palette][], dark: Palette | null}} Settings
 */

/**
 * The element of the page that has this id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${id}.`);
  return found;
}

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const recording = element("recording", HTMLElement);
const cells = element("cells", HTMLCanvasElement);
const curve = element("curve", HTMLCanvasElement);
const slider = element("slider", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const playButton = element("play", HTMLButtonElement);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {Settings} */
const settings = JSON.parse(recording.dataset.settings ?? "");
const { width, height, frames } = settings;

/** The stored frames, once they are decompressed. */
const bytes = await (() => {
  const text = atob(recording.textContent ?? "");
  const compressed = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer().then((buffer) => new Uint8Array(buffer));
})();
recording.remove();

/** The squares of the frame that is shown, as indices into its palette. */
const squares = new Uint8Array(width * height);

/**
 * Applies the difference that starts at the byte `at` to the squares, and returns where it ends.
 * @param {number} at
 */
function applyDifference(at) {
  for (let square = -1; bytes[at] !== 0; ) {
    let number = 0;
    for (let shift = 0; shift === 0 || bytes[at - 1] & 0x80; shift += 7) number += (bytes[at++] & 0x7f) * 2 ** shift;
    square += Math.floor(number / 2);
    squares[square] ^= number % 2 ? bytes[at++] : 1;
  }
  return at + 1;
}

/** Where each frame's difference starts, and its population as decimal digits. */
const starts = new Uint32Array(frames);
/** @type {string[]} */
const populations = [];
for (let frame = 0, at = 0; frame < frames; frame++) {
  starts[frame] = at;
  const digits = applyDifference(at);
  at = bytes.indexOf(10, digits) + 1;
  populations.push(String.fromCharCode(...bytes.subarray(digits, at - 1)));
}
squares.fill(0);

/** The number of the frame that is shown. */
let shown = -1;
/** The square at the middle of the view, and the zoom as a multiple of that which shows everything. */
let view = { x: width / 2, y: height / 2, zoom: 1 };
/** While the frames play: when that started, and at which frame. @type {{time: number, frame: number} | null} */
let playing = null;

/** The frame with one pixel for each square. */
const picture = Object.assign(document.createElement("canvas"), { width, height });
const pixels = new ImageData(width, height);

function palette() {
  const [, own] = settings.palettes.findLast(([first]) => first <= shown) ?? settings.palettes[0];
  return (prefersDark.matches && settings.dark) || own;
}

/** The pixels of the screen along a square's side. A whole number keeps the squares alike. */
function squareSide() {
  const fitted = Math.min(cells.width / width, cells.height / height);
  return (fitted >= 3 ? Math.floor(fitted) : fitted) * view.zoom;
}

function drawCells() {
  const [pen, side] = [penOf(cells), squareSide()];
  const [left, top] = [cells.width / 2 - view.x * side, cells.height / 2 - view.y * side].map(Math.round);
  pen.fillStyle = `rgb(${palette()[0].join()})`;
  pen.fillRect(0, 0, cells.width, cells.height);
  pen.imageSmoothingEnabled = side < 1;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, left, top, width * side, height * side);
  pen.strokeStyle = "#8884";
  pen.strokeRect(left - 0.5, top - 0.5, width * side + 1, height * side + 1);
}

/** The population curve, in a box of one unit with its origin at the bottom left. */
const outline = new Path2D();
const highest = populations.reduce((most, own) => Math.max(most, Number(own)), 1);
for (let first = 0, stride = Math.ceil(frames / 2000); first < frames; first += stride) {
  const values = populations.slice(first, first + stride).map(Number);
  for (const value of [Math.min(...values), Math.max(...values)]) outline.lineTo(first / (frames - 1 || 1), value / highest);
}

function drawCurve() {
  const [pen, dot] = [penOf(curve), devicePixelRatio];
  const placing = new DOMMatrix([curve.width, 0, 0, 8 * dot - curve.height, 0, curve.height - 4 * dot]);
  const line = new Path2D();
  line.addPath(outline, placing);
  pen.clearRect(0, 0, curve.width, curve.height);
  pen.strokeStyle = pen.fillStyle = getComputedStyle(curve).color;
  pen.lineWidth = 1.25 * dot;
  pen.stroke(line);
  line.lineTo(curve.width, curve.height);
  line.lineTo(0, curve.height);
  pen.globalAlpha = 0.15;
  pen.fill(line);
  pen.globalAlpha = 1;
  const cursor = placing.transformPoint({ x: shown / (frames - 1 || 1), y: Number(populations[shown]) / highest });
  pen.fillStyle = getComputedStyle(document.body).color;
  pen.fillRect(cursor.x - dot / 2, 0, dot, curve.height);
  pen.fillRect(cursor.x - 3 * dot, cursor.y - 3 * dot, 6 * dot, 6 * dot);
}

/** @param {number} frame */
function show(frame) {
  const wanted = Math.max(0, Math.min(frames - 1, frame));
  while (shown < wanted) applyDifference(starts[++shown]);
  while (shown > wanted) applyDifference(starts[shown--]);
  const colours = new Uint32Array(Uint8Array.from(palette().flatMap((colour) => [...colour, 255])).buffer);
  const words = new Uint32Array(pixels.data.buffer);
  for (let at = 0; at < squares.length; at++) words[at] = colours[squares[at]];
  penOf(picture).putImageData(pixels, 0, 0);
  const generation = shown === frames - 1 ? BigInt(settings.last) : BigInt(settings.first) + BigInt(shown) * BigInt(settings.stride);
  element("generation", HTMLElement).textContent = generation.toLocaleString("en");
  element("population", HTMLElement).textContent = BigInt(populations[shown]).toLocaleString("en");
  slider.value = String(shown);
  slider.ariaValueText = `Generation ${generation}`;
  drawCells();
  drawCurve();
}

/** @param {boolean} plays */
function setPlaying(plays) {
  const own = plays ? { time: performance.now(), frame: shown } : null;
  playing = own;
  playButton.ariaLabel = plays ? "Pause" : "Play";
  playButton.title = `${playButton.ariaLabel} (Space)`;
  playButton.querySelector("path")?.setAttribute("d", plays ? "M3 2h4v12H3zM9 2h4v12H9z" : "M4 2v12l10-6z");
  const tick = () => {
    if (!own || playing !== own) return;
    const frame = (own.frame + Math.floor(((performance.now() - own.time) * Number(speed.value)) / 1000)) % frames;
    if (frame !== shown) show(frame);
    requestAnimationFrame(tick);
  };
  tick();
}

/** Pauses at a frame. @param {number} frame */
function goTo(frame) {
  setPlaying(false);
  show(frame);
}

/** Moves the frame by some pixels of the screen. @param {number} right @param {number} down */
function pan(right, down) {
  view.x = Math.max(0, Math.min(width, view.x - right / squareSide()));
  view.y = Math.max(0, Math.min(height, view.y - down / squareSide()));
  drawCells();
}

/** Zooms about a point, which is in pixels of the screen from the middle. @param {number} factor */
function zoom(factor, right = 0, down = 0) {
  const before = view.zoom;
  view.zoom = Math.max(1, Math.min(Math.max(width, height) / 4, before * factor));
  pan(right * (1 - view.zoom / before), down * (1 - view.zoom / before));
}

/** Chooses a faster or a slower speed. @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + steps));
  setPlaying(playing !== null);
}

/** What each button does, by its id. */
const actions = {
  play: () => setPlaying(!playing),
  back: () => goTo(shown - 1),
  forward: () => goTo(shown + 1),
  in: () => zoom(2),
  out: () => zoom(1 / 2),
  fit: () => {
    view = { x: width / 2, y: height / 2, zoom: 1 };
    drawCells();
  },
};
for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).onclick = action;

/** What each key does. @type {Record<string, (() => void) | undefined>} */
const keys = {
  " ": actions.play,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  ArrowUp: () => changeSpeed(1),
  ArrowDown: () => changeSpeed(-1),
  Home: () => goTo(0),
  End: () => goTo(frames),
  "+": actions.in,
  "=": actions.in,
  "-": actions.out,
  0: actions.fit,
  ShiftArrowLeft: () => pan(64, 0),
  ShiftArrowRight: () => pan(-64, 0),
  ShiftArrowUp: () => pan(0, 64),
  ShiftArrowDown: () => pan(0, -64),
};
document.onkeydown = (event) => {
  const action = (event.shiftKey && keys[`Shift${event.key}`]) || keys[event.key];
  const isForControl = event.target === speed || (event.key === " " && event.target instanceof HTMLButtonElement);
  if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

/** A pointer's place in pixels of the screen, from the middle of the cells. @param {MouseEvent} event */
const placeOf = (event) => [event.offsetX * devicePixelRatio - cells.width / 2, event.offsetY * devicePixelRatio - cells.height / 2];

/** The place of each finger or mouse that is down. One drags, and two pinch. @type {Map<number, number[]>} */
const pointers = new Map();
cells.addEventListener("pointerdown", (event) => {
  cells.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, placeOf(event));
});
cells.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
cells.addEventListener("pointermove", (event) => {
  const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
  if (!before) return;
  pointers.set(event.pointerId, now);
  const other = [...pointers.values()].find((place) => place !== now);
  if (!other) return pan(now[0] - before[0], now[1] - before[1]);
  const [was, is] = [before, now].map(([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1);
  zoom(is / was, other[0], other[1]);
});
cells.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(1.002 ** -event.deltaY, ...placeOf(event));
});

/** Goes to the frame under a pointer that is pressed on the curve. @param {PointerEvent} event */
function seek(event) {
  const margin = parseFloat(getComputedStyle(curve).paddingLeft);
  if (event.buttons) goTo(Math.round(((event.offsetX - margin) / (curve.clientWidth - 2 * margin)) * (frames - 1)));
}
curve.addEventListener("pointerdown", seek);
curve.addEventListener("pointermove", seek);

slider.max = String(frames - 1);
slider.oninput = () => goTo(Number(slider.value));
for (const rate of [...new Set([1, 3, 10, 30, 60, 200, 1000, settings.rate])].sort((one, other) => one - other)) {
  speed.add(new Option(`${rate} fps`, String(rate), false, rate === settings.rate));
}
speed.onchange = () => changeSpeed(0);
prefersDark.onchange = () => show(shown);

const resizer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const [width, height] = [contentRect.width, contentRect.height].map((side) => Math.round(side * devicePixelRatio));
    Object.assign(target, { width, height });
  }
  show(shown);
});
resizer.observe(cells);
resizer.observe(curve);
show(0);
setPlaying(frames > 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
