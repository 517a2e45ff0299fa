import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type ModelForecast, type Prediction, predictionApi, type Range } from '../../shared/api/prediction.ts';
import { projectsApi } from '../../shared/api/settings.ts';
import { formatCount, formatModel, formatUsd } from '../../shared/format.ts';
import { forecastColumn } from '../../shared/report/amount-column.ts';
import { useQuery } from '../api/use-query.ts';
import { CopyButton, Select, TextArea } from '../kit/controls.tsx';
import { Method } from '../kit/disclosure.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { useOverview } from '../overview/context.tsx';
import { nameAmong } from '../sessions/wording.ts';
import { startCommand } from './command.ts';
import './prediction.css';

/** The predictor reads no further, and the control API refuses a very large request. */
const MOST_CHARACTERS = 20_000;
const ANY_PROJECT = '';

/** Type a task, compare the models, copy the command. */
export function ForecastPanel({ takesFocus = true }: { takesFocus?: boolean }): ReactNode {
  const [task, setTask] = useState('');
  const [project, setProject] = useState(ANY_PROJECT);
  const projects = useQuery(projectsApi.list, undefined, ['forecasts']).data ?? [];
  const field = useRef<HTMLTextAreaElement>(null);
  // The button that opens this panel comes after it, so Tab would lead away from the field.
  useEffect(() => (takesFocus ? field.current?.focus() : undefined), [takesFocus]);
  const folders = projects.map((known) => known.project);
  const options = [
    { value: ANY_PROJECT, label: 'Any project' },
    ...folders.map((folder) => ({ value: folder, label: nameAmong(folder, folders) })),
  ];
  return (
    <div className="stack">
      <TextArea
        ref={field}
        label="Task"
        rows={3}
        placeholder="Describe the task as you would to Claude Code"
        value={task}
        onChange={(event) => setTask(event.target.value)}
      />
      {projects.length > 0 && (
        <div className="row">
          <span className="muted grow forecast-project">Use what was learnt in</span>
          <Select label="Project" value={project} options={options} onChange={setProject} />
        </div>
      )}
      {task.trim() ? (
        <Forecast task={task} project={project} />
      ) : (
        <p className="muted">
          See the calls and cost to expect from each model before you start. The task stays on this machine.
        </p>
      )}
    </div>
  );
}

function Forecast({ task, project }: { task: string; project: string }): ReactNode {
  const input = { text: task.trim().slice(0, MOST_CHARACTERS), project: project || null, position: 1 };
  const query = useQuery(predictionApi.predict, input, ['forecasts', 'settings']);
  return <Loaded query={query}>{(prediction) => <Comparison task={task} prediction={prediction} />}</Loaded>;
}

function Comparison({ task, prediction }: { task: string; prediction: Prediction }): ReactNode {
  const { models, recommendation, caveat, notes } = prediction;
  const [chosen, setChosen] = useState<string>();
  const { status } = useOverview();
  const selected = chosen ?? recommendation.model;
  const cost = forecastColumn(prediction);
  return (
    <>
      <table className="card forecast-models" aria-label="Forecast by model">
        <thead>
          <tr>
            <th scope="col">Model</th>
            <th scope="col">Calls</th>
            <th scope="col">
              {cost.header}
              {cost.unit && <span className="table-unit"> {cost.unit}</span>}
            </th>
          </tr>
        </thead>
        <tbody>
          {models.map((forecast) => (
            <ModelRow
              key={forecast.model}
              forecast={forecast}
              formatCost={cost.format}
              recommendedEffort={forecast.model === recommendation.model ? recommendation.effort : undefined}
              selected={forecast.model === selected}
              onSelect={() => setChosen(forecast.model)}
            />
          ))}
        </tbody>
      </table>
      <div className="row">
        <Direct forecast={models.find(({ model }) => model === selected)} />
        <CopyButton
          text={startCommand(status, { model: selected, effort: recommendation.effort }, task)}
          label="Copy command"
        />
      </div>
      <p>{recommendation.reason}</p>
      <p className="muted">{caveat}</p>
      <Method label="What these estimates rest on">
        {[...notes, ...models.map(({ basis }) => basis)].map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Method>
    </>
  );
}

interface ModelRowProps {
  forecast: ModelForecast;
  formatCost: (cost: number) => string;
  /** Only for the recommended model. */
  recommendedEffort: string | undefined;
  selected: boolean;
  onSelect: () => void;
}

function ModelRow({ forecast, formatCost, recommendedEffort, selected, onSelect }: ModelRowProps): ReactNode {
  return (
    <tr className={selected ? 'forecast-selected' : undefined}>
      <th scope="row">
        <label className="row">
          <input type="radio" name="forecast-model" checked={selected} onChange={onSelect} />
          {formatModel(forecast.model)}
        </label>
        {recommendedEffort && (
          <span className="forecast-under forecast-pick good">Recommended, at {recommendedEffort} effort</span>
        )}
      </th>
      <RangeCell range={forecast.calls} format={formatCount} />
      <RangeCell range={forecast.planUse ?? forecast.costUsd} format={formatCost} />
    </tr>
  );
}

function RangeCell({ range, format }: { range: Range; format: (value: number) => string }): ReactNode {
  return (
    <td>
      {format(range.p50)}{' '}
      <span className="forecast-under muted">
        {format(range.p10)}–{format(range.p90)}
      </span>
    </td>
  );
}

function Direct({ forecast }: { forecast: ModelForecast | undefined }): ReactNode {
  if (!forecast || forecast.planUse) return <span className="grow" />;
  const { p10, p50, p90 } = forecast.baselineUsd;
  return (
    <span className="muted small grow">
      Without Plateau: {formatUsd(p50)} ({formatUsd(p10)}–{formatUsd(p90)})
    </span>
  );
}
