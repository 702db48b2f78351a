import type { BannerHead, BannerRow, BannerView } from "../../generated/compare";
import { usePanel } from "../../kernel/panel";
import { baseCell } from "../../ui/bases";
import { Bar, Button, DownloadButton, Pager, Select } from "../../ui/controls";
import { useRoving } from "../../ui/focus";
import { plural } from "../../ui/format";
import { type Content, Hint, Unshown } from "./common";
import "./banner.css";

export function Banner({ content }: { content: Content<BannerView> }) {
  const { editable, send, setOptions } = usePanel<"compare">();
  const { shown } = content;
  const chosen = content.options.banner ?? [];
  const others = content.columns.by.filter((name) => !chosen.includes(name));
  const choose = (columns: string[]) =>
    editable ? send("set_banner", { columns }) : setOptions({ banner: columns });
  return (
    <>
      <Bar>
        {chosen.map((name) => (
          <span key={name} class="tl-chip">
            <span title={name}>{name}</span>
            <Button
              look="quiet"
              label={`Remove ${name} from the banner`}
              onClick={() => choose(chosen.filter((each) => each !== name))}
            >
              ×
            </Button>
          </span>
        ))}
        {others.length > 0 && (
          <Select<string | null>
            key={chosen.length}
            label="Add a column"
            quiet
            value={null}
            choices={[[null, "Add a column…"], ...others]}
            onChange={(name) => name !== null && choose([...chosen, name])}
          />
        )}
      </Bar>
      <Unshown {...content} />
      {shown && <BannerTable {...shown} />}
      {shown && <Hint>{shown.notes.join(" ")}</Hint>}
    </>
  );
}

function BannerTable({ title, heads, bases, table }: BannerView) {
  const { send } = usePanel<"compare">();
  const roving = useRoving<HTMLTableSectionElement>();
  const opens = (place: number) => !!heads[place]?.letter && !sameColumn(heads, place - 1, place);
  const edge = (place: number) => (opens(place) ? "tl-opens" : "");
  const pick = ({ column, group, letter }: BannerHead, row?: BannerRow) =>
    send("pick_banner", {
      group: letter ? [column, group] : null,
      row: row ? [row.name, row.kind] : null,
    });
  return (
    <div class="tl-table tl-fill tl-crosstab" data-table="banner">
      <div class="tl-scroll">
        <table aria-label="Banner table">
          <thead>
            <tr>
              <td />
              <td />
              {heads.map(
                ({ column, letter }, place) =>
                  opens(place) && (
                    <th
                      key={letter}
                      scope="colgroup"
                      class="tl-opens"
                      colSpan={heads.filter((_, other) => sameColumn(heads, other, place)).length}
                    >
                      {column}
                    </th>
                  ),
              )}
            </tr>
            <tr>
              <th scope="col">{title}</th>
              {heads.map(({ group, letter }, place) => (
                <th key={letter} scope="col" class={edge(place)}>
                  <div title={group}>{group}</div>
                  <b>{letter}</b>
                </th>
              ))}
            </tr>
          </thead>
          <tbody {...roving}>
            {bases.map(([label, sizes]) => (
              <tr key={label} class="tl-muted">
                <th scope="row">{label}</th>
                {heads.map((head, place) => (
                  <td key={head.letter} class={edge(place)}>
                    <button type="button" onClick={() => pick(head)}>
                      <span>{baseCell(sizes[place] ?? 0, head.small_base)}</span>
                    </button>
                  </td>
                ))}
              </tr>
            ))}
            {table.rows.map((row) => (
              <tr key={`${row.kind} ${row.name}`} data-kind={row.kind}>
                <th scope="row" title={row.name}>
                  {row.kind === "net" ? `${row.name} (net)` : row.name}
                </th>
                {heads.map((head, place) => (
                  <td
                    key={head.letter}
                    class={`${edge(place)} ${head.small_base ? "tl-muted" : ""}`}
                  >
                    <button
                      type="button"
                      title={`List ${plural(row.documents[place] ?? 0, "document")}`}
                      aria-pressed={row.picked && head.picked}
                      onClick={() => pick(head, row)}
                    >
                      <span>{row.shares[place]}</span> <b>{row.letters[place]}</b>
                    </button>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="tl-foot">
        <DownloadButton
          what="Banner table"
          format="CSV"
          onClick={() => send("download_table", { name: "banner" })}
        />
        {table.total > table.size && (
          <Pager
            {...table}
            page={table.paging.page}
            onPage={(page) =>
              send("page_table", { name: table.name, paging: { ...table.paging, page } })
            }
          />
        )}
      </div>
    </div>
  );
}

const sameColumn = (heads: BannerHead[], one: number, other: number) =>
  !!heads[one]?.letter && heads[one]?.column === heads[other]?.column;
