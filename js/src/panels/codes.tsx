import type { ComponentType } from "preact";
import type { PanelProps } from "../kernel/panel";
import { Tabs } from "../ui/controls";
import { Agreement } from "./codes/agreement";
import { Codebook } from "./codes/codebook";
import { Coder } from "./codes/coder";
import { Network } from "./codes/network";
import "./codes/codes.css";
import "./codes/meaning.css";

export { CodesLens } from "./codes/keyboard";

const VIEWS = { codebook: Codebook, coder: Coder, network: Network, agreement: Agreement };

export function Codes(props: PanelProps<"codes">) {
  const { view } = props.content.options;
  const View = VIEWS[view] as ComponentType<PanelProps<"codes">>;
  return (
    <>
      <Tabs
        label="Views of codes"
        value={view}
        choices={[
          ["codebook", "Codebook"],
          ["coder", "Machine coding"],
          ["network", "Network"],
          ["agreement", "Agreement"],
        ]}
        onChange={(view) => props.panel.setOptions({ view })}
      />
      {Object.keys(props.content).length > 1 && <View {...props} />}
    </>
  );
}
