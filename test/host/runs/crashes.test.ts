// Wherever DSH dies, a user who carries on reaches the same run and the same files as if it had not.
import { modelNamed, World } from './world.ts'
import fc from 'fast-check'
import { expect, test } from 'vitest'

const RUNS = Number(process.env.PROPERTY_RUNS ?? 3)
const KINDS = ['next', 'automatic', 'undo', 'reinstate', 'redo', 'redo on top', 'again', 'undo and again', 'end']
const action = fc.record({
  kind: fc.constantFrom(...KINDS, 'undo', 'reinstate', 'redo', 'undo replaced'),
  pick: fc.nat(),
  mishap: fc.constantFrom('none', 'none', 'none', 'locked file', 'stall'),
})
const histories = fc.record({
  count: fc.integer({ min: 2, max: 3 }),
  automatic: fc.boolean(),
  checked: fc.boolean(),
  actions: fc.array(action, { minLength: 2, maxLength: 6 }),
  /** Which crash is followed by the whole rest of the history, and not only by the rest of its own click. */
  followed: fc.nat(),
})

/** These reach every kind of crash point, whatever the seed gives. */
const EXAMPLES = [
  [true, ['undo', 0, 'locked file'], ['undo', 0], ['reinstate', 0], ['redo', 1]],
  [true, ['again', 0], ['undo replaced', 1]],
].map(([automatic, ...actions]) => [
  {
    count: 2,
    automatic,
    checked: false,
    actions: actions.map(([kind, pick, mishap = 'none']) => ({ kind, pick, mishap })),
    followed: 7,
  },
])

/** After a crash during a command we cannot tell who changed its files, so the user has to tick them. */
const isCutOff = ({ doubts }, { conflict }) => conflict === 'unsure' && String(doubts) === 'interrupted'

class TickingWorld extends World {
  override async consent(run, position) {
    if (position === 'reinstate') return super.consent(run, position)
    const preview = await this.get('run.undoPreview', { run, position })
    const overwrite = preview.files.filter(file => isCutOff(preview, file)).map(({ path }) => path)
    return { digest: preview.digest, overwrite }
  }
}

/** One thing that the user wants. `again` is what they do about it after a restart, going by what the tab shows. */
interface Wish {
  name: string
  click(): Promise<unknown>
  again?(): Promise<unknown>
  lockedFile?: string
}

const picked = (all, pick) => all[pick % all.length]
const positionsWith = (run, offer) => run.undo.phases.flatMap((offers, position) => (offers[offer] ? [position] : []))
const tabOf = async (world, ref) => (await world.tabs()).find(run => run.ref.number === ref.number)

async function fileToLock(world, { pick, mishap }, endpoint, request) {
  return mishap === 'locked file'
    ? picked((await world.get(endpoint, request)).files.toReversed(), pick)?.path
    : undefined
}

async function undoing(world, run, chosen): Promise<Wish | undefined> {
  const position = run && picked(positionsWith(run, 'undo'), chosen.pick)
  if (position === undefined) return undefined
  const click = () => world.undo(position, run.ref)
  return {
    name: chosen.kind,
    click,
    again: async () => (await tabOf(world, run.ref)).undo.phases[position].undo && click(),
    lockedFile: await fileToLock(world, chosen, 'run.undoPreview', { run: run.ref, position }),
  }
}

async function reinstating(world, run, chosen): Promise<Wish | undefined> {
  if (!run) return undefined
  const click = () => world.reinstate(run.ref)
  const waitingIn = ({ undo }) => String([undo.reinstate?.position, undo.phases.map(({ undo }) => undo)])
  return {
    name: 'reinstate',
    click,
    again: async () => waitingIn(await tabOf(world, run.ref)) === waitingIn(run) && click(),
    lockedFile: await fileToLock(world, chosen, 'run.reinstatePreview', { run: run.ref }),
  }
}

