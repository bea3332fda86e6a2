// The figures and lists: the totals, the comparison, and what was left out.

function showTotals() {
  const files = new Set(chunks.flatMap((chunk) => chunk.parts.filter((part) => part.hash).map((part) => part.path)));
  const tokens = sum(chunks, (chunk) => chunk.tokens);
  const totals = [
    ["files", files.size],
    ["chunks", chunks.length],
    [`tokens, ${manifest.encoding}`, tokens],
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
    ["imports_kept", "Imports kept in a piece", percent],
    ["outside_declared", "Outside names declared", percent],
  ];
  const addRow = (tag, cells) => byId("comparison").insertRow().append(...cells.map((cell) => element(tag, {}, cell)));
  addRow("th", ["", ...columns.map(([, title]) => title)]);
  for (const [figure, label, spell] of rows) {
    addRow("td", [label, ...columns.map(([way]) => spell(data.comparison[way][figure]))]);
  }
}

function showLeftOut() {
  const lists = [
    ["Redacted", manifest.redacted, ({ kind, path, line }) => [kind, `${path}:${line}`]],
    ["Dropped comments", manifest.dropped, ({ reason, path, lines }) => [reason, `${path}:${lineRange(lines)}`]],
    ["Skipped", manifest.skipped, ({ reason, path, rule }) => [reason, rule ? `${path}  (${rule})` : path]],
  ];
  const groups = new Map();
  for (const [what, entries, describe] of lists) {
    for (const [reason, place] of entries.map(describe)) {
      const title = `${what}: ${reason}`;
      if (!groups.has(title)) groups.set(title, []);
      groups.get(title).push(place);
    }
  }
  for (const [title, places] of groups) {
    const summary = element("summary", {}, title, element("b", {}, number(places.length)));
    const list = element("pre", { className: "scroll" }, places.join("\n"));
    byId("left-out").append(element("details", {}, summary, list));
  }
  if (groups.size === 0) byId("left-out").append("Nothing.");
}
