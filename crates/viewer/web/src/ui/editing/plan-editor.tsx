import { useState } from "preact/hooks";
import type { Keys } from "../../editing/api";
import type { Editor } from "../../editing/editor";
import {
  CONDITIONS,
  conditionFields,
  isComplete,
  isSteps,
  isTable,
  questionOf,
  STEP_GROUPS,
  shown,
  stepFields,
  stepSummary,
  stepTitle,
  typed,
  withKey,
} from "../../editing/steps";
import { GlyphButton, Row, TextField } from "./controls";
import { type FieldProps, Target } from "./target-field";

interface StepsProps {
  editor: Editor;
  steps: Keys[];
  /** Without it, the steps are only shown. */
  onChange?: (steps: Keys[]) => void;
  isNested?: boolean;
}

export function Steps({ editor, steps, onChange, isNested }: StepsProps) {
  const [open, setOpen] = useState<number>();
  const splice = (index: number, count: number, ...put: Keys[]) =>
    onChange?.([...steps.slice(0, index), ...put, ...steps.slice(index + count)]);
  const swap = (first: number, nowOpen: number) => {
    splice(first, 2, ...steps.slice(first, first + 2).reverse());
    setOpen(nowOpen);
  };
  return (
    <div class="steps">
      <ol>
        {steps.map((step, index) => {
          const isOpen = onChange !== undefined && (open === index || !isComplete([step]));
          const inner = stepFields(step).filter(
            ({ key, holds }) => holds === "steps" && isSteps(step[key]),
          );
          return (
            <li key={`${index} ${step.do}`} data-open={isOpen}>
              <div class="step-head">
                <button
                  type="button"
                  disabled={!onChange}
                  aria-expanded={isOpen}
                  onClick={() => setOpen(isOpen ? undefined : index)}
                >
                  <b>{stepTitle(step)}</b> {!isOpen && stepSummary(step)}
                </button>
                {isOpen && (
                  <>
                    <GlyphButton
                      name="up"
                      label="Earlier"
                      disabled={index === 0}
                      onClick={() => swap(index - 1, index - 1)}
                    />
                    <GlyphButton
                      name="down"
                      label="Later"
                      disabled={index === steps.length - 1}
                      onClick={() => swap(index, index + 1)}
                    />
                    <GlyphButton
                      name="remove"
                      label="Remove the step"
                      onClick={() => {
                        splice(index, 1);
                        setOpen(undefined);
                      }}
                    />
                  </>
                )}
              </div>
              {isOpen
                ? stepFields(step).map((one) => (
                    <FieldRow
                      key={one.key}
                      editor={editor}
                      field={one}
                      value={step[one.key]}
                      onChange={(value) => splice(index, 1, withKey(step, one.key, value))}
                    />
                  ))
                : inner.map(({ key }) => (
                    <div key={key}>
                      {key === "else" && <small>or else</small>}
                      <Steps editor={editor} steps={step[key] as Keys[]} isNested />
                    </div>
                  ))}
            </li>
          );
        })}
      </ol>
      {onChange && (
        <select
          class="field add-step"
          aria-label="Add a step"
          onChange={({ currentTarget }) => {
            splice(steps.length, 0, { do: currentTarget.value });
            setOpen(steps.length);
            currentTarget.value = "";
          }}
        >
          <option value="">+ Add a step</option>
          {STEP_GROUPS.map(([title, forms]) => (
            <optgroup key={title} label={title}>
              {Object.entries(forms)
                .filter(([name]) => !(isNested && name === "when"))
                .map(([name, [label]]) => (
                  <option key={name} value={name}>
                    {label}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
      )}
    </div>
  );
}

export function FieldRow(props: FieldProps) {
  const { editor, field, value, onChange } = props;
  const title = field.key.replace("_", " ");
  const list = value ?? [];
  if (field.holds === "steps" && isSteps(list)) {
    return (
      <div class="inner-steps">
        <small>{title}</small>
        <Steps
          editor={editor}
          steps={list}
          isNested
          onChange={(steps) => onChange(steps.length > 0 ? steps : undefined)}
        />
      </div>
    );
  }
  if (field.holds === "condition") return <Condition {...props} />;
  const isPosition = field.takesPosition && isTable(value);
  const choice = field.choices?.indexOf(value as string) ?? -1;
  return (
    <Row title={title}>
      {typeof value === "object" && !isPosition ? (
        <Unedited value={value} />
      ) : field.choices && (choice >= 0 || value === undefined) ? (
        <select
          class="field"
          aria-label={title}
          value={choice}
          onChange={({ currentTarget }) => onChange(field.choices?.[Number(currentTarget.value)])}
        >
          {!(field.isRequired && choice >= 0) && <option value={-1}>–</option>}
          {field.choices.map((one, index) => (
            <option key={String(one)} value={index}>
              {typeof one === "string" ? one : one ? "yes" : "no"}
            </option>
          ))}
        </select>
      ) : field.names ? (
        <Target {...props} />
      ) : (
        <TextField
          label={title}
          value={shown(value)}
          example={field.example && `e.g. ${field.example}`}
          onCommit={(text) => onChange(typed(text, field))}
        />
      )}
    </Row>
  );
}

function Unedited({ value }: { value: unknown }) {
  return <small title="Change this under “As text”.">{shown(value)}</small>;
}

function Condition({ editor, field, value, onChange }: FieldProps) {
  // `until` also takes a bare time.
  const condition = isTable(value) ? value : value === undefined ? {} : { time: value };
  const question = questionOf(condition);
  if (!question && value !== undefined)
    return (
      <Row title={field.key}>
        <Unedited value={value} />
      </Row>
    );
  return (
    <>
      <Row title={field.key}>
        <select
          class="field"
          aria-label={field.key}
          value={question ?? ""}
          onChange={({ currentTarget: { value: asked } }) =>
            onChange(asked ? { [asked]: asked === "failed" || "" } : undefined)
          }
        >
          <option value="">–</option>
          {Object.entries(CONDITIONS).map(([name, [label]]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </Row>
      {conditionFields(condition).map((one) => (
        <FieldRow
          key={one.key}
          editor={editor}
          field={one}
          value={condition[one.key] === "" ? undefined : condition[one.key]}
          onChange={(inner) =>
            onChange(withKey(condition, one.key, inner ?? (one.isRequired ? "" : undefined)))
          }
        />
      ))}
    </>
  );
}
