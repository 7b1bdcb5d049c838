import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { build, verify } from 'r3f-lod/node';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { makeFolder, makeGlb, makeHills, makeRamp } from './files';
import { buildAndOpen, fingerprint, start, startCommand, type Running } from './output';

const site: Record<string, Uint8Array> = {};
for (let at = 0; at < 7; at++) site[`plot ${at}.glb`] = await makeGlb(makeHills(6, at * 10));
const hasRedis = (process.env.PATH ?? '').split(':').some((folder) => existsSync(join(folder, 'redis-server')));

let expected: Record<string, string>;
beforeAll(async () => void (expected = fingerprint((await buildAndOpen(makeFolder(site))).output)));

describe('a second build', () => {
  it('redoes only what a change touches, and leaves no stale file', async () => {
    const input = makeFolder({ ...site, 'plot 6.glb': await makeGlb(makeHills(6, 60), await makeRamp(4)) });
    const { output, report } = await buildAndOpen(input);
    expect(report).toMatchObject({ inputs: 7, jobs: 3 * 7 + 3, reusedJobs: 0 });
    writeFileSync(join(input, 'plot 6.glb'), site['plot 6.glb']);
    // The file's outline and levels, its group and the root. Its border is as it was.
    expect((await buildAndOpen(input, { output })).report.reusedJobs).toBe(24 - 4);
    expect(fingerprint(output)).toEqual(expected);
    rmSync(
      join(
        output,
        Object.keys(expected).find((name) => name.endsWith('.glb'))!,
      ),
    );
    expect((await buildAndOpen(input, { output })).report.reusedJobs).toBe(24 - 1);
    expect(fingerprint(output)).toEqual(expected);
  });

  it('puts nothing among the tiles that the index does not name', async () => {
    const { output } = await buildAndOpen(makeFolder(site));
    const { checked } = await verify(output, { contactSheet: false });
    expect(readdirSync(join(output, 'tiles'))).toHaveLength(checked.files);
  });

  it('makes a damaged tile again, also where the output lies among the inputs', async () => {
    const folder = makeFolder(site);
    await buildAndOpen(folder, { output: folder });
    truncateSync(
      join(
        folder,
        Object.keys(expected).find((name) => name.endsWith('.glb'))!,
      ),
      100,
    );
    expect((await buildAndOpen(folder, { output: folder })).report).toMatchObject({ inputs: 7, reusedJobs: 24 - 1 });
    expect(fingerprint(folder)).toEqual(expected);
  });

  it('takes no earlier output for input', async () => {
    const folder = makeFolder({ 'a.glb': site['plot 0.glb'] });
    for (const name of ['out', 'out2'])
      expect((await buildAndOpen(folder, { output: join(folder, name) })).report.inputs).toBe(1);
  });

  it('waits for one that is writing to the same folder', async () => {
    const [output, onWait] = [makeFolder(), vi.fn()];
    const first = build(makeFolder({ 'a.glb': await makeGlb(makeHills(30)) }), { output, threads: 1 });
    await vi.waitUntil(() => existsSync(join(output, '.r3f-lod')));
    await Promise.all([first, build(makeFolder(site), { output, threads: 0, onWait })]);
    expect(onWait).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Another build'));
    expect(fingerprint(output)).toEqual(expected);
  });

  it('does not wait for one that has died on another machine', async () => {
    const output = makeFolder({ '.r3f-lod/elsewhere.1.a.lock': '' });
    utimesSync(join(output, '.r3f-lod/elsewhere.1.a.lock'), 0, 0);
    await buildAndOpen(makeFolder({ 'a.glb': site['plot 0.glb'] }), { output });
    expect(readdirSync(join(output, '.r3f-lod')).filter((name) => name.endsWith('.lock'))).toEqual([]);
  });

  it('sees a changed texture', async () => {
    const obj = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n';
    const input = makeFolder({ 'a.obj': obj, 'a.mtl': 'newmtl a\nmap_Kd a.png', 'a.png': await makeRamp(4) });
    const { output } = await buildAndOpen(input);
    expect((await buildAndOpen(input, { output })).report.reusedJobs).toBe(1);
    writeFileSync(join(input, 'a.png'), await makeRamp(8));
    expect((await buildAndOpen(input, { output })).report.reusedJobs).toBe(0);
  });

  it('leaves the last output whole when it is killed, and then ends with the same bytes', async () => {
    const { output } = await buildAndOpen(makeFolder({ 'old.glb': await makeGlb(makeHills(4)) }));
    const before = fingerprint(output);
    const input = makeFolder(site);
    const { child, ended } = startCommand('build', input, '-o', output, '--threads', '1');
    const countRecords = () => readdirSync(join(output, '.r3f-lod')).filter((name) => name.endsWith('.job')).length;
    await vi.waitUntil(() => countRecords() > 2, { timeout: 120_000, interval: 5 });
    child.kill('SIGKILL');
    await ended;
    expect(fingerprint(output)).toMatchObject(before);
    expect((await verify(output, { contactSheet: false })).faults).toEqual([]);

    const { code, stdout } = await startCommand('build', input, '-o', output, '--threads', '2', '--json').ended;
    expect(code).toBe(0);
    expect(JSON.parse(stdout).reusedJobs).toBeGreaterThanOrEqual(2);
    expect(fingerprint(output)).toEqual(expected);
  });

  it('leaves the last output whole when it fails, with one line and an exit code', async () => {
    const input = makeFolder({ 'a.glb': site['plot 0.glb'] });
    const { output } = await buildAndOpen(input);
    const before = fingerprint(output);
    writeFileSync(join(input, 'b.obj'), 'v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n');
    const { code, stderr } = await startCommand('build', input, '-o', output, '--threads', '1').ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(/^r3f-lod: .*b\.obj: it has a position that is NaN.*\n$/);
    expect(fingerprint(output)).toEqual(before);
  });

  it('deletes and overwrites nothing that is not its own, even among its inputs', async () => {
    const others = {
      'a.glb': site['plot 0.glb'],
      'notes.txt': 'x',
      'tiles/mine.txt': 'x',
      'tiles/b.glb': site['plot 1.glb'],
      [`tiles/${'0'.repeat(24)}.glb`]: site['plot 2.glb'],
    };
    const folder = makeFolder(others);
    for (const scale of [1, 2]) expect((await buildAndOpen(folder, { output: folder, scale })).report.inputs).toBe(3);
    for (const [name, content] of Object.entries(others))
      expect(readFileSync(join(folder, name))).toEqual(Buffer.from(content));
    const foreign = makeFolder({ 'tileset.json': '{"asset":{"version":"1.1"}}' });
    await expect(build(folder, { output: foreign })).rejects.toThrow(/tileset.json: it is not from r3f-lod/);
  });
});

