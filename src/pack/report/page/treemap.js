// The treemap of tokens: folders within folders, and a tile for each part of a file.

const TITLE_HEIGHT = 16;

function folderTree() {
  const folder = (name, parent) => ({ name, parent, tokens: 0, children: [], folders: new Map() });
  const root = folder(data.project);
  for (const chunk of chunks) {
    chunk.parts.forEach((part, at) => {
      const tokens = data.partTokens[chunk.id - 1][at];
      if (tokens === 0) return;
      const names = part.path.split("/");
      let parent = root;
      for (const name of names.slice(0, -1)) {
        if (!parent.folders.has(name)) {
          parent.folders.set(name, folder(name, parent));
          parent.children.push(parent.folders.get(name));
        }
        parent = parent.folders.get(name);
      }
      parent.children.push({ name: names.at(-1), tokens, chunk, part });
      for (let above = parent; above; above = above.parent) above.tokens += tokens;
    });
  }
  return root;
}

const holdsOneFolder = (node) => node.children?.length === 1 && node.children[0].children;
const lineage = (folder) => (folder.parent ? [...lineage(folder.parent), folder] : [folder]);

/** Lays nodes out in strips along the shorter side, and ends a strip when one more would make its tiles less square. */
function squarify(nodes, { x, y, width, height }, place) {
  const sorted = [...nodes].sort((a, b) => b.tokens - a.tokens);
  const scale = (width * height) / sum(sorted, (node) => node.tokens);
  const areas = sorted.map((node) => node.tokens * scale);
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    const side = Math.min(width, height);
    const worst = (area, last) => Math.max((areas[start] * side ** 2) / area ** 2, area ** 2 / (last * side ** 2));
    let area = areas[start];
    while (end < sorted.length && worst(area + areas[end], areas[end]) <= worst(area, areas[end - 1])) {
      area += areas[end++];
    }
    const thickness = area / side;
    const isColumn = width >= height;
    for (let at = start, offset = 0; at < end; at++) {
      const length = areas[at] / thickness;
      const inColumn = { x, y: y + offset, width: thickness, height: length };
      place(sorted[at], isColumn ? inColumn : { x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
}

/** The tiles of a folder, each after the one that it lies in. Only a folder with room for its name gets one. */
function layOut(folder, box, tiles = []) {
  squarify(folder.children, box, (node, { x, y, width, height }) => {
    let { name } = node;
    while (holdsOneFolder(node)) {
      node = node.children[0];
      name += `/${node.name}`;
    }
    if (node.chunk) {
      tiles.push({ node, name, x, y, width, height });
    } else if (width > 64 && height > 4 * TITLE_HEIGHT) {
      tiles.push({ node, name, x, y, width, height });
      layOut(node, { x: x + 3, y: y + TITLE_HEIGHT, width: width - 6, height: height - TITLE_HEIGHT - 3 }, tiles);
    } else {
      layOut(node, { x, y, width, height }, tiles);
    }
  });
  return tiles;
}

function drawTile(pen, theme, { node, name, x, y, width, height }, pointed) {
  const gap = Math.min(width, height) > 4 ? 1 : 0;
  pen.globalAlpha = pointed && node.chunk && node.chunk !== pointed ? 0.35 : 1;
  pen.fillStyle = node.chunk ? theme.colourOf(node.chunk) : theme.page;
  pen.fillRect(x, y, width - gap, height - gap);
  pen.strokeStyle = theme.line;
  if (!node.chunk) pen.strokeRect(x + 0.5, y + 0.5, width - 2, height - 2);
  if (width < 40 || height < TITLE_HEIGHT) return;
  pen.save();
  pen.beginPath();
  pen.rect(x, y, width - 4, height);
  pen.clip();
  pen.fillStyle = node.chunk ? theme.ink : theme.faint;
  pen.fillText(node.chunk ? name : `${name}/`, x + 4, y + 9);
  // A number that is cut short would read as another.
  const tokens = number(node.tokens);
  if (!node.chunk && pen.measureText(`${name}/  ${tokens}`).width < width - 10) {
    pen.fillText(tokens, x + width - 6 - pen.measureText(tokens).width, y + 9);
  }
  if (node.chunk && height > 2 * TITLE_HEIGHT && pen.measureText(`chunk ${node.chunk.id}`).width < width - 8) {
    pen.globalAlpha *= 0.65;
    pen.fillText(`chunk ${node.chunk.id}`, x + 4, y + 23);
  }
  pen.restore();
}

/** A button for each folder in this one, the largest first, for those who have no mouse or whose tile is too small. */
function folderButtons(folder, zoom) {
  const inner = [...folder.folders.values()].sort((a, b) => b.tokens - a.tokens);
  return inner.map((node) => {
    const tokens = element("span", { className: "note" }, number(node.tokens));
    return element("button", { onclick: () => zoom(node) }, `${node.name}/ `, tokens);
  });
}

function setUpTreemap() {
  let shown;
  let layout = { tiles: [] };
  const draw = (pen, size, theme, pointed) => {
    if (layout.folder !== shown || layout.width !== size.width) {
      layout = { folder: shown, width: size.width, tiles: layOut(shown, { x: 0, y: 0, ...size }) };
    }
    for (const tile of layout.tiles) drawTile(pen, theme, tile, pointed);
  };
  const find = (x, y) => {
    const holds = (tile) => x >= tile.x && x < tile.x + tile.width && y >= tile.y && y < tile.y + tile.height;
    const node = layout.tiles.findLast(holds)?.node;
    if (!node) return undefined;
    const { chunk, part } = node;
    const tokens = counted(node.tokens, "token");
    if (chunk) return { chunk, tip: `${part.path}\n${tokens} in chunk ${chunk.id}` };
    const path = lineage(node).slice(1).map(({ name }) => `${name}/`);
    return { tip: `${path.join("")}\n${tokens}`, click: () => zoom(node) };
  };
  const redraw = chart(byId("treemap"), draw, find);
  const zoom = (folder) => {
    shown = folder;
    const steps = lineage(folder).map((step) => element("button", { onclick: () => zoom(step) }, step.name));
    byId("trail").replaceChildren(...steps.flatMap((step) => ["/", step]).slice(1), counted(folder.tokens, "token"));
    byId("folders").replaceChildren(...folderButtons(folder, zoom));
    redraw();
  };
  let top = folderTree();
  while (holdsOneFolder(top)) top = top.children[0];
  zoom(top);
}
