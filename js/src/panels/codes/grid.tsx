import type { GridData } from "../../generated/codes";
import { usePanel } from "../../kernel/panel";
import { DownloadButton } from "../../ui/controls";
import { useRoving } from "../../ui/focus";
import { count } from "../../ui/format";

interface GridProps {
  data: GridData;
  /** What the rows and the columns stand for. */
  corner: string;
  onPick: (row: number, column: number) => unknown;
}

const MOST_NAMED = 5; // more columns than this are numbered, to fit

/** A confusion table, with each cell shaded by its share of the row. */
export function Grid({ data, corner, onPick }: GridProps) {
  const { send } = usePanel();
  const { name, labels, counts } = data;
  const roving = useRoving<HTMLTableSectionElement>();
  const numbered = labels.length > MOST_NAMED;
  return (
    <div class="tl-table tl-grid" data-table={name}>
      <div class="tl-scroll">
        <table aria-label={`${name} table`}>
          <thead>
            <tr>
              <th scope="col" class="tl-kind-text">
                {labels.length ? corner : "There are too many codes to show here."}
              </th>
              {labels.map((label, column) => (
                <th key={label} scope="col" title={label}>
                  {numbered ? column + 1 : label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody {...roving}>
            {counts.map((cells, row) => {
              const total = cells.reduce((sum, cell) => sum + cell, 0);
              return (
                <tr key={labels[row]}>
                  <th scope="row" class="tl-kind-text" title={labels[row]}>
                    {numbered && `${row + 1}. `}
                    {labels[row]}
                  </th>
                  {cells.map((cell, column) => (
                    <td
                      key={labels[column]}
                      data-right={row === column}
                      style={{ "--share": total && cell / total }}
                    >
                      {cell > 0 && (
                        <button
                          type="button"
                          title={`${labels[row]}, read as ${labels[column]}`}
                          onClick={() => onPick(row, column)}
                        >
                          {count(cell)}
                        </button>
                      )}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div class="tl-foot">
        <DownloadButton
          what={`the ${name} table`}
          format="CSV"
          onClick={() => send("download_table", { name })}
        />
      </div>
    </div>
  );
}
