// How the map's points look. A `level` is an entry of the legend: a name, a colour and a shape.

// Okabe and Ito's colours, which colour-blind readers can tell apart. With five shapes they mark 30 classes.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const SHAPES = [d3.symbolCircle, d3.symbolTriangle, d3.symbolSquare, d3.symbolCross, d3.symbolStar];
const UNKNOWN = { colour: "#b6bfc8", shape: d3.symbolCircle };
const CALLED = { shape: d3.symbolDiamond2, colour: INK };
const NOT_CALLED = { shape: d3.symbolDiamond2, colour: "white", outline: INK };
const MOST_LEVELS = COLOURS.length * SHAPES.length;
const FEWEST_TO_BIN = 9; // A column of numbers with fewer distinct values is a grade or a batch.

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
