import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Paging, TableData } from "../generated/common";
import { usePanel } from "../kernel/panel";
import { DownloadButton, Pager, TextInput } from "./controls";
import { useRoving } from "./focus";
import { format, tone } from "./format";
import { Empty } from "./frame";
import { PinButton } from "./pin";
import { Explained } from "./popover";

interface TableProps<Row> {
  data: TableData<Row>;
  /** Names the table for screen readers. */
  label: string;
  /** With it the table has a search box, and this is the box's label. */
  search?: string;
  /** A click on a row, or Enter on its first cell. */
  onPick?: (row: Row) => unknown;
  isPicked?: (row: Row) => boolean;
  /** Adds a column of checkboxes. */
  ticks?: { has: (row: Row) => boolean; toggle: (row: Row) => void };
  /** Draw some columns' cells yourself. */
  cells?: Record<string, (row: Row) => ComponentChildren>;
  empty?: ComponentChildren;
  /** Take the height that the panel has left, and scroll within it. */
  fill?: boolean;
  /** A key to the table, between its download button and its pager. */
  note?: string;
  /** Controls for the bar above the table. */
  children?: ComponentChildren;
}

/** A table that is sorted, searched, paged and downloaded in the kernel. */
export function Table<Row extends object>(props: TableProps<Row>) {
  const { data, label, ticks } = props;
  const { send, editable } = usePanel();
  const page = (changes: Partial<Paging>) =>
    send("page_table", { name: data.name, paging: { ...data.paging, page: 0, ...changes } });
  const { sort, descending, search } = data.paging;
  const roving = useRoving<HTMLTableSectionElement>();
  const scroller = useRef<HTMLDivElement>(null);
  const listing = JSON.stringify([data.paging, data.rows[0]?.[data.columns[0]?.key as keyof Row]]);
  useEffect(() => {
    if (listing) scroller.current?.scrollTo({ top: 0 });
  }, [listing]);

  return (
    <div class={`tl-table ${props.fill ? "tl-fill" : ""}`} data-table={data.name}>
      {(props.search || props.children) && (
        <div class="tl-bar">
          {props.search && (
            <TextInput
              label={props.search}
              placeholder={props.search}
              type="search"
              quiet
              live
              value={search}
              onChange={(search) => page({ search })}
            />
          )}
          {props.children}
        </div>
      )}
      <div ref={scroller} class="tl-scroll">
        <table aria-label={label}>
          <thead>
            <tr>
              {ticks && (
                <th class="tl-tick" scope="col">
                  <span class="tl-unseen">Select</span>
                </th>
              )}
              {data.columns.map(({ key, kind, label, help }) => (
                <th
                  key={key}
                  scope="col"
                  class={`tl-kind-${kind}`}
                  aria-sort={sort === key ? (descending ? "descending" : "ascending") : undefined}
                >
                  <Explained
                    lines={help ? [help] : []}
                    onClick={() =>
                      page({
                        sort: key,
                        descending: sort === key ? !descending : kind !== "text" && kind !== "p",
                      })
                    }
                  >
                    {label}
                  </Explained>
                </th>
              ))}
            </tr>
          </thead>
          <tbody {...roving}>
            {data.rows.map((row, place) => (
              <TableRow key={place} row={row} table={props} />
            ))}
          </tbody>
        </table>
      </div>
      {data.total === 0 && (
        <Empty>
          {search ? `Nothing here matches “${search}”.` : (props.empty ?? "Nothing to list.")}
        </Empty>
      )}
      {data.total > 0 && (
        <div class="tl-foot">
          {(editable || !data.of_rows) && (
            <DownloadButton
              what={label}
              format="CSV"
              onClick={() => send("download_table", { name: data.name })}
            />
          )}
          {!data.of_rows && (
            <PinButton what="table" name={data.name} paging={data.paging} label={label} />
          )}
          {props.note && <span class="tl-key tl-muted">{props.note}</span>}
          {data.total > data.size && (
            <Pager {...data} page={data.paging.page} onPage={(to) => page({ page: to })} />
          )}
        </div>
      )}
    </div>
  );
}

function TableRow<Row extends object>({ row, table }: { row: Row; table: TableProps<Row> }) {
  const { data, onPick, isPicked, ticks, cells } = table;
  const values = row as Record<string, unknown>;
  const picked = isPicked?.(row);
  const clicked = ({ target }: MouseEvent) => {
    if (!(target as Element).closest("input, select, label, .tl-button, .tl-tick")) onPick?.(row);
  };
  return (
    <tr class={`${onPick ? "tl-pickable" : ""} ${picked ? "tl-picked" : ""}`} onClick={clicked}>
      {ticks && (
        <td class="tl-tick">
          <input
            type="checkbox"
            aria-label={`Select ${values[data.columns[0]?.key ?? ""]}`}
            checked={ticks.has(row)}
            onChange={() => ticks.toggle(row)}
          />
        </td>
      )}
      {data.columns.map(({ key, kind, bar }, place) => {
        const value = values[key];
        const own = cells?.[key];
        const text = format(value, kind);
        const share = bar ? Math.abs(value as number) / (data.peaks[key] || 1) : 0;
        return (
          <td
            key={key}
            data-column={key}
            class={`tl-kind-${kind} ${kind === "score" ? tone(value as number) : ""} ${bar ? "tl-sized" : ""}`}
            style={bar ? { "--share": `${100 * share}%` } : undefined}
            title={kind === "text" && text.length > 16 ? text : undefined}
          >
            {own ? (
              own(row)
            ) : onPick && place === 0 ? (
              <button type="button" aria-pressed={picked}>
                {text}
              </button>
            ) : (
              text
            )}
          </td>
        );
      })}
    </tr>
  );
}
