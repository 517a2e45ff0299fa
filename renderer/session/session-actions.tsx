import { paysForDeletion } from '../../shared/report/leaving.ts';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import { MOD_FILES_WARNING } from '../../shared/ways-in.ts';
import { PriceOfLeaving } from '../overview/leaving.tsx';
import { dataApi } from '../../shared/api/settings.ts';
import { showFailure } from '../api/act.ts';
import { download } from '../api/download.ts';
import { client } from '../api/link.ts';
import { goTo } from '../app/navigation.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Button } from '../kit/controls.tsx';
import { IfDamagedCopies } from '../settings/damaged-copies.tsx';
import { WhatStays } from '../settings/what-stays.tsx';

export function SessionActions({ session }: { session: Session }): ReactNode {
  const { id: sessionId } = session;
  const erase = (): void => {
    client.call(dataApi.deleteSession, { sessionId }).then(() => goTo('/sessions'), showFailure);
  };
  return (
    <>
      <Button icon={Download} onClick={() => download({ by: 'call', format: 'csv', sessionId })}>
        Export
      </Button>
      <Confirm question="Delete this session?" verb="Delete" onConfirm={erase}>
        Plateau forgets its figures, prompt, checkpoints and saved outputs. If the session is still open, it is listed
        again from its next call, with the strategy that you chose and without its first prompt.
        <IfDamagedCopies>
          A damaged database that was set aside goes too, whole, if it holds this session.
        </IfDamagedCopies>
        <WhatStays>
          Its project and cost in Past work, which reads the transcript. A fork’s own copies. A hash of its id.
        </WhatStays>
        <PriceOfLeaving sessions={[session].filter(paysForDeletion)} />
        {session.via === 'mod' && session.checkpoints > 0 && <span className="paragraph">{MOD_FILES_WARNING}</span>}
      </Confirm>
    </>
  );
}
