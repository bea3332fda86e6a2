// Uses a report as a person would. Each function gives what it has seen.

const find = (selector) => document.querySelector(selector);
const textOf = (selector) => find(selector).textContent;

async function show(steps) {
  try {
    const seen = await steps();
    if (seen) document.title = JSON.stringify(seen);
  } catch (error) {
    document.title = `${error.stack}`;
  }
}

function type(text) {
  find("#search").value = text;
  find("#search").dispatchEvent(new Event("input"));
}

function openFile(path) {
  type(path);
  find("#search").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
}

const progress = () => [textOf("#progress-text"), textOf("#resume"), document.querySelectorAll(".copied").length];

async function copyAndReload() {
  if (sessionStorage.seen) {
    const afterReload = progress();
    find("#clear-marks").click();
    return { ...JSON.parse(sessionStorage.seen), afterReload, afterClearing: progress() };
  }
  // A browser gives its clipboard only to a real click.
  let clipboard;
  navigator.clipboard.writeText = async (text) => (clipboard = text);
  find("#resume").click();
  find("#copy-next").click();
  await new Promise((resolve) => setTimeout(resolve));
  sessionStorage.seen = JSON.stringify({ clipboard, reader: textOf("#reader-title") });
  location.reload();
}

function search() {
  openFile("B.TXT");
  const marked = textOf("#text mark");
  type("node_modules/left/index.js");
  const skipped = textOf("#matches");
  type("zebra");
  return { marked, skipped, absent: textOf("#search-status") };
}

function linksAndFolders() {
  openFile("cart.py");
  return { links: [textOf("#reader-uses"), textOf("#reader-users")], folder: textOf("#folders button") };
}
