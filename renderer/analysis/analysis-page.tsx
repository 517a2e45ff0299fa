import { commonCurrency } from '../../shared/report/past-work.ts';
import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type AnalysisProgress, type AnalysisStatus, analysisApi } from '../../shared/api/analysis.ts';
import { formatCount } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import type { Currency } from '../../shared/plan.ts';
import { Button, Input, type Option, Select } from '../kit/controls.tsx';
import { Empty, Notice, Progress } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { AnalysisReport } from './analysis-report.tsx';
import './analysis.css';

export function AnalysisPage(): ReactNode {
  const query = useQuery(analysisApi.status, undefined, ['analysis', 'settings']);
  return (
    <Page title="Past work" subtitle="What your earlier sessions cost, and what Plateau would have saved on them">
      <Loaded query={query}>{(status) => <Stages {...status} />}</Loaded>
    </Page>
  );
}

type Payment = Currency | 'own';

const PAYMENT_OPTIONS: Option<Payment>[] = [
  { value: 'own', label: 'As I pay now' },
  { value: 'plan', label: 'On a plan' },
  { value: 'list', label: 'On an API key' },
];

function Stages({ folder, run, report }: AnalysisStatus): ReactNode {
  const payment = (report && commonCurrency(report.analysis)) ?? 'own';
  return (
    <>
      {run.state === 'running' ? (
        <Running {...run.progress} />
      ) : (
        <FolderForm key={folder} folder={folder} usual={payment} again={report !== null} />
      )}
      {run.state === 'failed' && <Notice tone="danger">{run.message}</Notice>}
      {report?.isStale && (
        <Notice tone="warning" title="This report is out of date.">
          A level, a price or another setting has changed since it was made. Analyze again to renew it.
        </Notice>
      )}
      {report ? (
        <AnalysisReport {...report} />
      ) : (
        <Card>
          <Empty icon={FolderSearch} title="See your own number first">
            Plateau replays the transcripts that your agent keeps on this machine. It only reads them, makes no API
            call, and needs no connecting.
          </Empty>
        </Card>
      )}
    </>
  );
}

function FolderForm({ folder, usual, again }: { folder: string; usual: Payment; again: boolean }): ReactNode {
  const [payment, setPayment] = useState(usual);
  const [typed, setTyped] = useState(folder);
  return (
    <form
      className="row analysis-folder"
      onSubmit={(event) => {
        event.preventDefault();
        act(analysisApi.start, { folder: typed, currency: payment === 'own' ? undefined : payment });
      }}
    >
      <Input label="Folder of transcripts" value={typed} onChange={(event) => setTyped(event.target.value)} />
      <Select label="Paid for by" value={payment} options={PAYMENT_OPTIONS} onChange={setPayment} />
      <Button type="submit" variant={again ? 'normal' : 'primary'} disabled={!typed.trim()}>
        {again ? 'Analyze again' : 'Analyze'}
      </Button>
    </form>
  );
}

function Running({ files, totalFiles, share }: AnalysisProgress): ReactNode {
  const note =
    totalFiles === 0 ? 'Looking for transcripts' : `${formatCount(files)} of ${formatCount(totalFiles, 'file')}`;
  const cancel = <Button onClick={() => act(analysisApi.cancel)}>Cancel</Button>;
  return (
    <Card title="Replaying your sessions" note={note} actions={cancel}>
      <Progress label="Transcripts replayed" value={share} />
    </Card>
  );
}
