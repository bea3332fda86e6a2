// Finds a file by a part of its path: in the chunks that hold it, or with the reason why none does.

const MOST_MATCHES = 100;

/** Each `{ path, note, click }` whose path holds the text. Only those that are in a chunk have a `click`. */
function matchesOf(wanted) {
  const isMatch = (path) => path.toLowerCase().includes(wanted);
  const matches = [];
  for (const chunk of chunks) {
    chunk.parts.forEach((part, at) => {
      const note = `chunk ${chunk.id}, lines ${part.lines.map(lineRange).join(", ")}`;
      if (isMatch(part.path)) matches.push({ path: part.path, note, click: () => openChunk(chunk, at) });
    });
  }
  for (const chunk of chunks.filter(({ file }) => isMatch(file))) {
    matches.push({ path: chunk.file, note: `chunk ${chunk.id}`, click: () => openChunk(chunk) });
  }
  for (const { path } of data.omitted.files.filter((file) => isMatch(file.path))) {
    matches.push({ path, note: "not in this pack" });
  }
  for (const { path, reason } of manifest.skipped) {
    // A skipped folder is one entry, which stands for every path in it.
    const holdsWanted = wanted.startsWith(`${path.toLowerCase().replace(/\/$/, "")}/`);
    if (isMatch(path) || holdsWanted) matches.push({ path, note: `skipped: ${reason}` });
  }
  return matches;
}

function matchRow({ path, note, click }) {
  const cells = [element("span", { title: path }, path), element("span", { className: "note" }, note)];
  return click ? element("button", { onclick: click }, ...cells) : element("div", {}, ...cells);
}

function showMatches(typed) {
  const wanted = typed.toLowerCase().replaceAll("\\", "/").replace(/^\.\//, "");
  const matches = wanted ? matchesOf(wanted) : [];
  byId("chunks").hidden = wanted !== "";
  byId("matches").replaceChildren(...matches.slice(0, MOST_MATCHES).map(matchRow));
  let status = "";
  if (wanted && matches.length === 0) status = `No path holds “${typed}”, whether packed or skipped.`;
  if (matches.length > MOST_MATCHES) status = `The first ${MOST_MATCHES} of ${number(matches.length)} matches.`;
  byId("search-status").textContent = status;
}

function setUpSearch() {
  const input = byId("search");
  input.oninput = () => showMatches(input.value.trim());
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    // Otherwise the same key would press the reader's first button.
    event.preventDefault();
    byId("matches").querySelector("button")?.click();
  };
}
