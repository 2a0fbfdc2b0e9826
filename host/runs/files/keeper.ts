/** Tells the runs what a damaged store has lost, and picks the runs that give way when the stores are full. */
import type { Keeper } from '../../checkpoints/keeper.ts'
import { afterDropping, isDroppable } from '../model/apply-losses.ts'
import { checkoutOf } from '../model/checkouts.ts'
import type { Replacement } from '../model/events.ts'
import type { Run } from '../model/run.ts'
import { directoriesOf, neededIn, pairsIn, prune } from './prune.ts'
import type { FileServices } from './services.ts'

async function noteLosses({ runs, engine, checkpoints }: FileServices, directory: string): Promise<void> {
  for (const run of runs.list()) {
    if (await checkpoints.areWhole(directory, neededIn([run], directory))) continue
    const replacements: Replacement[] = []
    for (const pair of pairsIn(run).filter(one => checkoutOf(run, one) === directory)) {
      const remains = await checkpoints.remainsOf(directory, pair)
      if (remains !== pair) replacements.push({ pair, remains })
    }
    if (replacements.length > 0) engine.dispatch(run.ref, { type: 'damaged', replacements, at: Date.now() })
  }
}

const lastWorkOf = ({ attempts }: Run): number =>
  Math.max(0, ...attempts.map(({ checkpoints }) => checkpoints?.spans.at(-1)?.to ?? 0))

/** Returns the lowest count up to `most` that is enough, given that any higher one is enough too. */
async function fewest(most: number, isEnough: (count: number) => Promise<boolean>): Promise<number | undefined> {
  if (!(await isEnough(most))) return undefined
  let [low, high] = [0, most]
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (await isEnough(middle)) high = middle
    else low = middle + 1
  }
  return high
}

/** Runs share most of their files, so what dropping some would free is measured. If it is too little, none is dropped. */
async function makeRoom(services: FileServices, { needed, wanted }: Parameters<Keeper['makeRoom']>[0]): Promise<void> {
  const { runs, engine, checkpoints } = services
  if (!runs.areAllRead) return
  const all = runs.list()
  const oldestFirst = all.filter(run => isDroppable(run) && lastWorkOf(run) > 0)
  oldestFirst.sort((a, b) => lastWorkOf(a) - lastWorkOf(b))
  const directories = [...new Set(all.flatMap(directoriesOf))]
  async function freedBy(count: number): Promise<Map<string, number>> {
    const dropped = oldestFirst.slice(0, count)
    const left = all.map(run => (dropped.includes(run) ? afterDropping(run) : run))
    const freed = new Map<string, number>()
    for (const one of directories) freed.set(one, await checkpoints.bytesBesides(one, neededIn(left, one)))
    return freed
  }
  const toFree = (bytes: number): Promise<number | undefined> =>
    fewest(oldestFirst.length, async count => [...(await freedBy(count)).values()].reduce((a, b) => a + b, 0) >= bytes)

  const count = (await toFree(wanted)) ?? (await toFree(needed))
  if (count === undefined) return
  const freed = await freedBy(count)
  for (const { ref } of oldestFirst.slice(0, count)) {
    engine.dispatch(ref, { type: 'dropped' })
    // No record on disk may be left naming a checkpoint that is gone.
    await engine.saved(ref)
  }
  for (const [directory, bytes] of freed) if (bytes > 0) await prune(services, directory)
}

export function keeperFor(services: FileServices): Keeper {
  const { dsh, preferences } = services
  return {
    mayTake: () => preferences.settings().checkpoints,
    noteLosses: directory =>
      noteLosses(services, directory).catch((error: unknown) => {
        dsh.warn(`could not look through damaged checkpoints: ${String(error)}`)
      }),
    makeRoom: bytes => makeRoom(services, bytes),
  }
}
