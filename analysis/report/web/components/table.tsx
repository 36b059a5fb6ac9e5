import { Component, h } from "preact";
import { adjust, choose, chosen } from "../address";
import { memo, sum, upTo } from "../data/lists";
import { screen } from "../screen";
import { COUNT, counted, decimalsFor, plain, SECONDS, TEXT, type Unit } from "../units";
import { typed } from "./controls";
import { saveCsv } from "./csv";
import { Help } from "./layout";

export interface Column<Row> {
  name: string;
  /** Tells it from its neighbours of the same name. */
  part?: string;
  unit: Unit;
  /** What it is sorted by. */
  of(row: Row): number | string;
  /** `text` is what would be shown without this. */
  show?(row: Row, text: string): JSX.Element | string;
  /** What CSV has, if that is not what it is sorted by. */
  saved?(row: Row): string;
  meaning?: string;
  /** It is a change, so a rise has its sign. */
  signed?: boolean;
  /** Its total is the sum of the rows. */
  adds?: boolean;
  /** Of all the rows, where that is not their sum. */
  total?: number;
  /** It only draws, so it is neither sorted by nor saved. This stands below its name. */
  axis?: JSX.Element;
}

interface Props<Row> {
  /** Its name in the address, and that of its CSV file. */
  id: string;
  /** They are sorted again only when this is another array. */
  rows: Row[];
  columns: Column<Row>[];
  /** The column to sort by until the reader chooses; `-` before it puts the largest first. */
  sort?: string;
  /** What is shown while the rows are neither sorted nor filtered. */
  outline?: Row[];
  empty?: string;
  /** Columns that only its CSV has, each with one value for all the rows. */
  context?: [string, string][];
  /** How many rows are shown at first. */
  length?: number;
}

const MOST_PRINTED = 1000;
const byName = new Intl.Collator("en", { numeric: true }).compare;

export const keyOf = ({ name, part }: { name: string; part?: string }): string => (part ? `${name}, ${part}` : name);

/** The positions of the rows, in the column's order. What is not known comes last either way. */
function sorted<Row>(rows: Row[], column: Column<Row>, sign: number): number[] {
  const values = rows.map(column.of);
  if (column.unit === TEXT)
    return upTo(rows.length).sort((a, b) => sign * byName(String(values[a]), String(values[b])));
  const keys = Float64Array.from(values, (value) => (Number.isNaN(value) ? Infinity : sign * Number(value)));
  return upTo(rows.length).sort((a, b) => keys[a] - keys[b] || a - b);
}

/** For each row, the text in which a filter's words are looked for. */
function textsOf<Row>(rows: Row[], columns: Column<Row>[]): string[] {
  const searched = columns.filter((column) => column.unit === TEXT && !column.axis);
  return rows.map((row) =>
    searched
      .map((column) => column.of(row))
      .join(" ")
      .toLowerCase(),
  );
}

/** Sorts, filters, adds up, and saves as CSV. */
export class Table<Row> extends Component<Props<Row>, object> {
  private lastOrder = memo<number[]>();
  private lastTexts = memo<string[]>();
  private lastRows = memo<{ rows: Row[]; sums: number[] }>();

  private key = (choice: string) => `${this.props.id}.${choice}`;
  private sort = () => chosen(this.key("sort")) || (this.props.sort ?? "");

  /** For each row, whether it has every word of the filter. */
  private matches(filter: string): boolean[] {
    const { rows, columns } = this.props;
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return rows.map(() => true);
    const texts = this.lastTexts([rows, columns], () => textsOf(rows, columns));
    return texts.map((text) => words.every((word) => text.includes(word)));
  }

  private selected(filter: string) {
    const { id, rows, columns } = this.props;
    const sort = this.sort();
    const by = columns.find((column) => keyOf(column) === sort.replace(/^-/, ""));
    const order = this.lastOrder([id, rows, sort], () =>
      by ? sorted(rows, by, sort.startsWith("-") ? -1 : 1) : upTo(rows.length),
    );
    return this.lastRows([order, filter, columns.length], () => {
      const matches = this.matches(filter);
      // A million rows are read much sooner as they are stored than as they are sorted.
      const unsorted = rows.filter((_, at) => matches[at]);
      return {
        rows: order.filter((at) => matches[at]).map((at) => rows[at]),
        sums: columns.map((column) => (column.adds ? sum(unsorted, (row) => Number(column.of(row))) : NaN)),
      };
    });
  }

  private save(rows: Row[]) {
    const columns = this.props.columns.filter((column) => !column.axis);
    const heading = (column: Column<Row>) => {
      const unit = column.unit === SECONDS ? "s" : column.unit.name;
      return keyOf(column) + (unit && ` (${unit})`);
    };
    const cell = (row: Row, column: Column<Row>) => {
      const value = column.saved?.(row) ?? column.of(row);
      return typeof value === "number" ? value / column.unit.size : value;
    };
    const [names, values] = [0, 1].map((part) => (this.props.context ?? []).map((pair) => pair[part]));
    saveCsv(this.props.id, [
      [...columns.map(heading), ...names],
      ...rows.map((row) => [...columns.map((column) => cell(row, column)), ...values]),
    ]);
  }

