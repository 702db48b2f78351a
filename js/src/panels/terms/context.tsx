import type { ContextData } from "../../generated/terms";
import type { PanelProps } from "../../kernel/panel";
import { Bar, DownloadButton, Pager, Select } from "../../ui/controls";
import { directionOf } from "../../ui/direction";
import { useRoving } from "../../ui/focus";
import { count } from "../../ui/format";
import { Empty } from "../../ui/frame";

/** Each match on a line of its own, between the words around it. */
export function Context({ panel, content, data }: PanelProps<"terms"> & { data: ContextData }) {
  const roving = useRoving<HTMLTableSectionElement>();
  if (!data.total) {
    return (
      <Empty>
        Click a term or a phrase, or search, to see each use of it among its neighbours.
      </Empty>
    );
  }
  const shown = data.lines.flatMap(({ before, match, after }) => [before, match, after]);
  return (
    <div class="tl-table tl-fill tl-context">
      <Bar>
        <Select
          label="Group by"
          value={content.options.side}
          choices={[
            ["table", "Nothing"],
            ["before", "The word before"],
            ["after", "The word after"],
          ]}
          onChange={(side) => panel.setOptions({ side, page: 0 })}
        />
        <span class="tl-muted">Click a line to read on from there.</span>
      </Bar>
      <div key={data.page} class="tl-scroll">
        <table aria-label="Words in context" dir={directionOf(shown.join(" "))}>
          <thead>
            <tr>
              <th scope="col">Row</th>
              <th scope="col">Before</th>
              <th scope="col">Match</th>
              <th scope="col">After</th>
            </tr>
          </thead>
          <tbody {...roving}>
            {data.lines.map(({ row, at, before, match, after }, place) => (
              <tr
                key={place}
                class="tl-pickable"
                onClick={() => panel.to("documents")("open_at", { row: row - 1, at })}
              >
                <td class="tl-muted">{count(row)}</td>
                <td class="tl-before">
                  <div>
                    <span>{before}</span>
                  </div>
                </td>
                <td class="tl-middle">
                  <button type="button">
                    <mark class="tl-match">{match}</mark>
                  </button>
                </td>
                <td class="tl-after">{after}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="tl-foot">
        {panel.editable && (
          <DownloadButton
            what="the words in context"
            format="CSV"
            onClick={() => panel.send("export_context")}
          />
        )}
        <Pager {...data} onPage={(page) => panel.setOptions({ page })} />
      </div>
    </div>
  );
}
