// The dialog in which a chunk is read and copied.

/** No format has more characters in a heading before its path. */
const LONGEST_LEAD_IN = 100;

let chunkInReader;

/** Opens a chunk at its top, or at the part with this position. */
function openChunk(chunk, partAt) {
  chunkInReader = chunk;
  const isEmbedded = chunk.id <= data.embedded;
  byId("reader-title").textContent = `Chunk ${chunk.id} of ${chunks.length}: ${chunk.file}`;
  byId("reader-facts").textContent = `${chunkFacts(chunk)}, ${counted(chunk.parts.length, "part")}`;
  byId("copy").disabled = !isEmbedded;
  byId("copy-next").disabled = !isEmbedded;
  byId("copy-next").textContent = chunk.id < chunks.length ? "Copy and next" : "Copy and close";
  for (const [id, neighbour] of [["previous", chunks[chunk.id - 2]], ["next", chunks[chunk.id]]]) {
    Object.assign(byId(id), { disabled: !neighbour, onclick: () => openChunk(neighbour) });
  }
  showCopyStatus(isCopied(chunk) ? "This chunk has been copied." : "");
  showLinks(chunk);
  byId("text").textContent = isEmbedded ? chunkText(chunk) : chunkContents(chunk);
  if (!byId("reader").open) byId("reader").showModal();
  byId("text").scrollTo(0, 0);
  if (isEmbedded && partAt !== undefined) markPart(data.partStarts[chunk.id - 1][partAt], chunk.parts[partAt].path);
}

/** Marks the heading of the part that starts at this offset, and scrolls to it. */
function markPart(offset, path) {
  const text = byId("text").textContent;
  const start = offset + text.slice(offset).search(/[^\s,]/);
  // A format may have escaped the path, and then only the first line is marked.
  const pathAt = text.slice(start, start + LONGEST_LEAD_IN + path.length).indexOf(path);
  const end = pathAt >= 0 ? start + pathAt + path.length : start + text.slice(start).search(/\n|$/);
  const mark = element("mark", {}, text.slice(start, end));
  byId("text").replaceChildren(text.slice(0, start), mark, text.slice(end));
  mark.scrollIntoView({ block: "start", inline: "start" });
}

/** What `codebale show` prints. */
function chunkText(chunk) {
  return embeddedValue(`chunk-${chunk.id}`) + (manifest.prompt ? `\n${manifest.prompt}\n` : "");
}

function chunkContents(chunk) {
  const parts = chunk.parts.map((part) => `  ${part.path}, lines ${part.lines.map(lineRange).join(", ")}`);
  return [`This chunk's text is not in the page. To print it: codebale show ${chunk.id}`, "", ...parts].join("\n");
}

/** Names the chunks that this one uses and is used by, each with the number of definitions. */
function showLinks(chunk) {
  for (const [id, others] of [["reader-uses", chunksUsedBy(chunk)], ["reader-users", chunksUsing(chunk)]]) {
    const buttons = others.map(({ other, weight }) => {
      const properties = { title: counted(weight, "definition"), onclick: () => openChunk(other) };
      return element("button", properties, `${other.file} (${number(weight)})`);
    });
    byId(id).replaceChildren(...(buttons.length > 0 ? buttons : ["no other chunk"]));
  }
}

function showCopyStatus(text) {
  byId("copy-status").textContent = `${text} ${progressText()}.`.trimStart();
}

async function writeToClipboard() {
  try {
    await navigator.clipboard.writeText(byId("text").textContent);
    return true;
  } catch {
    // Browsers keep the clipboard from a page that came over plain HTTP.
    getSelection().selectAllChildren(byId("text"));
    return document.execCommand("copy");
  }
}

async function copyChunk(thenGoOn) {
  const chunk = chunkInReader;
  if (!(await writeToClipboard())) {
    showCopyStatus("Press Ctrl+C to copy.");
    return;
  }
  const next = chunks[chunk.id];
  if (thenGoOn && next) openChunk(next);
  if (thenGoOn && !next) byId("reader").close();
  noteCopied(chunk);
}

function noteCopied(chunk) {
  markCopied(chunk);
  showCopyStatus(`Chunk ${chunk.id} is on the clipboard.`);
}

function setUpReader() {
  const reader = byId("reader");
  byId("copy").onclick = () => copyChunk(false);
  byId("copy-next").onclick = () => copyChunk(true);
  byId("close").onclick = () => reader.close();
  reader.onpointerdown = (event) => event.target === reader && reader.close();
  reader.oncopy = () => {
    const isWhole = getSelection().toString().includes(byId("text").textContent.trim());
    if (isWhole && chunkInReader.id <= data.embedded) noteCopied(chunkInReader);
  };
}