async function redoing(world, run, chosen): Promise<Wish | undefined> {
  const position = picked(positionsWith(run, 'redo'), chosen.pick)
  if (position === undefined) return undefined
  const slot = run.undo.phases[position].redo
  const choices = { slot, model: modelNamed('other'), note: `Note ${chosen.pick}.` }
  if (chosen.kind === 'redo on top') return { name: chosen.kind, click: () => world.click('run.start', choices) }
  const request = { ...choices, undo: await world.consent(run.ref, position) }
  const click = () => world.click('run.start', request)
  return {
    name: 'redo',
    click,
    // Once the files are back, Start next phase and Retry must have the choices of the redo.
    again: async () => {
      const { next } = await world.tab()
      return next?.slot.position === position ? world.startNext() : click()
    },
    lockedFile: await fileToLock(world, chosen, 'run.undoPreview', { run: run.ref, position }),
  }
}

async function wishFor(world, chosen): Promise<Wish | undefined> {
  const runs = await world.tabs()
  const [run] = runs
  const { kind } = chosen
  const asking = (endpoint, request) => ({ name: kind, click: () => world.click(endpoint, request) })
  switch (kind) {
    case 'next':
      return run.can.next && asking('run.start', { slot: run.can.next })
    case 'automatic':
      return run.can.automatic && asking('run.automatic', { run: run.ref, on: true })
    case 'end':
      return run.can.end && asking('run.end', { run: run.ref })
    case 'again':
      return asking('run.start', { slot: run.can.runAgain })
    case 'undo and again':
      if (!run.undo.phases[0].undo) return undefined
      return asking('run.start', { slot: run.can.runAgain, undo: await world.consent(run.ref, 0) })
    case 'undo':
      return undoing(world, run, chosen)
    case 'undo replaced':
      return undoing(world, runs[1], chosen)
    case 'reinstate':
      return reinstating(
        world,
        runs.find(({ undo }) => undo.reinstate),
        chosen,
      )
    default:
      return redoing(world, run, chosen)
  }
}

function approving(world, { count, automatic, checked }): Wish {
  const click = () => world.execute(count, { automatic, checks: checked ? Array(count).fill('check') : undefined })
  return { name: 'approve', click, again: async () => (await world.listed()).length === 0 && click() }
}

/** Clicks Retry, Resume and Continue, and switches automatic back on, for as long as the tab asks for one of them. */
async function carryOn(world): Promise<void> {
  for (let clicks = 0; clicks < 10; clicks++) {
    const { ref: run, can, automatic, waysOn, position } = await world.tab()
    if (can.retry) await world.click('run.start', { slot: can.retry })
    else if (waysOn.includes('resume')) await world.click('run.resume', { run })
    else if (waysOn.includes('continue')) await world.click('run.continue', { run, position })
    else if (automatic === 'paused') await world.click('run.automatic', { run, on: true })
    else return
  }
  throw new Error('The run keeps asking for the user.')
}

/** All that the user can see of the runs and their files, apart from times and the ids of sessions. */
async function standingOf(world) {
  const runs = await world.tabs()
  const [{ ref, undo }] = runs
  const undoable = undo.phases[0].undo && (await world.get('run.undoPreview', { run: ref, position: 0 }))
  return {
    files: world.files(),
    undoable: undoable && [
      undoable.files.map(file => (isCutOff(undoable, file) ? { ...file, conflict: null } : file)),
      undoable.gap,
    ],
    listed: (await world.listed())
      .map(run => [run.ref.number, run.state, run.reason, run.needsUser, run.attempts])
      .sort(),
    runs: runs.map(({ state, reason, position, needsUser, trouble, automatic, next, can, undo, phases }) => ({
      status: { state, reason, position, needsUser, trouble, automatic },
      offers: { next, can },
      undo: { ...undo, reinstate: undo.reinstate?.position, kept: undo.kept.map(({ kind }) => kind) },
      phases: phases.map(phase => [
        phase.state,
        phase.model,
        phase.note,
        phase.earlier.length,
        phase.lastCheck?.outcome,
      ]),
    })),
  }
}

