import { Matrix4 } from 'three';
import type { Cell } from '../../core/cell';
import type { World } from '../../world/world';
import { afterEachFrame } from '../frames';
import { locate, type Target } from '../inspect/target';
import { BoxLines } from './box-lines';
import { levelColor } from './palette';
import type { ViewOptions } from './view-options';

type Outlines = Pick<ViewOptions, 'bounds' | 'cells' | 'frozen'> & { target: Target | null };

const TARGET_COLOR = '#ffffff';
const CELL_COLOR = '#00e5ff';
const FRUSTUM_COLOR = '#ff2fd0';

const matrix = new Matrix4();

/** Draws boxes round what the main view has selected, nearest first. Returns what takes them away. */
export function showOutlines(world: World, outlines: Outlines): () => void {
  const lines = new BoxLines();
  let filledAt = -1;
  const follow = (): void => {
    if (filledAt === world.views.selections) return;
    filledAt = world.views.selections;
    fill(lines, world, outlines);
    world.invalidate();
  };
  world.root.add(lines);
  follow();
  const stop = afterEachFrame(world, follow);
  return () => {
    stop();
    lines.dispose();
    world.requestFrame();
  };
}

function fill(lines: BoxLines, world: World, { bounds, cells, frozen, target }: Outlines): void {
  const { placements } = world.population;
  const { list, selection } = world.views.main;
  const { eye, viewProjection, reversedDepth } = selection.view;
  lines.restart(eye);
  if (frozen)
    lines.addBox([-1, -1, reversedDepth ? 0 : -1, 1, 1, 1], FRUSTUM_COLOR, matrix.copy(viewProjection).invert());
  const located = target && locate(target);
  if (located) lines.addBox(located.region.bounds, TARGET_COLOR, placements.getMatrix(located.id, matrix));

  const seen = new Set<Cell>();
  for (let entry = 0; (bounds || cells) && entry < list.length && !lines.isFull; entry++) {
    const [region, cell] = [list.regions[entry], list.cells[entry]];
    const color = levelColor(region.levels.indexOf(list.levels[entry]));
    if (cells && cell && !seen.has(cell) && seen.add(cell)) lines.addBox(cell.bounds, CELL_COLOR);
    if (!bounds) continue;
    if (list.isBlock[entry]) lines.addBox(cell!.bounds, color);
    else lines.addBox(region.bounds, color, placements.getMatrix(list.placements[entry], matrix));
  }
}
