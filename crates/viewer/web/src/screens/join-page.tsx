import { fetchLibrary } from "./api";
import { Page, useAnswer } from "./parts";
import type { Shell } from "./shell";

/** What was last typed, so that a refusal loses none of it. */
const typed: Record<string, string> = { listen: "0.0.0.0:3000", send: "", exercise: "1", file: "" };

export function JoinPage({ shell }: { shell: Shell }) {
  const library = useAnswer(fetchLibrary);
  const scenarios = library instanceof Error ? [] : (library?.scenarios ?? []);
  const keep = (form: HTMLFormElement) =>
    Object.assign(typed, Object.fromEntries(new FormData(form)));
  const join = (form: HTMLFormElement) => {
    keep(form);
    const [listen, send, file] = [typed.listen, typed.send, typed.file].map(
      (text) => text?.trim() || undefined,
    );
    const dis = { listen, send, exercise: Number(typed.exercise) };
    void shell.run([{ command: "load", mode: file ? "run" : "view", file, dis }]);
  };
  return (
    <Page shell={shell} title="Join an exercise">
      <form
        class="form"
        onInput={({ currentTarget }) => keep(currentTarget)}
        onSubmit={(event) => {
          event.preventDefault();
          join(event.currentTarget);
        }}
      >
        <label>
          Listen on
          <input class="field" name="listen" spellcheck={false} defaultValue={typed.listen} />
          <small>0.0.0.0:3000 hears broadcasts and unicast. A multicast group works too.</small>
        </label>
        <label>
          Send to
          <input
            class="field"
            name="send"
            spellcheck={false}
            placeholder="Nowhere"
            defaultValue={typed.send}
          />
          <small>
            A host, a group or a broadcast address, such as 192.168.1.255:3000. Without one, nobody
            sees you.
          </small>
        </label>
        <label>
          Exercise
          <input
            class="field"
            name="exercise"
            type="number"
            min={1}
            max={255}
            required
            defaultValue={typed.exercise}
          />
          <small>The DIS exercise id, from 1 to 255.</small>
        </label>
        <label>
          Bring
          <select class="field" name="file">
            <option value="">Nothing: only watch</option>
            {scenarios.map(({ file, name }) => (
              <option key={file} value={file} selected={file === typed.file}>
                {name === file ? name : `${name} (${file})`}
              </option>
            ))}
          </select>
          <small>A scenario whose forces you simulate, on its own terrain.</small>
        </label>
        <footer>
          <button type="submit" class="push primary">
            Join
          </button>
          <small>Nothing is heard or sent until you join.</small>
        </footer>
      </form>
    </Page>
  );
}
