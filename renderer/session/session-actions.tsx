import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { dataApi } from '../../shared/api/settings.ts';
import { showFailure } from '../api/act.ts';
import { download } from '../api/download.ts';
import { client } from '../api/link.ts';
import { goTo } from '../app/navigation.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Button } from '../kit/controls.tsx';

export function SessionActions({ sessionId }: { sessionId: string }): ReactNode {
  const erase = (): void => {
    client.call(dataApi.deleteSession, { sessionId }).then(() => goTo('/sessions'), showFailure);
  };
  return (
    <>
      <Button icon={Download} onClick={() => download({ by: 'call', format: 'csv', sessionId })}>
        Export
      </Button>
      <Confirm question="Delete this session?" verb="Delete" onConfirm={erase}>
        Plateau forgets its figures, checkpoints and saved outputs. Claude Code’s own transcript stays.
      </Confirm>
    </>
  );
}
