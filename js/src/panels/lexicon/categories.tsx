import { useEffect, useState } from "preact/hooks";
import type { CategoriesView } from "../../generated/lexicon";
import { usePanel } from "../../kernel/panel";
import { Button, Select, Upload } from "../../ui/controls";
import { Menu } from "../../ui/popover";
import { Table } from "../../ui/table";
import { NamedList } from "./named-list";

export function Categories({ table, picked, measure }: CategoriesView) {
  const { send, notify, editable } = usePanel<"lexicon">();
  const any = table.total > 0;
  return (
    <>
      <Table
        data={table}
        label="Categories"
        onPick={({ category }) =>
          send("pick_category", { name: category === picked ? null : category })
        }
        isPicked={({ category }) => category === picked}
        empty="A category is a named word list, such as money: refund*, fee*, credit card. Make one, or import a LIWC .dic, Loughran-McDonald, NRC or CSV file."
      >
        {editable && (
          <>
            <Menu label="New category">{(close) => <Editor name={null} close={close} />}</Menu>
            {picked && (
              <Menu label={`Edit “${picked}”`}>
                {(close) => <Editor name={picked} close={close} />}
              </Menu>
            )}
            <Upload
              onFile={(file) =>
                send("upload_categories", file).then((said) => said && notify(said))
              }
            >
              Import categories…
            </Upload>
          </>
        )}
        {any && <Button onClick={() => send("download_categories")}>Export categories</Button>}
        {any && (
          <Select
            label="Per document"
            value={measure}
            disabled={!editable}
            choices={[
              ["count", "Counts"],
              ["proportion", "Proportions"],
            ]}
            onChange={(measure) => send("set_measure", { measure })}
          />
        )}
      </Table>
      {any && (
        <p class="tl-muted">
          Each category is a column in exports, and can be a predictor under Drivers.
          {editable && " Click one to read it in context or edit it."}
        </p>
      )}
    </>
  );
}

function Editor({ name, close }: { name: string | null; close: () => void }) {
  const { send } = usePanel<"lexicon">();
  const [terms, setTerms] = useState(name === null ? ([] as string[]) : undefined);
  useEffect(() => {
    if (name !== null) send("category", { name }).then(setTerms);
  }, [name, send]);
  if (!terms) return null;
  const finish = (result: unknown) => result !== undefined && close();
  return (
    <NamedList
      name={name ?? ""}
      terms={terms}
      hint="Put commas or line breaks between entries, and quotes around one that has a comma. A * stands for any letters: refund*"
      onSave={(title, text) =>
        send("set_category", { name: title, text, old_name: name }).then(finish)
      }
      onRemove={name === null ? undefined : () => send("remove_category", { name }).then(finish)}
    />
  );
}
