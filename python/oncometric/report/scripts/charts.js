// The charts. Each element with a `data-chart` holds its data as JSON, and is drawn again when its width changes.

const INK = "#1b2733";
const SOFT = "#55626f";
const ACCENT = "#14598c";
const STYLE = { fontSize: "12px", fontFamily: "inherit", color: SOFT };
const CHARACTER_WIDTH = 8; // Pixels, on the generous side, for deciding how much of a name fits.
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

// Cut from the middle, since long names often differ only at their ends.
function shorten(text, pixels) {
  const most = Math.floor(pixels / CHARACTER_WIDTH);
  if (text.length <= most) return text;
  const half = Math.floor((most - 1) / 2);
  return half < 2 ? "" : `${text.slice(0, half)}…${text.slice(-half)}`;
}

// A row for each group: its name, its samples if it has any, and its mean with an interval.
function strips({ rows, guides, label, shares }, width) {
  const points = rows.flatMap((row, place) =>
    row.points.map(([sample, value], n) => ({ sample, value, y: place + 0.32 + 0.4 * ((0.5 + n * GOLDEN_RATIO) % 1) })),
  );
  const means = rows.map((row, place) => ({ ...row, y: place + (points.length ? 0.86 : 0.68) }));
  const names = { y: (_, place) => place, text: (row) => shorten(row.name, width - 40) };
  return Plot.plot({
    width,
    height: rows.length * (points.length ? 92 : 44) + 48,
    margin: 20,
    marginTop: 4,
    marginBottom: 44,
    style: STYLE,
    x: { label, labelAnchor: "center", labelArrow: false, grid: true, nice: true, ...(shares && PERCENT_AXIS) },
    y: { axis: null, domain: [rows.length, 0] },
    marks: [
      Plot.ruleY(d3.range(rows.length), { strokeOpacity: 0.25 }),
      Plot.ruleX(guides, { strokeDasharray: "4 4" }),
      Plot.text(rows, { ...names, frameAnchor: "left", dy: 11, fill: INK, stroke: "white", strokeWidth: 5 }),
      Plot.dot(points, { x: "value", y: "y", r: 4, fill: ACCENT, fillOpacity: 0.55, title: "sample" }),
      Plot.ruleY(means, { x1: "low", x2: "high", y: "y", stroke: INK, strokeWidth: 2 }),
      Plot.dot(means, { x: "mean", y: "y", r: 4, fill: "white", stroke: INK, strokeWidth: 2 }),
    ],
  });
}

const PERCENT_AXIS = { domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], tickFormat: ".0%", grid: true };
const FRAME = { height: 280, marginTop: 34, marginLeft: 44, marginRight: 20, marginBottom: 44, style: STYLE };
const BELOW = { labelAnchor: "center", labelArrow: false };

function calibration(bins, width) {
  return Plot.plot({
    ...FRAME,
    width,
    x: { ...PERCENT_AXIS, ...BELOW, label: "Probability given to the best class" },
    y: { ...PERCENT_AXIS, label: "Share that were right", labelArrow: false },
    r: { range: [2, 13] },
    marks: [
      Plot.line([0, 1], { x: Plot.identity, y: Plot.identity, strokeDasharray: "4 4", strokeWidth: 1 }),
      Plot.text(["too cautious"], { frameAnchor: "top-left", dx: 8, dy: 8 }),
      Plot.text(["too sure"], { frameAnchor: "bottom-right", dx: -8, dy: -8 }),
      Plot.dot(bins, { x: "probability", y: "accuracy", r: "samples", fill: ACCENT, fillOpacity: 0.55 }),
    ],
  });
}

function panels(sizes, width) {
  const place = { x: "genes", y: "accuracy" };
  return Plot.plot({
    ...FRAME,
    width,
    x: { ...BELOW, type: "point", label: "Genes in the panel", tickFormat: ",d" },
    y: { ...PERCENT_AXIS, label: "Accuracy", labelArrow: false },
    marks: [
      Plot.line(sizes, { ...place, sort: "genes", stroke: ACCENT }),
      Plot.dot(sizes, { ...place, fill: ACCENT, r: 4 }),
    ],
  });
}

// A column for each sample, with a band for each pair of its quantiles. The samples of a class stand together.
function spread({ quantiles, classes, label }, width) {
  const gap = quantiles.length < width / 5 ? 0.1 : 0;
  const column = { x1: (_, n) => n + gap, x2: (_, n) => n + 1 - gap, shapeRendering: "crispEdges" };
  const band = (low, high, fill, more) =>
    Plot.rect(quantiles, { ...column, y1: (row) => row[low], y2: (row) => row[high], fill, ...more });
  const columns = Math.max(quantiles.length, 12);
  const room = (group) => ((group.end - group.start) / columns) * (width - FRAME.marginLeft) - 6;
  return Plot.plot({
    ...FRAME,
    width,
    height: 220,
    marginRight: 0,
    marginBottom: 24,
    x: { axis: null, domain: [0, columns] },
    y: { label, labelArrow: false, grid: true, nice: true },
    marks: [
      band(0, 4, "#d3e1ec"),
      band(1, 3, "#86aecd"),
      band(2, 2, "#123c5c", { insetTop: -1, insetBottom: -1 }),
      Plot.ruleX(classes.slice(1), { x: "start", insetBottom: -18 }),
      Plot.text(classes, {
        x: (group) => (group.start + group.end) / 2,
        text: (group) => shorten(group.name, room(group)),
        frameAnchor: "bottom",
        dy: 18,
      }),
    ],
  });
}

const dataOf = (element) => JSON.parse(element.querySelector("script[type='application/json']").textContent);

function whenWidthChanges(element, draw) {
  let drawn;
  const check = () => element.clientWidth && element.clientWidth !== drawn && draw((drawn = element.clientWidth));
  check();
  addEventListener("resize", check);
}

function drawCharts() {
  const kinds = { strips, calibration, panels, spread };
  for (const element of document.querySelectorAll("[data-chart]")) {
    const data = dataOf(element);
    whenWidthChanges(element, (width) => element.replaceChildren(kinds[element.dataset.chart](data, width)));
  }
}
