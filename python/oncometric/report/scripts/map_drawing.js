// Draws the map. A point has an `id`, a place `x` and `y` from 0 to 1, and the training points that are its `neighbours`.

const MOST_TO_SPREAD = 800; // Beyond this there is no room for every point, and readers zoom instead.
const MAP_MARGIN = 16;
const UNDER_THE_BUTTONS = 48;
const LINE_HEIGHT = 18;
const LARGEST_RADIUS = 4.6;
const LEADER = 28;

const radiusFor = (count, width) => Math.min(Math.max(width / 9 / Math.sqrt(count), 1.6), LARGEST_RADIUS);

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
function drawClassNames(training, view) {
  const { pixel, width } = view;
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
  return layer(view, "labels", [
    Plot.text(placed, { x: "x", y: "y", text: "name", fill: INK, stroke: "white", strokeWidth: 4 }),
  ]);
}

// Names stand in a column beside the group that they name, so that they cannot overprint.
function callouts(named, chosen, { pixel, width, height }) {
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

// One of the map's two layers. `view` has its size, and gives each point's `pixel`.
function layer({ width, height }, className, marks) {
  const scale = { type: "identity", axis: null };
  return Plot.plot({ width, height, margin: 0, style: STYLE, x: scale, y: scale, className, marks });
}

const placeIn = ({ pixel }) => ({ x: (point) => pixel(point)[0], y: (point) => pixel(point)[1] });

// Points that look alike make one mark, which a browser styles once.
function dots(points, view, r, options = () => ({})) {
  return d3
    .groups(points, (point) => point.level)
    .map(([level, alike]) =>
      Plot.dot(alike, {
        ...placeIn(view),
        r,
        symbol: level.shape,
        fill: level.colour,
        stroke: level.outline ?? "white",
        strokeWidth: level.outline ? r / 3.5 : 0.5,
        ...options(level),
      }),
    );
}

function drawPoints(points, highlighted, view) {
  // The smaller set goes on top, where the larger cannot bury it.
  const sets = d3.sort(
    d3.groups(points, (point) => point.isNew),
    ([, set]) => -set.length,
  );
  const marks = sets.map(([isNew, set]) =>
    dots(set, view, Math.min(set[0].radius * Math.sqrt(view.magnification), 6), (level) => ({
      opacity: highlighted && level !== highlighted ? 0.1 : 0.9,
      className: isNew ? "new" : "training",
    })),
  );
  return layer(view, "points", marks);
}

// The chosen point and its neighbours, as far as they are in view.
function drawChosen(named, chosen, view) {
  const highlight = named.filter((point) => point === chosen);
  return layer(view, "labels", [
    named.length ? callouts(named, chosen, view) : null,
    Plot.dot(named, { ...placeIn(view), r: 8, fill: "white", stroke: INK, strokeWidth: 1, className: "rings" }),
    dots(named, view, LARGEST_RADIUS),
    Plot.dot(highlight, { ...placeIn(view), r: 11, fill: "#ffe066", stroke: INK, strokeWidth: 2 }),
    dots(highlight, view, LARGEST_RADIUS),
  ]);
}
