// The map's controls: finding and choosing a patient, colouring, and zooming. Users' text is only ever set as text.

const MOST_MATCHES = 8;
const INVITATION = "Search for a patient, or choose a point, to see who is near.";
const REACH = 18; // How many pixels from a point a click may land.

class PatientMap {
  constructor(section, table) {
    this.section = section;
    this.table = table;
    this.canvas = d3.select(section).select(".canvas");
    this.panel = d3.select(section).select(".chosen");
    this.search = section.querySelector("input[type=search]");
    this.showNew = section.querySelector("input[type=checkbox]");
    this.zoom = d3.zoomIdentity;
    this.chosen = null;
    this.read(dataOf(section));
    this.colourBy(0);
    this.listen();
    whenWidthChanges(this.canvas.node(), (width) => this.resize(width));
    this.choose(this.newSamples.length === 1 ? this.newSamples[0] : null);
  }

  read({ columns, training, new_samples }) {
    this.columns = columns;
    this.training = training.map((point, row) => Object.assign(point, { row, isNew: false }));
    this.newSamples = new_samples.map((point) =>
      Object.assign(point, { isNew: true, level: point.called ? CALLED : NOT_CALLED }),
    );
    this.everyone = [...this.newSamples, ...this.training];
    for (const point of this.everyone) point.neighbours = point.neighbours.map((row) => this.training[row]);
    this.placed = this.everyone.filter((point) => point.x !== null);
  }

  listen() {
    const section = d3.select(this.section);
    this.search.addEventListener("input", () => this.find());
    this.search.addEventListener("keydown", ({ key }) => key === "Enter" && this.choose(this.matches()[0]));
    this.showNew?.addEventListener("change", () => this.draw());
    section.select("select").on("change", ({ target }) => {
      this.colourBy(target.selectedIndex);
      this.draw();
    });
    // The wheel and one finger scroll the page, as they do everywhere else on it.
    const wanted = (event) => (event.type === "wheel" ? event.ctrlKey : !event.touches || event.touches.length > 1);
    this.zooming = d3.zoom().scaleExtent([1, 32]).filter(wanted);
    this.zooming.on("zoom", ({ transform }) => {
      this.zoom = transform;
      this.draw();
    });
    this.canvas
      .call(this.zooming)
      .on("click", (event) => this.choose(this.under(event)))
      .on("mousemove", (event) => this.hover(this.under(event)))
      .on("mouseleave", () => this.hover(null));
    section.selectAll(".zoom button").on("click", ({ target }) => {
      this.canvas.call(this.zooming.scaleBy, +target.value, this.chosen?.at && this.zoom.apply(this.chosen.at));
    });
  }

  resize(width) {
    this.size = { width, height: Math.round(Math.max(0.78 * width, 340)) };
    settle(
      this.training,
      this.placed.filter((point) => point.isNew),
      width,
      this.size.height,
    );
    const frame = [
      [0, 0],
      [width, this.size.height],
    ];
    this.canvas.call(this.zooming.extent(frame).translateExtent(frame).transform, d3.zoomIdentity);
  }

  get visible() {
    return this.showNew?.checked ? this.placed : this.training;
  }

  get view() {
    return { ...this.size, magnification: this.zoom.k, pixel: (point) => this.zoom.apply(point.at) };
  }

  inView(points) {
    const { pixel, width, height } = this.view;
    return points.filter((point) => pixel(point).every((along, axis) => along >= 0 && along <= [width, height][axis]));
  }

  draw() {
    this.canvas.node().replaceChildren(drawPoints(this.inView(this.visible), this.highlighted, this.view));
    this.label();
  }

  // Choosing a patient changes this layer alone, and so stays quick among thousands of points.
  label() {
    const { chosen, view } = this;
    this.canvas.classed("dimmed", Boolean(chosen?.at)).select(".labels").remove();
    if (chosen?.at) this.canvas.append(() => drawChosen(this.inView([chosen, ...chosen.neighbours]), chosen, view));
    else if (this.byClass) this.canvas.append(() => drawClassNames(this.inView(this.training), view));
  }

