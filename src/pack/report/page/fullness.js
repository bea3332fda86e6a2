// Each chunk against both limits: as columns for the whole pack at a glance, and as a list.

const MEASURES = [["tokens", "token"], ["tools", "tool"]];

function setUpFullness() {
  const LABEL_WIDTH = 48;
  let step;
  const draw = (pen, { width, height }, theme, pointed) => {
    step = (width - LABEL_WIDTH) / chunks.length;
    const gap = step > 4 ? Math.min(step / 5, 4) : 0;
    const tall = height / 2 - 6;
    MEASURES.forEach(([measure], row) => {
      const floor = row === 0 ? tall : height;
      pen.fillStyle = theme.faint;
      pen.fillText(measure, 0, floor - tall / 2);
      for (const chunk of chunks) {
        const x = LABEL_WIDTH + (chunk.id - 1) * step;
        const filled = (tall * chunk[measure]) / limits[measure];
        pen.fillStyle = theme.page;
        pen.fillRect(x, floor - tall, step - gap, tall - filled);
        // Thin columns of many colours would run together into grey.
        pen.fillStyle = chunk === pointed ? theme.ink : gap > 0 ? theme.colourOf(chunk) : theme.uses;
        pen.fillRect(x, floor - filled, step - gap, filled);
      }
    });
  };
  const find = (x) => {
    const chunk = chunks[Math.floor((x - LABEL_WIDTH) / step)];
    return chunk && { chunk, tip: `${chunk.file}\n${chunkFacts(chunk)}` };
  };
  chart(byId("fullness"), draw, find);
  const most = MEASURES.map(([measure, noun]) => counted(limits[measure], noun)).join(" and ");
  byId("limits").textContent = `A chunk holds at most ${most}. Tools are public definitions.`;
}

function chunkRow(chunk) {
  const meters = MEASURES.map(([measure, noun]) => {
    const style = `--share: ${(100 * chunk[measure]) / limits[measure]}%`;
    return element("span", { className: "meter", style }, counted(chunk[measure], noun));
  });
  const properties = { style: `--colour: ${chunkColour(chunk)}`, onclick: () => openChunk(chunk) };
  const swatch = element("span", { className: "swatch" });
  return element("button", properties, swatch, element("span", { className: "name" }, chunk.file), ...meters);
}

function setUpChunkList() {
  for (const chunk of chunks) byId("chunks").append(chunkRow(chunk));
}
