// Draws the map. A point has an `id`, a place `x` and `y` from 0 to 1, and the training points that are its `neighbours`.

// Okabe and Ito's colours, which colour-blind readers can tell apart. With five shapes they mark 30 classes.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const SHAPES = [d3.symbolCircle, d3.symbolTriangle, d3.symbolSquare, d3.symbolCross, d3.symbolStar];
const UNKNOWN = { colour: "#b6bfc8", shape: d3.symbolCircle };
const MOST_LEVELS = COLOURS.length * SHAPES.length;
const FEWEST_TO_BIN = 9; // A column of numbers with fewer distinct values is a grade or a batch.
const MOST_TO_SPREAD = 800; // Beyond this there is no room for every point, and readers zoom instead.
const MAP_MARGIN = 16;
const UNDER_THE_BUTTONS = 48;
const LINE_HEIGHT = 18;
const LEADER = 28;

// The entries of the legend for one column, each with the test of whether it holds a value.
function levelsOf(values, isClass) {
  const known = values.filter((value) => value !== "");
  const distinct = d3.groupSort(
    known,
    (group) => -group.length,
    (value) => value,
  );
  const numeric = !isClass && distinct.length >= FEWEST_TO_BIN && distinct.every((value) => Number.isFinite(+value));
  const levels = numeric ? ranges(known.map(Number)) : categories(distinct.slice(0, MOST_LEVELS));
  const rest = {
    ...UNKNOWN,
    name: distinct.length > MOST_LEVELS && !numeric ? "others" : "not given",
    holds: () => true,
  };
  return values.every((value) => levels.some((level) => level.holds(value))) ? levels : [...levels, rest];
}

function categories(names) {
  return names.sort(inNaturalOrder).map((name, n) => ({
    name,
    colour: COLOURS[n % COLOURS.length],
    shape: SHAPES[n % SHAPES.length],
    holds: (value) => value === name,
  }));
}

function ranges(numbers) {
  const bins = d3.bin().thresholds(5)(numbers);
  return bins.map(({ x0, x1 }, n) => ({
    name: n < bins.length - 1 ? `${x0} to under ${x1}` : `${x0} or more`,
    colour: d3.interpolateViridis(0.9 * (1 - n / (bins.length - 1))),
    shape: d3.symbolCircle,
    holds: (value) => value !== "" && +value >= x0 && (+value < x1 || n === bins.length - 1),
  }));
}

const radiusFor = (count, width) => Math.min(Math.max(width / 9 / Math.sqrt(count), 1.6), 4.6);

// Gives each point its pixel `at`. If there is room, points are nudged so that none covers another.
function settle(training, newSamples, width, height) {
  const points = [...training, ...newSamples];
  const x = d3.scaleLinear([MAP_MARGIN, width - MAP_MARGIN]);
  const y = d3.scaleLinear([UNDER_THE_BUTTONS, height - MAP_MARGIN]);
  const nodes = points.map((point) => ({ x: x(point.x), y: y(point.y), point }));
  const crowd = points.length <= MOST_TO_SPREAD ? points.length : training.length;
  const radius = radiusFor(crowd, width);
  if (crowd <= MOST_TO_SPREAD) {
    d3.forceSimulation(nodes.slice(0, crowd))
      .force(
        "apart",
        d3.forceCollide(({ point }) => radius * (point.isNew ? 1.45 : 1.15)),
      )
      .force("x", d3.forceX((node) => node.x).strength(0.03))
      .force("y", d3.forceY((node) => node.y).strength(0.03))
      .stop()
      .tick(60);
  }
  x.domain(d3.extent(nodes, (node) => node.x));
  y.domain(d3.extent(nodes, (node) => node.y));
  nodes.forEach(({ point, ...node }, n) => {
    point.at = [x(node.x), y(node.y)];
    point.radius = n < crowd ? radius : radiusFor(points.length, width);
  });
}

// A class's name stands above the thick of its patients, unless it would cover the name of a larger class.
function classNames(training, pixel, width) {
  const placed = [];
  for (const members of d3.sort(d3.group(training, (point) => point.level).values(), (group) => -group.length)) {
    const middle = [0, 1].map((axis) => d3.median(members, (point) => pixel(point)[axis]));
    const distance = (point) => Math.hypot(pixel(point)[0] - middle[0], pixel(point)[1] - middle[1]);
    const thick = d3.sort(members, distance).slice(0, Math.ceil(0.75 * members.length));
    const name = shorten(members[0].level.name, width / 4);
    const reach = (name.length * CHARACTER_WIDTH) / 2;
    const x = Math.min(Math.max(middle[0], reach), width - reach);
    const y = d3.min(thick, (point) => pixel(point)[1]) - 0.8 * LINE_HEIGHT;
    const covers = (other) => Math.abs(other.x - x) < other.reach + reach && Math.abs(other.y - y) < LINE_HEIGHT;
    if (y > 0 && !placed.some(covers)) placed.push({ name, x, y, reach });
  }
  return Plot.text(placed, { x: "x", y: "y", text: "name", fill: INK, stroke: "white", strokeWidth: 4 });
}

