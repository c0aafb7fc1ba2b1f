// A CSV file or an SQLite database, a page at a time.
import { toast } from "./dialogs.js";
import { fill, h, iconButton, notice } from "./dom.js";
import { quote } from "./quoting.js";
import { call, latestOnly } from "./server.js";
import { count, format } from "./words.js";

const NUMBER = /^[-+]?\d[\d,]*(\.\d+)?$/;

export class TableView {
  #request = { table: "", sql: "", sort: null, descending: false, offset: 0 };
  #fetch = latestOnly((fields) => call("POST", "table", fields));
  #page;

  /** ``sourceLine`` gives a line of a CSV file as it is written; a database has none. */
  constructor(path, sourceLine = null) {
    Object.assign(this, { path, sourceLine });
    this.tables = h("select", { "aria-label": gettext("Table"), hidden: true });
    this.sql = h("input", { class: "grow", spellcheck: "false", autocomplete: "off", "aria-label": gettext("Read-only SQL query") });
    this.tables.addEventListener("change", () => {
      this.sql.value = "";
      this.#startOver();
    });
    const onsubmit = (event) => {
      event.preventDefault();
      this.#startOver();
    };
    const form = h("form", { class: "tools query", onsubmit }, this.tables, this.sql, h("button", { class: "button small" }, gettext("Run")));
    this.problem = h("div", { role: "alert" });
    this.grid = h("div", { class: "grid scrolls", tabindex: 0, role: "region", "aria-label": path });
    this.position = h("span", { class: "muted grow", role: "status" });
    const turn = (step) => () => this.#load({ offset: Math.max(0, this.#request.offset + step * this.#page.page_rows) });
    this.back = iconButton("back", gettext("Previous page"), turn(-1));
    this.next = iconButton("next", gettext("Next page"), turn(1));
    this.back.disabled = this.next.disabled = true;
    const footer = h("div", { class: "tools pager" }, this.position, this.back, this.next);
    this.element = h("div", { class: "view-body", tabindex: -1 }, form, this.problem, this.grid, footer);
  }

  refresh() {
    return this.#load({});
  }

  quote() {
    const ticked = [...this.grid.querySelectorAll("input:checked")].map((box) => Number(box.value));
    if (!ticked.length) return toast(gettext("Tick the rows to quote first."));
    const { rows, lines, columns, table } = this.#page;
    const asWritten = (index) => {
      const isOneLine = lines && !rows[index].some((value) => value?.includes("\n"));
      return (isOneLine && this.sourceLine(lines[index])) || rows[index].join(",");
    };
    if (lines) return quote(this.path, ticked.map(asWritten).join("\n"), ticked.map((index) => lines[index]).join(", "));
    const source = this.#request.sql ? `a query on ${this.path}` : `${this.path}, table ${table}`;
    quote(source, [columns.join(","), ...ticked.map(asWritten)].join("\n"));
  }

  #startOver() {
    this.#load({ table: this.tables.value, sql: this.sql.value, sort: null, descending: false, offset: 0 });
  }

  async #load(change) {
    const request = { ...this.#request, ...change };
    this.position.textContent = gettext("Loading…");
    const page = await this.#fetch({ path: this.path, ...request }).catch((error) => ({ error: error.message }));
    if (page.tables && !this.sourceLine) {
      fill(this.tables, page.tables.map((name) => h("option", { value: name, selected: name === page.table }, name)));
      this.tables.hidden = !page.tables.length;
    }
    if (page.table) {
      const name = /^\w+$/.test(page.table) ? page.table : `"${page.table}"`;
      this.sql.placeholder = `SELECT * FROM ${name} WHERE …`;
    }
    const partial = page.whole === false && notice("", gettext("Only the start of this file is in the table."));
    fill(this.problem, page.error ? notice("bad", page.error) : partial);
    if (!page.error) [this.#request, this.#page] = [request, page];
    this.position.textContent = "";
    if (this.#page) this.#draw();
  }

  #draw() {
    const { columns, rows, lines, total, or_more: orMore } = this.#page;
    const { offset, sort, descending } = this.#request;
    const isNumeric = columns.map((_, at) => rows.some((row) => row[at]) && rows.every((row) => !row[at] || NUMBER.test(row[at])));
    const heading = (name, at) => {
      const order = at === sort && (descending ? "descending" : "ascending");
      const onclick = async () => {
        await this.#load({ sort: at, descending: at === sort && !descending, offset: 0 });
        this.grid.querySelectorAll("thead button")[at]?.focus();
      };
      return h("th", { scope: "col", "aria-sort": order, class: isNumeric[at] && "number" }, h("button", { onclick }, name));
    };
    const cell = (value, at) => h("td", { class: value === null ? "muted" : isNumeric[at] && "number" }, h("div", {}, value ?? "NULL"));
    const line = (row, index) => {
      const label = h("label", {}, h("input", { type: "checkbox", value: index }), String(lines?.[index] ?? offset + index + 1));
      return h("tr", {}, h("th", { scope: "row" }, label), row.map(cell));
    };
    const head = h("tr", {}, h("th", { scope: "col" }, lines ? gettext("Line") : gettext("Row")), columns.map(heading));
    fill(this.grid, columns.length > 0 && h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map(line))));
    this.grid.scrollTop = 0;
    const span = { first: count(offset + 1), last: count(offset + rows.length), total: count(total) + (orMore ? "+" : "") };
    this.position.textContent = rows.length ? format(gettext("Rows %(first)s–%(last)s of %(total)s"), span) : gettext("No rows");
    this.back.disabled = !offset;
    this.next.disabled = offset + rows.length >= total;
  }
}
