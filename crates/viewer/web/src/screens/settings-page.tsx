import { useState } from "preact/hooks";
import { SoundSetting } from "../cockpit/sound-setting";
import { faultInTemplate } from "../globe/terrain/imagery";
import { imageryChoice } from "../globe/terrain/imagery-choice";
import { input } from "../input";
import { BindingsPage } from "../input/bindings-page";
import { fetchLibrary, fetchPictures } from "./api";
import { Page, useAnswer } from "./parts";
import type { Shell } from "./shell";

const TABS = ["Controls", "Sound and picture", "Files"] as const;

export function SettingsPage({ shell }: { shell: Shell }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Controls");
  const tabs = (
    <fieldset class="button-group" aria-label="Kind of setting">
      {TABS.map((each) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === tab}
          data-first={each === tab}
          onClick={() => setTab(each)}
        >
          {each}
        </button>
      ))}
    </fieldset>
  );
  return (
    <Page shell={shell} title="Settings" tabs={tabs}>
      {tab === "Controls" && <BindingsPage />}
      {tab === "Sound and picture" && (
        <div class="form">
          <h3>Sound</h3>
          <SoundSetting />
          <h3>Picture</h3>
          <ImagerySetting />
        </div>
      )}
      {tab === "Files" && <Files shell={shell} />}
    </Page>
  );
}

function ImagerySetting() {
  const [fault, setFault] = useState<string>();
  const choose = (template: string) => {
    const found = template ? faultInTemplate(template) : undefined;
    setFault(found);
    if (!found) imageryChoice.choose(template);
  };
  return (
    <label>
      Imagery
      <input
        class="field"
        spellcheck={false}
        placeholder="https://…/{z}/{x}/{y}.png"
        defaultValue={imageryChoice.template}
        onChange={({ currentTarget }) => choose(currentTarget.value.trim())}
      />
      <small class={fault && "warning"} role={fault ? "alert" : undefined}>
        {fault ??
          "An XYZ address for the 3D view's ground, or nothing. This browser fetches the tiles, on their owner's terms."}
      </small>
    </label>
  );
}

function Files({ shell }: { shell: Shell }) {
  const folderOf = (answer: { folder: string | null } | Error | undefined) =>
    answer instanceof Error ? undefined : answer?.folder;
  const [working, pictures] = [useAnswer(fetchLibrary), useAnswer(fetchPictures)].map(folderOf);
  const rows = [
    [
      "Working folder",
      [working],
      "Its scenarios and recordings are listed, and new ones go there.",
    ],
    ["Menus", [shell.menus?.file], "Edit it to change any menu. Delete it for the shipped one."],
    ["Controls", input.maps.all.map(({ file }) => file), "The Controls tab changes these too."],
    ["Pictures", [pictures], "JPEG, PNG or WebP files there replace those behind the logo."],
  ] as const;
  return (
    <dl class="files">
      {rows.map(([title, paths, text]) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            {paths.map((path) => path && <code key={path}>{path}</code>)}
            <small>{text}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}
