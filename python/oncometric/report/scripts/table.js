// The table of new samples: search, filter and sort. The page holds every row, and this only chooses and orders them.

const FIRST_ROWS = 50; // Keep in step with `.brief` in report.css.
const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

class SampleTable {
  constructor(section) {
    this.table = section.querySelector("table");
    this.search = section.querySelector("input[type=search]");
    this.filter = section.querySelector("select[name=show]");
    this.order = section.querySelector("select[name=order]");
    this.count = section.querySelector("[role=status]");
    this.more = section.querySelector("button.more");
    this.rows = [...this.table.tBodies[0].rows];
    this.texts = new Map(this.rows.map((row) => [row, SampleTable.searchable(row)]));
    this.shown = this.rows;
    this.descending = false;

    this.search.addEventListener("input", () => this.update());
    this.filter.addEventListener("change", () => this.update());
    this.order.addEventListener("change", () => this.sortBy(this.order.value, false));
    for (const button of this.table.tHead.querySelectorAll("button")) {
      button.addEventListener("click", () =>
        this.sortBy(button.value, button.value === this.order.value && !this.descending),
      );
    }
    this.more.addEventListener("click", () => this.showAll());
    this.describe();
  }

  // Only a row's own id, status and call. A search for a class must not find the samples that merely might be it.
  static searchable(row) {
    return [row.dataset.sample, row.querySelector(".status").textContent, row.dataset.call].join("\n").toLowerCase();
  }

  rowOf(sample) {
    return this.rows.find((row) => row.dataset.sample === sample);
  }

  sortBy(key, descending) {
    this.order.value = key;
    this.descending = descending;
    for (const button of this.table.tHead.querySelectorAll("button")) {
      button.parentElement.ariaSort = button.value !== key ? null : descending ? "descending" : "ascending";
    }
    this.update();
  }

  update() {
    const query = this.search.value.trim().toLowerCase();
    this.shown = this.rows.filter((row) => row.matches(this.filter.value) && this.texts.get(row).includes(query));
    if (this.order.value) this.shown.sort((first, second) => this.compare(first, second));
    const body = document.createDocumentFragment();
    for (const row of this.shown) body.append(row);
    this.table.tBodies[0].replaceChildren(body);
    this.describe();
  }

  // Rows that have no value come last in both directions.
  compare(first, second) {
    const [a, b] = [first, second].map((row) => row.dataset[this.order.value]);
    if (!a || !b) return !a - !b;
    return this.descending ? inNaturalOrder(b, a) : inNaturalOrder(a, b);
  }

  showAll() {
    this.table.classList.remove("brief");
    this.describe();
    this.shown[FIRST_ROWS].querySelector("a").focus();
  }

  // This line is printed, so that a filtered list cannot pass for the whole one.
  describe() {
    const [shown, all] = [this.shown, this.rows].map((rows) => rows.length.toLocaleString("en"));
    const query = this.search.value.trim();
    const terms = [
      this.filter.selectedIndex && this.filter.selectedOptions[0].dataset.name,
      query && `matching “${query}”`,
    ];
    const narrowed = terms.filter(Boolean).join(", ");
    const samples = this.rows.length === 1 ? "sample" : "samples";
    this.count.textContent = narrowed ? `${shown} of ${all} ${samples}: ${narrowed}.` : `${all} ${samples}.`;
    this.more.hidden = this.shown.length <= FIRST_ROWS || !this.table.classList.contains("brief");
    this.more.textContent = `These are the first ${FIRST_ROWS}. Show all ${shown}`;
  }
}
