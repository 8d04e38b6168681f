import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { save } from "../../editing/actions";
import { fetchText } from "../../editing/api";
import type { Editor } from "../../editing/editor";

/** A command holds 1 MiB, and a text grows as it is put into one. */
const MOST_TEXT_LENGTH = 700_000;

export function Dialogs({ editor }: { editor: Editor }) {
  const { dialog } = editor;
  if (!dialog) return null;
  if (dialog.kind !== "confirm")
    return dialog.kind === "save" ? <SaveAs editor={editor} /> : <WholeText editor={editor} />;
  const go = async () => {
    editor.update({ dialog: undefined });
    dialog.go();
  };
  return (
    <Modal editor={editor} title="Are you sure?" answer={dialog.answer} onAnswer={go}>
      <p>{dialog.question}</p>
    </Modal>
  );
}

interface ModalProps {
  editor: Editor;
  title: string;
  answer?: string;
  /** A refusal is shown, and the dialog stays. */
  onAnswer(form: FormData): Promise<unknown>;
  children: ComponentChildren;
}

function Modal({ editor, title, answer, onAnswer, children }: ModalProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [fault, setFault] = useState<string>();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => editor.update({ dialog: undefined });
  return (
    <dialog ref={dialog} class="card edit-dialog" aria-label={title} onCancel={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onAnswer(new FormData(event.currentTarget)).catch((error: Error) =>
            setFault(error.message),
          );
        }}
      >
        <h2>{title}</h2>
        {children}
        {fault && (
          <p class="edit-fault" role="alert">
            {fault}
          </p>
        )}
        <footer>
          <button type="button" class="push" onClick={close}>
            Cancel
          </button>
          {answer && (
            <button type="submit" class="push primary">
              {answer}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

function SaveAs({ editor }: { editor: Editor }) {
  const { status, session } = editor;
  const stem = session.mirror.run?.scenario.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  return (
    <Modal
      editor={editor}
      title="Save the scenario"
      answer="Save"
      onAnswer={(form) => save(editor, String(form.get("file")))}
    >
      <input
        class="field"
        name="file"
        aria-label="File name"
        required
        defaultValue={status?.file ?? `${stem}.toml`}
      />
      <small>It goes in {status?.folder}</small>
    </Modal>
  );
}

function WholeText({ editor }: { editor: Editor }) {
  const [text, setText] = useState<string>();
  const [problem, setProblem] = useState("Reading…");
  useEffect(() => {
    fetchText().then(
      (read) =>
        read.length > MOST_TEXT_LENGTH
          ? setProblem("It is too long for this window. Save it, and use a text editor.")
          : setText(read),
      (error: Error) => setProblem(error.message),
    );
  }, []);
  const apply = async (form: FormData) => {
    // A text area gives line ends of its own.
    const edited = String(form.get("text")).replace(
      /\r?\n/g,
      text?.includes("\r\n") ? "\r\n" : "\n",
    );
    await editor.attempt({ command: "rewrite", text: edited });
    editor.update({ dialog: undefined });
  };
  return (
    <Modal
      editor={editor}
      title="The scenario's text"
      answer={text && "Apply and restart"}
      onAnswer={apply}
    >
      {text === undefined ? (
        <p>{problem}</p>
      ) : (
        <textarea
          class="field toml whole"
          name="text"
          aria-label="Text"
          spellcheck={false}
          defaultValue={text}
        />
      )}
    </Modal>
  );
}