// Names stand in a column beside the group that they name, so that they cannot overprint.
function callouts(named, chosen, pixel, width, height) {
  const [left, right] = d3.extent(named, (point) => pixel(point)[0]);
  const toRight = width - right > left;
  const room = Math.max((toRight ? width - right : left) - LEADER - 8, 0.4 * width);
  const x = toRight ? width - room - 8 : room + 8;
  const span = (named.length - 1) * LINE_HEIGHT;
  const middle = d3.mean(named, (point) => pixel(point)[1]);
  const top = Math.min(Math.max(middle - span / 2, LINE_HEIGHT), height - span - LINE_HEIGHT);
  const labels = d3.sort(named, (point) => pixel(point)[1]).map((point, n) => ({ point, x, y: top + n * LINE_HEIGHT }));
  const text = {
    x: "x",
    y: "y",
    text: ({ point }) => shorten(point.id, room),
    textAnchor: toRight ? "start" : "end",
    dx: toRight ? 4 : -4,
    fill: INK,
    className: "names",
  };
  const target = { x2: ({ point }) => pixel(point)[0], y2: ({ point }) => pixel(point)[1] };
  const longest = d3.max(labels, (label) => text.text(label).length) * CHARACTER_WIDTH + 8;
  const backing = {
    x1: x,
    x2: toRight ? x + longest : x - longest,
    y1: top - LINE_HEIGHT / 2,
    y2: top + span + LINE_HEIGHT / 2,
  };
  return [
    Plot.rect([null], { ...backing, fill: "white", fillOpacity: 0.7, r: 4 }),
    Plot.link(labels, { x1: "x", y1: "y", ...target, strokeWidth: 0.7 }),
    Plot.text(
      labels.filter(({ point }) => point !== chosen),
      text,
    ),
    Plot.text(
      labels.filter(({ point }) => point === chosen),
      { ...text, fontWeight: "bold" },
    ),
  ];
}

function drawMap({ points, chosen, highlighted, byClass, zoom, width, height }) {
  const pixel = (point) => zoom.apply(point.at);
  const inView = (point) => pixel(point).every((along, axis) => along >= 0 && along <= [width, height][axis]);
  const radius = (point) => Math.min(point.radius * Math.sqrt(zoom.k), 6);
  const place = { x: (point) => pixel(point)[0], y: (point) => pixel(point)[1] };
  const opacity = (point) => (highlighted && point.level !== highlighted ? 0.1 : chosen?.at ? 0.6 : 0.9);
  const dots = (some, options) =>
    Plot.dot(some, {
      ...place,
      r: radius,
      symbol: (point) => (point.isNew ? d3.symbolDiamond2 : point.level.shape),
      fill: (point) => (point.isNew ? (point.called ? INK : "white") : point.level.colour),
      stroke: (point) => (point.isNew && !point.called ? INK : "white"),
      strokeWidth: (point) => (point.isNew && !point.called ? radius(point) / 3.5 : 0.5),
      ...options,
    });
  const shown = points.filter(inView);
  // The smaller set goes on top, where the larger cannot bury it.
  const sets = d3.sort(d3.group(shown, (point) => point.isNew).values(), (set) => -set.length);
  const named = chosen?.at ? [chosen, ...chosen.neighbours].filter(inView) : [];
  const highlight = named.filter((point) => point === chosen);
  return Plot.plot({
    width,
    height,
    margin: 0,
    style: STYLE,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    r: { type: "identity" },
    marks: [
      sets.map((set) => dots(set, { opacity, className: set[0].isNew ? "new" : "training" })),
      named.length ? callouts(named, chosen, pixel, width, height) : null,
      byClass && !named.length
        ? classNames(
            shown.filter((point) => !point.isNew),
            pixel,
            width,
          )
        : null,
      Plot.dot(named, { ...place, r: 8, fill: "white", stroke: INK, strokeWidth: 1, className: "rings" }),
      dots(named, { r: 4.6 }),
      Plot.dot(highlight, { ...place, r: 11, fill: "#ffe066", stroke: INK, strokeWidth: 2 }),
      dots(highlight, { r: 4.6 }),
    ],
  });
}
