import type { Meta, StoryObj } from '@storybook/react-vite';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { PlainModels } from '../../scenes/PlainModels';
import { countSceneTriangles } from '../../scenes/scene-data';
import { Surroundings } from '../../scenes/Surroundings';
import { formatCount, formatNumber } from '../../src/debug/ui/format';
import { GPU_NAME } from '../support/device';
import { Caption, Page } from '../support/Page';
import { BLOCKS_ACROSS_CONTROL, createParkOf, FIRST_BLOCKS_ACROSS } from '../support/park';
import { useScene } from '../support/use-scene';
import { Viewport } from '../support/Viewport';
import { runBenchmark, type Result } from './run-benchmark';

const HEADINGS = ['View', 'Frame, ms', 'Faster', 'Triangles', 'Off pixels'];

function toCells({ view, plainMs, kitMs, plainTriangles, kitTriangles, offPercent }: Result): string[] {
  return [
    view,
    `${formatNumber(plainMs)} → ${formatNumber(kitMs)}`,
    `${(plainMs / kitMs).toFixed(1)}×`,
    `${formatCount(plainTriangles)} → ${formatCount(kitTriangles)}`,
    `${offPercent.toFixed(1)}%`,
  ];
}

function BenchmarkPage({ blocksAcross }: { blocksAcross: number }): ReactNode {
  const scene = useScene(createParkOf, blocksAcross);
  const container = useRef<HTMLDivElement>(null);
  const [isRunning, setRunning] = useState(false);
  const [status, setStatus] = useState('');
  const [rows, setRows] = useState<string[][]>([]);

  useEffect(() => {
    if (!isRunning || !scene) return;
    const run = new AbortController();
    const onResult = (result: Result): void => setRows((before) => [...before, toCells(result)]);
    const { clientWidth, clientHeight } = container.current!;
    setRows([]);
    runBenchmark({ scene, container: container.current!, signal: run.signal, onStatus: setStatus, onResult })
      .then(() =>
        setStatus(
          `A park of ${formatCount(countSceneTriangles(scene))} triangles at ${clientWidth} × ${clientHeight}, on ${GPU_NAME}`,
        ),
      )
      .catch((error: Error) => setStatus(error.message))
      .finally(() => setRunning(false));
    return () => run.abort();
  }, [isRunning, scene]);

  const copy = (): Promise<void> => {
    const lines = [HEADINGS, HEADINGS.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
    return navigator.clipboard.writeText([status, '', ...lines].join('\n'));
  };

  return (
    <Page>
      <div ref={container} style={{ position: 'absolute', inset: 0 }} />
      {scene && !isRunning && (
        <Viewport from={scene.views[2].position} nearM={10} frameloop="demand" shadows={false}>
          <Surroundings scene={scene} />
          <PlainModels scene={scene} />
        </Viewport>
      )}
      <Caption
        title="Time it on this device"
        text="Three views of the park, with plain three and then with the kit. Each frame is timed until its last pixel is drawn, so the screen's refresh rate is no limit."
      >
        {rows.length > 0 && (
          <table>
            <tbody>
              {[HEADINGS, ...rows].map((cells, row) => (
                <tr key={row}>
                  {cells.map((cell, at) => (row === 0 ? <th key={at}>{cell}</th> : <td key={at}>{cell}</td>))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
        <div className="row">
          <button className="primary" disabled={isRunning || !scene} onClick={() => setRunning(true)}>
            Run
          </button>
          {rows.length > 0 && !isRunning && isSecureContext && <button onClick={copy}>Copy the table</button>}
          <p role="status">{scene ? status : 'Making the scene'}</p>
        </div>
      </Caption>
    </Page>
  );
}

export default {
  title: 'Tools/Benchmark',
  render: (args) => <BenchmarkPage key={args.blocksAcross} {...args} />,
  args: { blocksAcross: FIRST_BLOCKS_ACROSS },
  argTypes: { blocksAcross: BLOCKS_ACROSS_CONTROL },
} satisfies Meta<typeof BenchmarkPage>;

export const Benchmark: StoryObj = {};
