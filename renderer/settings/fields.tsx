import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import type { Settings } from '../../shared/settings.ts';
import { act } from '../api/act.ts';
import { client } from '../api/link.ts';
import { Field, Input, Switch } from '../kit/controls.tsx';
import { Prose } from '../kit/prose.tsx';
import { inFormWords } from './parse.ts';

export function update(change: Partial<Settings>): void {
  act(settingsApi.update, change);
}

type Flag = { [Key in keyof Settings]: Settings[Key] extends boolean ? Key : never }[keyof Settings];

interface SwitchFieldProps {
  settings: Settings;
  name: Flag;
  label: string;
  note?: string;
}

export function SwitchField({ settings, name, label, note }: SwitchFieldProps): ReactNode {
  return (
    <Field label={label} note={note}>
      <Switch label={label} checked={settings[name]} onChange={(on) => update({ [name]: on })} />
    </Field>
  );
}

interface TextFieldProps {
  label: string;
  note: string;
  value: string;
  placeholder: string;
  size: number;
  unit?: string;
  /** Throws an error that says what to type. */
  parse: (text: string) => Partial<Settings>;
}

/** Saves on Enter or on leaving the field. A refused value stays in the field, with the reason; Escape drops it. */
export function TextField({ label, note, value, placeholder, size, unit, parse }: TextFieldProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const errorId = useId();
  const save = useMutation({
    mutationFn: async (text: string) => {
      await client.call(settingsApi.update, parse(text));
      setDraft((latest) => (latest === text ? undefined : latest));
    },
  });
  const commit = (): void => {
    if (draft !== undefined) save.mutate(draft);
  };
  const revert = (): void => {
    setDraft(undefined);
    save.reset();
  };
  const error = save.error && (
    <span id={errorId} className="bad" role="alert">
      Not saved. <Prose text={inFormWords(save.error.message)} />
    </span>
  );
  return (
    <Field label={label} note={error ?? note}>
      <Input
        label={label}
        value={draft ?? value}
        placeholder={placeholder}
        size={size}
        aria-invalid={save.isError}
        aria-describedby={save.error ? errorId : undefined}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === 'Enter') commit();
          if (key === 'Escape') revert();
        }}
      />
      {unit && <span className="muted">{unit}</span>}
    </Field>
  );
}
