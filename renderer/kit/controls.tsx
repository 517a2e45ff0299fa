import { onFirstClick } from './clicks.ts';
import { Check, Copy, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import './controls.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'normal' | 'primary' | 'danger' | 'plain';
  large?: boolean;
  icon?: LucideIcon;
}

function buttonClass(variant: ButtonProps['variant'], large: boolean | undefined): string {
  return `button button-${variant} ${large ? 'button-large' : ''}`;
}

export function Button({ variant = 'normal', large, icon: Icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={buttonClass(variant, large)} {...rest}>
      {Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

interface LinkButtonProps extends ComponentProps<'a'>, Pick<ButtonProps, 'variant' | 'large' | 'icon'> {}

export function LinkButton({ variant = 'normal', large, icon: Icon, children, ...rest }: LinkButtonProps): ReactNode {
  return (
    <a className={buttonClass(variant, large)} draggable={false} {...rest}>
      {Icon && <Icon size={14} />}
      {children}
    </a>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps): ReactNode {
  return (
    <button type="button" className="button button-plain button-icon" aria-label={label} title={label} {...rest}>
      <Icon size={15} />
    </button>
  );
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [attempt, setAttempt] = useState<{ text: string; copied: boolean }>();
  const copied = attempt?.text === text ? attempt.copied : undefined;
  const copy = (): void => {
    navigator.clipboard.writeText(text).then(
      () => setAttempt({ text, copied: true }),
      () => setAttempt({ text, copied: false }),
    );
  };
  return (
    <Button icon={copied ? Check : Copy} onClick={copy} onBlur={() => setAttempt(undefined)} aria-live="polite">
      {copied === undefined ? label : copied ? 'Copied' : 'Could not copy'}
    </Button>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  small?: boolean;
}

/** The label is for screen readers: put the visible one beside it. */
export function Switch({ label, checked, onChange, disabled, small }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className={small ? 'switch switch-small' : 'switch'}
      aria-label={label}
      aria-checked={checked}
      disabled={disabled}
      onClick={onFirstClick(() => onChange(!checked))}
    />
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

/** A native menu, which macOS draws itself and which may extend past the popover's edge. */
export function Select<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  const choose = (index: number): void => {
    const option = options[index];
    if (option) onChange(option.value);
  };
  return (
    <span className="select">
      <select aria-label={label} value={value} onChange={(event) => choose(event.target.selectedIndex)}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </span>
  );
}

export function Segmented<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.label}
        </label>
      ))}
    </div>
  );
}

export function Input({ label, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return <input className="input" aria-label={label} spellCheck={false} autoComplete="off" {...rest} />;
}

export function TextArea({ label, ...rest }: ComponentProps<'textarea'> & { label: string }): ReactNode {
  return <textarea className="input" aria-label={label} {...rest} />;
}

interface FieldProps {
  label: ReactNode;
  note?: ReactNode;
  children?: ReactNode;
}

/** A row in a flush card, as in System Settings: the words on the left, the control on the right. */
export function Field({ label, note, children }: FieldProps): ReactNode {
  return (
    <div className="field">
      <div className="grow">
        <div>{label}</div>
        {note && <div className="muted small">{note}</div>}
      </div>
      {children && <div className="row">{children}</div>}
    </div>
  );
}
