// Which chunks have been copied. The browser remembers their hashes, so the marks outlast a reload, and a chunk that a
// later pack has changed loses its mark.

const PROGRESS_KEY = `codebale copied ${location.pathname}`;
const copiedHashes = new Set(storedHashes());

const isCopied = (chunk) => copiedHashes.has(chunk.hash);

function storedHashes() {
  try {
    return [...JSON.parse(localStorage.getItem(PROGRESS_KEY) ?? "[]")];
  } catch {
    // A browser may keep its storage from a page. The marks then last until the page is closed.
    return [];
  }
}

function saveProgress() {
  showProgress();
  try {
    localStorage.setItem(PROGRESS_KEY, JSON.stringify(chunks.filter(isCopied).map((chunk) => chunk.hash)));
  } catch {
    // As above.
  }
}

function markCopied(chunk) {
  copiedHashes.add(chunk.hash);
  saveProgress();
}

const progressText = () => `${number(chunks.filter(isCopied).length)} of ${counted(chunks.length, "chunk")} copied`;

function showProgress() {
  const next = chunks.find((chunk) => !isCopied(chunk));
  const hasStarted = chunks.some(isCopied);
  byId("progress-text").textContent = progressText();
  Object.assign(byId("progress-bar"), { max: chunks.length, value: chunks.filter(isCopied).length });
  byId("resume").hidden = !next;
  byId("resume").textContent = `${hasStarted ? "Go on" : "Start"} with chunk ${next?.id}`;
  byId("resume").onclick = () => openChunk(next);
  byId("clear-marks").hidden = !hasStarted;
  chunks.forEach((chunk, at) => byId("chunks").children[at].classList.toggle("copied", isCopied(chunk)));
}

function setUpProgress() {
  byId("clear-marks").onclick = () => {
    copiedHashes.clear();
    saveProgress();
  };
  showProgress();
}
