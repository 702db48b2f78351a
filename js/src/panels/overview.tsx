import { useContext } from "preact/hooks";
import type { Told } from "../generated/overview";
import type { PanelProps } from "../kernel/panel";
import { Button } from "../ui/controls";
import { percent, plural } from "../ui/format";
import { Empty, Frame } from "../ui/frame";
import { PinButton } from "../ui/pin";
import { Menu } from "../ui/popover";
import { Table } from "../ui/table";
import { OpenTab } from "../ui/tabs";
import { Switch } from "./meaning";
import "./overview.css";

type Props = PanelProps<"overview">;

const OFFERS = { by: "Compare by", outcome: "Explain", rating: "Use as the rating" } as const;

export function Overview(props: Props) {
  const { documents, findings, quiet, read } = props.content;
  return (
    <div class="tl-overview">
      {!documents && <Empty>There are no documents here. Remove a filter, if there is one.</Empty>}
      {documents > 0 && (
        <>
          <section aria-label="What you should know">
            <b class="tl-heading">What you should know</b>
            <ol>
              {findings.map((finding) => (
                <Finding key={finding.sentence} {...props} finding={finding} />
              ))}
            </ol>
            {quiet && <p class="tl-muted">{quiet}</p>}
            {props.panel.editable && <Offers {...props} />}
          </section>
          <Themes {...props} />
        </>
      )}
      <section aria-label="What was read">
        <b class="tl-heading">What was read</b>
        <p>{read.join(" ")}</p>
      </section>
    </div>
  );
}

function Finding({ panel, finding }: Props & { finding: Told }) {
  const openTab = useContext(OpenTab);
  const list = () => panel.send("list_finding", { sentence: finding.sentence });
  const show = async () => {
    await list();
    if (finding.panel === "compare")
      await panel.to("compare")("set_options", { changes: finding.options });
    openTab?.(finding.panel);
  };
  return (
    <li data-kind={finding.kind}>
      <button
        type="button"
        class="tl-finding"
        aria-pressed={finding.picked}
        title={`List its ${plural(finding.documents, "document")}`}
        onClick={list}
      >
        {finding.sentence}
      </button>
      {openTab && (
        <Button look="link" title="Open the panel that shows this" onClick={show}>
          Details
        </Button>
      )}
      <PinButton
        what="page"
        look="link"
        name={finding.kind === "size" ? "themes" : finding.key}
        label={finding.sentence}
      />
    </li>
  );
}

function Offers({ panel, content }: Props) {
  const roles = [...new Set(content.offers.map(({ role }) => role))];
  return (
    <div class="tl-bar">
      {roles.map((role) => (
        <span key={role} class="tl-bar">
          <span class="tl-muted">{OFFERS[role]}</span>
          {content.offers
            .filter((offer) => offer.role === role)
            .map((offer) => (
              <Button key={offer.column} onClick={() => panel.to("toolbar")("set_role", offer)}>
                <span class="tl-unseen">{OFFERS[role]} </span>
                {offer.column}
              </Button>
            ))}
        </span>
      ))}
    </div>
  );
}

function Themes({ panel, content }: Props) {
  const details = new Map(content.details.map((each) => [each.theme, each]));
  if (!details.size)
    return <Empty>There are no themes in these documents yet. Write some under Codes.</Empty>;
  return (
    <section aria-label="What people talk about">
      <div class="tl-bar">
        <b class="tl-heading">What people talk about</b>
        <span class="tl-spacer" />
        {content.proposed && panel.editable && (
          <>
            {!content.meaning && (
              <Menu label="Find better themes">
                {() => <Frame name="meaning" view={Switch} bare />}
              </Menu>
            )}
            <Button onClick={() => panel.send("keep_themes")}>Keep as codes</Button>
          </>
        )}
      </div>
      <Table
        data={content.table}
        label="Themes"
        note={content.note ?? undefined}
        onPick={({ theme }) => panel.send("list_theme", { name: theme })}
        isPicked={({ theme }) => theme === content.picked}
        cells={{
          theme: ({ theme }) => (
            <button type="button" class="tl-theme">
              <b>{theme}</b>
              <q dir="auto">{details.get(theme)?.quote}</q>
            </button>
          ),
          share: ({ theme, share }) => (
            <>
              {percent(share)}{" "}
              <small>
                ({percent(details.get(theme)?.low ?? 0)}–{percent(details.get(theme)?.high ?? 0)})
              </small>
            </>
          ),
        }}
      />
    </section>
  );
}