  private heading(column: Column<Row>) {
    const key = keyOf(column);
    const order = { [key]: "ascending", [`-${key}`]: "descending" }[this.sort()];
    const descends = order ? order === "ascending" : column.unit !== TEXT;
    const below = [column.unit.name, column.part].filter(Boolean).join(", ");
    if (column.axis)
      return (
        <th scope="col" class="drawn">
          {column.name}
          {column.axis}
        </th>
      );
    return (
      <th scope="col" class={column.unit === TEXT ? "text" : ""} aria-sort={order}>
        <button type="button" onClick={() => choose({ [this.key("sort")]: descends ? `-${key}` : key })}>
          {column.name}
          {below && <small>{below}</small>}
        </button>
      </th>
    );
  }

  private body(rows: Row[], totals: number[]) {
    const { columns } = this.props;
    const values = columns.map((column) => rows.map(column.of));
    const alike = (column: Column<Row>) => values.filter((_, at) => columns[at].name === column.name).flat();
    const decimals = columns.map((column) => decimalsFor(alike(column).map(Number), column.unit));
    const kind = (column: Column<Row>) => (column.axis ? "drawn" : column.unit === TEXT ? "text" : "");
    const cell = (row: number, column: Column<Row>, at: number) => {
      const value = values[at][row];
      const text = typeof value === "string" ? value : plain(value, column.unit, decimals[at]);
      return <td class={kind(column)}>{column.show ? column.show(rows[row], text) : text}</td>;
    };
    const total = (column: Column<Row>, at: number) =>
      Number.isNaN(totals[at])
        ? ""
        : (column.signed && totals[at] > 0 ? "+" : "") + plain(totals[at], column.unit, decimals[at]);
    return [
      <tbody>
        {rows.map((_, row) => (
          <tr>{columns.map((column, at) => cell(row, column, at))}</tr>
        ))}
      </tbody>,
      <tfoot hidden={totals.every(Number.isNaN)}>
        <tr>
          {columns.map((column, at) => (
            <td class={kind(column)}>{at === 0 ? "All" : total(column, at)}</td>
          ))}
        </tr>
      </tfoot>,
    ];
  }

  private tools(filter: string, rows: Row[]) {
    const explained = [
      ...new Map(
        this.props.columns.map(({ name, meaning }) => [name, meaning ?? ""]).filter(([, meaning]) => meaning) as [
          string,
          string,
        ][],
      ),
    ];
    return (
      <div class="tools">
        <input
          type="search"
          placeholder="Filter"
          aria-label="Filter the rows"
          value={filter}
          onInput={(event) => adjust({ [this.key("filter")]: typed(event) })}
        />
        <span class="rows">
          {filter && `${plain(rows.length, COUNT)} of `}
          {counted(this.props.rows.length, "row")}
        </span>
        {explained.length > 0 && (
          <Help>
            {explained.map(([name, meaning]) => (
              <p>
                <b>{name}:</b> {meaning}
              </p>
            ))}
          </Help>
        )}
        <button type="button" class="save" onClick={() => this.save(rows)}>
          Save as CSV
        </button>
      </div>
    );
  }

  private more(shown: number, all: number) {
    if (screen.printing)
      return (
        <p class="note">
          Only the first {plain(shown, COUNT)} of {counted(all, "row")} are printed. The page has them all.
        </p>
      );
    return (
      <button type="button" class="more" onClick={() => adjust({ [this.key("rows")]: String(4 * shown) })}>
        Show more ({plain(all - shown, COUNT)} left)
      </button>
    );
  }

  render() {
    const { id, columns, outline, empty = "There is nothing to show.", length = 20 } = this.props;
    if (this.props.rows.length === 0)
      return (
        <div class="table" id={id}>
          <p class="note">{empty}</p>
        </div>
      );
    const filter = chosen(this.key("filter"));
    const { rows, sums } = this.selected(filter);
    const listed = outline && !filter && !this.sort() && !screen.printing ? outline : rows;
    const shown = listed.slice(
      0,
      screen.printing ? MOST_PRINTED : Math.max(Number(chosen(this.key("rows"))) || 0, length),
    );
    return (
      <div class="table" id={id}>
        {this.tools(filter, rows)}
        <div class="scroll">
          <table>
            <thead>
              <tr>{columns.map((column) => this.heading(column))}</tr>
            </thead>
            {this.body(
              shown,
              columns.map((column, at) => (filter ? sums[at] : (column.total ?? sums[at]))),
            )}
          </table>
        </div>
        {shown.length < listed.length && this.more(shown.length, listed.length)}
      </div>
    );
  }
}