it('builds one large file on several threads, watertight and to the same bytes', async () => {
  const input = makeFolder({ 'hills.glb': await makeGlb(makeHills(104), await makeRamp(64)) });
  const options = { tileTriangles: 2000, bake: false };
  const [alone, shared] = [await buildAndOpen(input, options), await buildAndOpen(input, { ...options, threads: 2 })];
  // The file, and the levels above its pieces.
  expect(shared.report.jobs).toBe(2);
  expect(fingerprint(shared.output)).toEqual(fingerprint(alone.output));
  expect((await verify(shared.output, { contactSheet: false })).faults).toEqual([]);
});

describe.runIf(hasRedis)('a queue', () => {
  const running: Running[] = [];
  const keep = (process: Running) => (running.push(process), process);
  afterAll(() => running.forEach(({ child }) => child.kill('SIGKILL')));

  async function findFreePort(): Promise<number> {
    const probe = createServer();
    await new Promise<void>((done) => probe.listen(0, '127.0.0.1', done));
    const { port } = probe.address() as AddressInfo;
    await new Promise((done) => probe.close(done));
    return port;
  }

  async function startRedis(port: number): Promise<Running> {
    const redis = keep(
      start('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dir', makeFolder()]),
    );
    await redis.printed('Ready to accept');
    return redis;
  }

  it('adds its jobs again when Redis has restarted without them', async () => {
    const port = await findFreePort();
    const [queue, output, onWait] = [`redis://127.0.0.1:${port}`, makeFolder(), vi.fn()];
    const redis = await startRedis(port);
    const building = build(makeFolder(site), { output, queue, onWait });
    const listKeys = async () => (await start('redis-cli', ['-p', `${port}`, 'keys', '*:wait']).ended).stdout.trim();
    await vi.waitUntil(listKeys, { timeout: 60_000 });
    redis.child.kill('SIGKILL');
    await vi.waitUntil(() => onWait.mock.calls.length > 0, { timeout: 60_000 });
    await startRedis(port);
    keep(startCommand('worker', '--queue', queue, '--threads', '1'));
    await building;
    expect(fingerprint(output)).toEqual(expected);
  });

  it('gives the bytes of a local build with two workers, of which one is killed in a job', async () => {
    const port = await findFreePort();
    const redis = await startRedis(port);
    const queue = `redis://127.0.0.1:${port}`;
    const workers = [0, 1].map(() => keep(startCommand('worker', '--queue', queue, '--threads', '1', '--lease', '2')));
    await Promise.all(workers.map((worker) => worker.printed('Waiting')));

    const output = makeFolder();
    const building = build(makeFolder(site), { output, queue });
    await workers[0].printed('Started');
    workers[0].child.kill('SIGKILL');
    expect((await workers[0].ended).stdout).not.toContain('Finished');
    await building;
    expect(fingerprint(output)).toEqual(expected);

    await expect(build(makeFolder({ 'a.glb': 'junk' }), { output, queue })).rejects.toThrow(/a\.glb: it is cut off/);
    workers[1].child.kill('SIGTERM');
    expect((await workers[1].ended).code).toBe(0);
    redis.child.kill();
    await redis.ended;
    await expect(build(makeFolder(site), { output, queue })).rejects.toThrow(
      /Redis at 127.0.0.1:\d+ cannot be reached/,
    );
  });
});
