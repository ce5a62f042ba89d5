/** Small controls that every part of the UI shares. */

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { common, REASONS } from "../messages/common";
import { describe } from "../messages/connection";
import type { Reason } from "../shared/protocol";

interface ChoiceProps<T> {
  legend: string;
  options: Record<T & (string | number), string>;
  value: T;
  onChange(value: NoInfer<T>): void;
}

/** A row of radio buttons. */
export function Choice<T extends string | number>({ legend, options, value, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend>{legend}</legend>
      <div>
        {Object.entries<string>(options).map(([key, label]) => (
          <label key={key}>
            <input
              type="radio"
              name={name}
              checked={key === String(value)}
              onChange={() => onChange((typeof value === "number" ? Number(key) : key) as T)}
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** A small label, in the colour of one of the reasons. */
export function Tag({ colour, children }: { colour: Reason; children: ComponentChildren }) {
  return (
    <span class="reason" style={{ color: `var(--${colour})` }}>
      {children}
    </span>
  );
}

export function ReasonTag({ reason }: { reason: Reason }) {
  return <Tag colour={reason}>{REASONS[reason]}</Tag>;
}

export function Failure({ error }: { error: unknown }) {
  return error ? (
    <p class="error" role="alert">
      {describe(error)}
    </p>
  ) : null;
}

/** A comment's text, how often it occurs, and any notes under it. */
export function Quote({
  text,
  count = 1,
  children,
}: {
  text: string;
  count?: number;
  children?: ComponentChildren;
}) {
  return (
    <div class="grow">
      <span class="comment">
        {text} {count > 1 && <span class="muted">{common.times(count)}</span>}
      </span>
      {children}
    </div>
  );
}

/** One entry for each distinct text, in order of first appearance. */
export function distinct<T>(items: T[], text: (item: T) => string): { item: T; count: number }[] {
  return [...Map.groupBy(items, text).values()].map((group) => ({
    item: group[0] as T,
    count: group.length,
  }));
}

interface FormProps {
  class: string;
  /** `field` gives the value of a named input: "" if it is empty or not ticked. */
  onSubmit(field: (name: string) => string, form: HTMLFormElement): void;
  children: ComponentChildren;
}

export function Form({ onSubmit, ...props }: FormProps) {
  return (
    <form
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => String(data.get(name) ?? ""), event.currentTarget);
      }}
    />
  );
}
