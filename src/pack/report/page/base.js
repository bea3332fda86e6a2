// What every view shares. The scripts of this folder are joined into one module. Names and code reach the page only
// as text nodes or on a canvas, never as markup.

const byId = (id) => document.getElementById(id);
const embeddedValue = (id) => JSON.parse(byId(id).textContent);

const data = embeddedValue("data");
const { manifest } = data;
const { chunks, limits } = manifest;

const { format: number } = new Intl.NumberFormat("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, size) => items.reduce((total, item) => total + size(item), 0);
const lineRange = ([first, last]) => (first === last ? `${first}` : `${first}-${last}`);
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const darkMode = matchMedia("(prefers-color-scheme: dark)");

const chunkFacts = ({ tokens, tools }) =>
  `${number(tokens)} of ${number(limits.tokens)} tokens, ${number(tools)} of ${number(limits.tools)} tools`;

/** The strongest first. A link's weight is the number of definitions that one chunk uses from the other. */
const links = data.links.map(([from, to, weight]) => ({ from: chunks[from - 1], to: chunks[to - 1], weight }));
links.sort((a, b) => b.weight - a.weight);
const chunksUsedBy = (chunk) => links.filter(({ from }) => from === chunk).map((link) => ({ ...link, other: link.to }));
const chunksUsing = (chunk) => links.filter(({ to }) => to === chunk).map((link) => ({ ...link, other: link.from }));

// The golden angle keeps the hues of neighbours far apart, however many there are.
const chunkColour = (chunk, lightness = "var(--chunk-lightness)", chroma = "var(--chunk-chroma)") =>
  `oklch(${lightness} ${chroma} ${(110 + chunk.id * 137.508) % 360})`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showTip(text, { clientX, clientY }) {
  const tip = Object.assign(byId("tip"), { textContent: text, hidden: false });
  const fitsBelow = clientY + 18 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${fitsBelow ? clientY + 18 : clientY - tip.offsetHeight - 8}px`;
}

/**
 * Keeps a canvas sharp and in the page's colours, and gives a function that draws it anew.
 * `draw(pen, size, theme, chunk)` highlights the chunk that is pointed at, if any.
 * `find(x, y)` gives the `{ tip, chunk, click }` at a point, if anything is there. A click opens the chunk by default.
 */
function chart(canvas, draw, find) {
  let pointed;
  const redraw = () => {
    const size = { width: canvas.clientWidth, height: canvas.clientHeight };
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
    const names = ["page", "ink", "faint", "line", "uses", "used", "chunk-lightness", "chunk-chroma"];
    const theme = Object.fromEntries(names.map((name) => [name, themed(`--${name}`)]));
    theme.colourOf = (chunk) => chunkColour(chunk, theme["chunk-lightness"], theme["chunk-chroma"]);
    draw(pen, size, theme, pointed);
  };
  const pointAt = (found, event) => {
    canvas.style.cursor = found ? "pointer" : "";
    byId("tip").hidden = true;
    if (found) showTip(found.tip, event);
    if (found?.chunk !== pointed) {
      pointed = found?.chunk;
      redraw();
    }
  };
  canvas.onpointermove = (event) => pointAt(find(event.offsetX, event.offsetY), event);
  canvas.onpointerleave = () => pointAt();
  canvas.onclick = (event) => {
    const found = find(event.offsetX, event.offsetY);
    pointAt();
    if (found?.click) found.click();
    else if (found) openChunk(found.chunk);
  };
  new ResizeObserver(redraw).observe(canvas);
  darkMode.addEventListener("change", redraw);
  return redraw;
}