/** What the run was in the middle of, going by the last record that it had written. */
function stageIn({ runs }): string {
  const all = [...runs.values()].map(({ run }) => run)
  const { undoing } = all.find(run => run.undoing) ?? {}
  if (undoing) return undoing.failure ? 'reversing' : 'writing'
  if (all.some(({ redo }) => redo?.isDue)) return 'undone'
  const attempts = all.flatMap(run => run.attempts)
  if (attempts.some(({ handoff }) => handoff)) return 'handing off'
  return attempts.some(({ checkpoints }) => checkpoints?.open) ? 'working' : 'at rest'
}

/** Carries a wish out, and keeps what a crash at each of its writes would have left. */
async function uninterrupted(world, wish: Wish) {
  const crashes = new Map()
  world.lockedFile = wish.lockedFile
  world.onWrite = write => {
    const remains = world.remains()
    const key = JSON.stringify([[...remains.sessions], [...remains.runs], remains.files])
    crashes.set(key, { writes: [...(crashes.get(key)?.writes ?? []), write], remains })
  }
  const refusal = await wish.click()
  await carryOn(world)
  world.onWrite = undefined
  if (wish.lockedFile) expect(refusal).toBe('undo-failed')
  else if (refusal !== undefined) expect(refusal).toBe('model-unavailable')
  return { wish, crashes: [...crashes.values()], standing: await standingOf(world) }
}

async function survive(world, { wish, standing }, { writes, remains }): Promise<void> {
  const where = `a crash in "${wish.name}" at "${writes[0]}", while ${stageIn(remains)}`
  world.diedWith(remains)
  world.lockedFile = wish.lockedFile
  await world.restart()
  await world.tabs()
  await world.rest()
  expect(world.turns, `turns that began by themselves after ${where}`).toBe(0)
  await (wish.again ?? wish.click)()
  await carryOn(world)
  expect(await standingOf(world), where).toEqual(standing)
}

test('a crash at any write of a run, an undo or a redo changes nothing', { timeout: RUNS * 120_000 }, async () => {
  const reached = new Set()
  const approvals = new Set()
  await fc.assert(
    fc.asyncProperty(histories, async history => {
      const world = new TickingWorld()
      await world.planned(history.count)
      const steps = [await uninterrupted(world, approving(world, history))]
      for (const chosen of history.actions) {
        const wish = await wishFor(world, chosen)
        world.stalls = chosen.mishap === 'stall' ? 1 : 0
        if (wish) steps.push(await uninterrupted(world, wish))
      }
      world.stalls = 0
      // Histories that begin alike have the same crashes there.
      const approval = String([history.count, history.automatic, history.checked])
      if (approvals.has(approval)) steps[0].crashes = []
      approvals.add(approval)

      const all = steps.flatMap((step, index) => step.crashes.map(crash => ({ step, index, crash })))
      for (const one of all) {
        const { step, index, crash } = one
        await survive(world, step, crash)
        reached.add(`${step.wish.name}: ${stageIn(crash.remains)}`)
        for (const write of crash.writes) reached.add(`${step.wish.name}: ${write.split(' ')[0]}`)
        if (one !== picked(all, history.followed)) continue
        for (const later of steps.slice(index + 1)) {
          world.lockedFile = later.wish.lockedFile
          await later.wish.click()
          await carryOn(world)
          expect(await standingOf(world), `"${later.wish.name}", some time after a crash`).toEqual(later.standing)
        }
      }
      world.close()
    }),
    { seed: 8472, examples: EXAMPLES, numRuns: RUNS, endOnFailure: true },
  )

  const inFiles = ['before', 'after', 'writing', 'unlink', 'writeFile', 'rename']
  const wanted = {
    'approve': ['handing off', 'working'],
    'undo': [...inFiles, 'rmdir', 'reversing'],
    'reinstate': [...inFiles, 'mkdir'],
    'redo': [...inFiles, 'undone', 'handing off', 'working'],
    'again': ['handing off', 'working'],
    'undo replaced': ['before', 'after', 'writing', 'writeFile', 'rename'],
  }
  const points = Object.entries(wanted).flatMap(([name, some]) => some.map(point => `${name}: ${point}`))
  expect(points.filter(point => !reached.has(point))).toEqual([])
})
