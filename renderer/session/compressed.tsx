import type { ReactNode } from 'react';
import { formatCount, formatTokens } from '../../shared/format.ts';
import type { Inspection } from '../../shared/inspection.ts';
import { Disclosure } from '../kit/disclosure.tsx';
import { Badge } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { showControls, withoutFolder } from './display-text.ts';

export function Compressed({
  blocks,
  project,
}: {
  blocks: Inspection['compressed'];
  project: string | null;
}): ReactNode {
  const saved = blocks.reduce((sum, { savedTokens }) => sum + savedTokens, 0);
  const note =
    blocks.length > 0 &&
    `${formatTokens(saved)} tokens taken out of the latest ${formatCount(blocks.length, 'result')}`;
  return (
    <Card title="Compression" note={note}>
      {blocks.length === 0 && <p className="muted">No result in this conversation has been compressed.</p>}
      <ul>
        {blocks.map(({ label, rules, savedTokens, before, after }, index) => (
          <li key={`${index} ${label}`}>
            <Disclosure
              label={withoutFolder(label, project)}
              open={index === 0}
              aside={
                <>
                  {rules.map((rule) => (
                    <Badge key={rule}>{rule}</Badge>
                  ))}
                  {formatTokens(-savedTokens)}
                </>
              }
            >
              <div className="columns">
                <Excerpt title="Before" text={before} />
                <Excerpt title="After" text={after} />
              </div>
            </Disclosure>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Excerpt({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <label className="excerpt">
      <span className="muted small">{title}</span>
      <textarea readOnly rows={12} value={showControls(text)} />
    </label>
  );
}
