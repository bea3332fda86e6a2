// Puts the page together.

document.title = `${data.project}: codebale report`;
byId("project").textContent = data.project;
if (data.embedded < chunks.length) {
  addNotice(
    `This pack is too large for one page. Every chunk is drawn, but only the first ${number(data.embedded)} of ` +
      `${number(chunks.length)} can be read here. To print another: codebale show N`,
  );
}
showShortfalls();
showOmittedShare();
showTotals();
showComparison();
showLeftOut();
setUpReader();
setUpChunkList();
setUpProgress();
setUpSearch();
setUpTreemap();
setUpFullness();
setUpGraph();
