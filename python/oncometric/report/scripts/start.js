// Brings to life whichever sections this report has, and ties the table to the map.

drawCharts();

const [tableSection, mapSection] = ["#calls", "#map"].map((id) => document.querySelector(id));
const table = tableSection && new SampleTable(tableSection);
const map = mapSection && new PatientMap(mapSection, table);

if (table && map) {
  tableSection.addEventListener("click", ({ target }) => {
    if (target.matches("button.locate")) map.show(target.closest("tr").dataset.sample);
  });
  table.search.addEventListener("input", () => {
    if (table.shown.length === 1) map.chooseNew(table.shown[0].dataset.sample);
  });
}

// A card links to its own sample as #sample=ID.
function followLink() {
  const sample = new URLSearchParams(location.hash.slice(1)).get("sample");
  if (!table?.rowOf(sample)) return;
  if (map) return map.show(sample);
  table.search.value = sample;
  table.update();
  tableSection.scrollIntoView();
}
followLink();
addEventListener("hashchange", followLink);
