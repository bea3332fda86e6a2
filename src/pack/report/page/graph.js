// The links between chunks, which stand in order around a circle.

/** More would be a blur. The chunk that is pointed at still shows all of its own. */
const MOST_LINKS_AT_REST = 200;
const MOST_LABELS = 36;
const MOST_NAMES_IN_TIP = 5;

function namesInTip(others) {
  const names = others.slice(0, MOST_NAMES_IN_TIP).map(({ other }) => other.file);
  if (others.length > MOST_NAMES_IN_TIP) names.push(`and ${number(others.length - MOST_NAMES_IN_TIP)} more`);
  return names.join(", ") || "no other chunk";
}

function setUpGraph() {
  const turn = (2 * Math.PI) / chunks.length;
  let circle;
  const place = (chunk, scale = 1) => [
    circle.x + circle.radius * scale * Math.sin((chunk.id - 1) * turn),
    circle.y - circle.radius * scale * Math.cos((chunk.id - 1) * turn),
  ];
  const drawLink = (pen, { from, to, weight }, colour, alpha) => {
    const strength = Math.sqrt(weight / links[0].weight);
    Object.assign(pen, { strokeStyle: colour, globalAlpha: alpha, lineWidth: 0.6 + 3.5 * strength });
    pen.beginPath();
    pen.moveTo(...place(from));
    // The two directions bend differently, so that neither hides the other.
    const bend = from.id < to.id ? 0.3 : 0.55;
    pen.bezierCurveTo(...place(from, bend), ...place(to, bend), ...place(to));
    pen.stroke();
  };
  const draw = (pen, { width, height }, theme, pointed) => {
    circle = { x: width / 2, y: height / 2, radius: Math.min(width, height) / 2 - 34 };
    for (const link of links.slice(0, MOST_LINKS_AT_REST)) {
      drawLink(pen, link, theme.colourOf(link.to), pointed ? 0.08 : 0.6);
    }
    for (const link of links.filter(({ from, to }) => from === pointed || to === pointed)) {
      drawLink(pen, link, link.from === pointed ? theme.uses : theme.used, 0.8);
    }
    Object.assign(pen, { globalAlpha: 1, textAlign: "center" });
    const dot = Math.max(1.5, Math.min(10, circle.radius * turn * 0.45));
    for (const chunk of chunks) {
      pen.fillStyle = chunk === pointed ? theme.ink : theme.colourOf(chunk);
      pen.beginPath();
      pen.arc(...place(chunk), dot, 0, 2 * Math.PI);
      pen.fill();
      pen.fillStyle = theme.faint;
      if (chunk.id % Math.ceil(chunks.length / MOST_LABELS) === 0) {
        pen.fillText(chunk.id, ...place(chunk, 1 + (dot + 13) / circle.radius));
      }
    }
    if (links.length === 0) pen.fillText("No chunk uses another.", circle.x, circle.y);
    pen.textAlign = "left";
    if (links.length > MOST_LINKS_AT_REST) {
      pen.fillText(`The strongest ${MOST_LINKS_AT_REST} of ${number(links.length)} links`, 0, height - 8);
    }
  };
  const find = (x, y) => {
    if (Math.abs(Math.hypot(x - circle.x, y - circle.y) - circle.radius) > 30) return undefined;
    const chunk = chunks.at(Math.round(Math.atan2(x - circle.x, circle.y - y) / turn) % chunks.length);
    const tip = `${chunk.file}\nUses ${namesInTip(chunksUsedBy(chunk))}\nUsed by ${namesInTip(chunksUsing(chunk))}`;
    return { chunk, tip };
  };
  chart(byId("graph"), draw, find);
}
