// The entry of the HTML report, which carries its data inside itself and needs no service.
import '../styles/base.css';
import { createRoot } from 'react-dom/client';
import { describeDesign } from '../../shared/experiment-wording.ts';
import type { Report } from '../../shared/experiment.ts';
import { Page } from '../kit/layout.tsx';
import { ReportView } from './report-view.tsx';

const report: Report = JSON.parse(document.getElementById('report')?.textContent ?? '');
const title = `${report.design.source === 'mock' ? 'Mock experiment' : 'Experiment'} ${report.id}`;

createRoot(document.getElementById('root') ?? document.body).render(
  <Page title={title} subtitle={describeDesign(report.design)}>
    <ReportView report={report} />
  </Page>,
);
