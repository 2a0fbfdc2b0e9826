/**
 * `npm run bench:storage`: what saving a run costs with 1,000 stored against 10. Two DSHs take turns, to share the
 * machine's noise.
 */
import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { runKey } from '../../host/runs/engine/store.ts'
import { type Dsh, startDsh } from '../dsh/dsh.ts'
import { DSH_VERSION } from '../dsh/release.ts'
import { atRest, finishPhase, phaseSays, runWith, startPhased } from '../dsh/phases.ts'
import { storedRuns } from '../dsh/storage.ts'
import { median, report } from './report.ts'

const ROUNDS = 101

/** One real run, and unfinished copies of its file. Resolves with a function that times a request which saves it. */
async function fill(dsh: Dsh, count: number): Promise<() => Promise<number>> {
  phaseSays(dsh, 1, finishPhase('done', 'What this phase did. '.repeat(380)), { text: 'Over.' })
  const { planner } = await startPhased(dsh, {}, 50)
  const { ref } = await runWith(planner, { state: 'waiting' })
  await atRest(planner)
  await dsh.stop()
  const [{ file }] = storedRuns(planner)
  const document = JSON.parse(readFileSync(file, 'utf8'))
  for (let copy = 1; copy < count; copy++) {
    document.record.run.ref = { ...ref, planSeq: ref.planSeq + copy }
    writeFileSync(join(dirname(file), `${runKey(document.record.run.ref)}.json`), JSON.stringify(document))
  }
  await dsh.start()
  return async () => {
    const before = readFileSync(file, 'utf8')
    const start = performance.now()
    await dsh.api.get('run.automatic', { run: ref, on: false })
    const elapsed = performance.now() - start
    if (readFileSync(file, 'utf8') === before) throw new Error('The request saved nothing.')
    return elapsed
  }
}

const hosts = [await startDsh(), await startDsh()]
try {
  const timers = [await fill(hosts[0]!, 10), await fill(hosts[1]!, 1000)]
  const times: number[][] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    for (const index of round % 2 === 0 ? [0, 1] : [1, 0]) times[index]!.push(await timers[index]!())
  }
  const [few, many] = times.map(median) as [number, number]
  report([
    { name: 'Saving a run, with 10 stored', value: few, unit: ' ms' },
    { name: '  with 1,000', value: many, unit: ' ms' },
    { name: '  growth', value: many / few, unit: '×', target: 1000 / 10 },
  ])
  console.log(`\nDSH ${DSH_VERSION}. Times are medians of ${ROUNDS}.`)
} finally {
  for (const dsh of hosts) await dsh.dispose()
}
