// The figures and lists: the totals, the comparison, and what was left out.

function showTotals() {
  const files = new Set(chunks.flatMap((chunk) => chunk.parts.filter((part) => part.hash).map((part) => part.path)));
  const tokens = sum(chunks, (chunk) => chunk.tokens);
  const totals = [
    ["files", files.size],
    ["chunks", chunks.length],
    [`tokens, ${manifest.encoding.tokenizer ?? manifest.encoding}`, tokens],
    ["tools", sum(chunks, (chunk) => chunk.tools)],
  ];
  if (manifest.budget) totals.push(["budget", manifest.budget]);
  const { name, safety_factor: factor } = manifest.model ?? {};
  if (factor) totals.push([`estimate for ${name}`, Math.floor(tokens * factor)]);
  for (const [label, count] of totals) {
    byId("totals").append(element("div", {}, element("dd", {}, number(count)), element("dt", {}, label)));
  }
}

function showComparison() {
  // A pack that leaves code out has no comparison, since the difference would not be a saving.
  if (!data.comparison) {
    byId("beside-dump").hidden = true;
    byId("what-was-left-out").classList.add("wide");
    return;
  }
  const percent = (share) => (share === null ? "–" : `${(100 * share).toFixed(1)}%`);
  const columns = [
    ["whole_dump", "Whole dump"],
    ["cut_by_tokens", "Cut by tokens"],
    ["path_order", "Cut at both limits"],
    ["pack", "codebale"],
  ];
  const rows = [
    ["pieces", "Pieces", number],
    ["tokens", "Tokens", number],
    ["over_tokens", `Over ${counted(limits.tokens, "token")}`, number],
    ["over_tools", `Over ${counted(limits.tools, "tool")}`, number],
    ["definitions_cut", "Functions cut in two", number],
    ["imports_kept", "Imports kept in a piece*", percent],
    ["outside_declared", "Outside names declared*", percent],
  ];
  const addRow = (tag, cells) => byId("comparison").insertRow().append(...cells.map((cell) => element(tag, {}, cell)));
  addRow("th", ["", ...columns.map(([, title]) => title)]);
  for (const [figure, label, spell] of rows) {
    addRow("td", [label, ...columns.map(([way]) => spell(data.comparison[way][figure]))]);
  }
}

/** Says at the top of the page what the task asked for and did not get. */
function showShortfalls() {
  for (const { what, shown, total, command } of manifest.shortfalls ?? []) {
    addNotice(element("b", {}, `${number(shown)} of ${number(total)} ${what}`), " shown. For all: ", commandText(command));
  }
}

/** Says at the top of the page how much of the tree's code the pack leaves out, if any. */
function showOmittedShare() {
  const omissions = Object.values(data.omitted).flat();
  if (omissions.length === 0) return;
  const tokens = sum(omissions, (omission) => omission.tokens);
  addNotice(
    `This pack leaves out ${number(tokens)} of the tree's ${number(data.treeTokens)} tokens. ` +
      "The end of this page says where. To see any of it: ",
    commandText("codebale read FILE:A-B"),
  );
}

/** One click selects all of a command. */
const commandText = (command) => element("code", {}, command);

function addNotice(...children) {
  byId("notices").append(element("p", {}, ...children));
  byId("notices").hidden = false;
}

function showLeftOut() {
  addOmissions("Files that are not in the pack", data.omitted.files);
  addOmissions("Lines left out of packed files", data.omitted.gaps);
  addOmissions("Folded bodies, values and docstrings", data.omitted.folds);
  addByReason("Redacted", manifest.redacted, ({ kind, path, line }) => ({ reason: kind, place: `${path}:${line}` }));
  addByReason("Dropped comments", manifest.dropped, ({ reason, path, lines }) => ({
    reason,
    place: `${path}:${lineRange(lines)}`,
  }));
  addByReason("Skipped", manifest.skipped, ({ reason, path, rule }) => ({
    reason,
    place: rule ? `${path}  (${rule})` : path,
  }));
  const inDoubt = (manifest.in_doubt ?? []).map(({ path, lines }) => `${path}:${lines.map(lineRange).join(", ")}`);
  if (inDoubt.length > 0) addList("Packed but not parsed, so definitions may be missed", inDoubt);
  if (!byId("left-out").hasChildNodes()) byId("left-out").append("Nothing.");
}

function addOmissions(title, omissions) {
  if (omissions.length === 0) return;
  const places = [];
  for (const { path, lines, tokens } of omissions) {
    const place = lines ? `${path}:${lineRange(lines)}` : path;
    places.push(`${place}  (${counted(tokens, "token")})`);
  }
  const tokens = sum(omissions, (omission) => omission.tokens);
  addList(`${title}: ${counted(tokens, "token")}`, places);
}

/** Adds a list for each reason. `describe` gives an entry's `{ reason, place }`. */
function addByReason(title, entries, describe) {
  const groups = new Map();
  for (const { reason, place } of entries.map(describe)) {
    if (!groups.has(reason)) groups.set(reason, []);
    groups.get(reason).push(place);
  }
  for (const [reason, places] of groups) addList(`${title}: ${reason}`, places);
}

function addList(title, places) {
  const summary = element("summary", {}, title, element("b", {}, number(places.length)));
  const list = element("pre", { className: "scroll" }, places.join("\n"));
  byId("left-out").append(element("details", {}, summary, list));
}