  under(event) {
    const [x, y] = this.zoom.invert(d3.pointer(event, this.canvas.node()));
    const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y) * this.zoom.k;
    const nearest = d3.least(this.visible, distance);
    return distance(nearest) <= REACH ? nearest : null;
  }

  hover(point) {
    this.canvas.style("cursor", point ? "pointer" : null);
    this.section.querySelector(".hovered").textContent = point ? `${point.id} · ${this.roleOf(point)}` : "";
  }

  roleOf(point) {
    return point.isNew ? "new sample" : this.columns[0].values[point.row];
  }

  colourBy(column) {
    const { values, name } = this.columns[column];
    this.byClass = column === 0;
    const levels = levelsOf(values, this.byClass);
    for (const point of this.training) point.level = levels.find((level) => level.holds(values[point.row]));
    this.highlighted = null;
    const legend = d3.select(this.section).select(".legend").text("");
    legend.append("span").text(`Training patients by ${name}:`);
    const entries = legend.selectAll("button").data(levels).join("button").attr("aria-pressed", false);
    entries
      .append("svg")
      .attr("class", "key")
      .attr("viewBox", "-7 -7 14 14")
      .append("path")
      .attr("d", (level) => d3.symbol(level.shape, 70)())
      .attr("fill", (level) => level.colour);
    entries.append("span").text((level) => level.name);
    entries.on("click", (_, level) => {
      this.highlighted = level === this.highlighted ? null : level;
      entries.attr("aria-pressed", (other) => other === this.highlighted);
      this.draw();
    });
  }

  // Those whose id is the text searched for come first.
  matches() {
    const query = this.search.value.trim().toLowerCase();
    const found = query ? this.everyone.filter((point) => point.id.toLowerCase().includes(query)) : [];
    return d3.sort(found, (point) => point.id.length !== query.length);
  }

  find() {
    const query = this.search.value.trim();
    const found = this.matches();
    const settled = found.length === 1 || found[0]?.id.length === query.length;
    this.choose(settled ? found[0] : null);
    if (!query || found.length === 1) return;
    if (!settled) this.panel.text("");
    const others = found.slice(+settled);
    const count = `${others.length.toLocaleString("en")} ${settled ? "more " : ""}${others.length === 1 ? "match" : "matches"}`;
    this.panel
      .append("p")
      .attr("class", "note")
      .text(others.length ? `${count}:` : `No id holds “${query}”.`);
    this.list(others.slice(0, MOST_MATCHES), "ul", (point) => this.roleOf(point));
  }

  chooseNew(sample) {
    this.search.value = "";
    this.choose(this.newSamples.find((point) => point.id === sample));
  }

  // Chooses a new sample, and brings the map before the reader.
  show(sample) {
    this.chooseNew(sample);
    this.section.scrollIntoView();
    this.panel.node().focus({ preventScroll: true });
  }

  choose(point = null) {
    const changed = point !== this.chosen;
    this.chosen = point;
    this.panel.text("");
    if (point) this.describe(point);
    else this.panel.append("p").attr("class", "note control").text(INVITATION);
    if (point?.at && this.zoom.k > 1) this.canvas.call(this.zooming.translateTo, ...point.at);
    else if (changed) this.label();
  }

  describe(point) {
    this.panel.append("h3").text(point.id);
    if (point.isNew) {
      const row = this.table.rowOf(point.id);
      for (const part of row.querySelectorAll(".status, .result")) this.panel.append(() => part.cloneNode(true));
      const card = row.querySelector("a").getAttribute("href");
      this.panel.append("p").attr("class", "control").append("a").attr("href", card).text("Open the card");
    } else {
      this.panel.append("p").text(`In the training cohort: ${this.factsOf(point)}`);
    }
    if (point.at) {
      this.panel.append("h4").text("Nearest training patients");
      this.list(point.neighbours, "ol", (neighbour) => this.factsOf(neighbour));
    } else {
      this.panel.append("p").attr("class", "note").text("Not on the map: its place there would mean nothing.");
    }
  }

  factsOf({ row }) {
    const [classes, ...others] = this.columns;
    const given = others.filter(({ values }) => values[row] !== "");
    return [classes.values[row], ...given.map(({ name, values }) => `${name}: ${values[row]}`)].join(" · ");
  }

  list(points, tag, detail) {
    const items = this.panel.append(tag).selectAll("li").data(points).join("li");
    items
      .append("button")
      .attr("class", "link")
      .text((point) => point.id)
      .on("click", (_, point) => {
        this.choose(point);
        this.panel.node().focus({ preventScroll: true });
      });
    items.append("small").text((point) => ` ${detail(point)}`);
  }
}
