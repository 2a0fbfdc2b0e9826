// The screens show what the host will do: the next start is the one shown, and "needs you" is never said in passing.
import { modelNamed, World } from './world.ts'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LIMITS } from '../../../host/contract.ts'
import { viewOf } from '../../../host/runs/view/view.ts'

const RUNS = Number(process.env.PROPERTY_RUNS ?? 20)
const KINDS = [
  ['next', 'next', 'next', 'next with choices', 'automatic', 'automatic', 'manual', 'continue', 'mark', 'check'],
  ['undo', 'undo', 'reinstate', 'redo', 'redo', 'redo on top', 'again', 'edit', 'restart'],
].flat()
const MISHAPS = ['stall', 'failing check', 'failing check', 'silent', 'outage', 'blocked', 'stopped', 'endless']
const mishap = fc.option(fc.constantFrom(...MISHAPS), { freq: 2 })
const histories = fc.record({
  automatic: fc.boolean(),
  checked: fc.constantFrom(true, true, false),
  stronger: fc.constantFrom(true, true, false),
  pauseAfter: fc.subarray([0, 1]),
  mishap,
  actions: fc.array(fc.record({ kind: fc.constantFrom(...KINDS), pick: fc.nat(), mishap }), {
    minLength: 6,
    maxLength: 14,
  }),
})

const doing = actions => actions.map(([kind, pick = 0, mishap = null]) => ({ kind, pick, mishap }))

/** These reach the rarer starts, whatever the seed gives. */
const EXAMPLES = [
  {
    pauseAfter: [0, 1],
    mishap: 'failing check',
    actions: doing([
      ['next', 0, 'stall'],
      ['next'],
      ['restart'],
      ['next'],
      ['redo', 512 + 199],
      ['undo', 256],
      ['next'],
    ]),
  },
  { pauseAfter: [0], mishap: null, actions: doing([['restart'], ['next'], ['next']]) },
].map(example => [{ automatic: true, checked: true, stronger: true, ...example }])

const picked = (all, pick) => all[pick % all.length]
const positionsWith = (run, offer) => run.undo.phases.flatMap((offers, position) => (offers[offer] ? [position] : []))
const slotKey = ({ run, position, attempt }) => `${run.number}-${position}-${attempt}`
const statusIn = ({ state, reason, cause, failure, position, number, count, needsUser, trouble }) => ({
  state,
  reason,
  cause,
  failure,
  position,
  number,
  count,
  needsUser,
  trouble,
})

function prepare(world, mishap): void {
  world.stalls = mishap === 'stall' ? 1 : 0
  world.disk.checks.splice(0, Infinity, ...(mishap === 'failing check' ? Array(LIMITS.checkFailures).fill(false) : []))
  world.endings.splice(0, Infinity, ...([null, 'stall', 'failing check'].includes(mishap) ? [] : [mishap]))
}

/** Each note and check is a new one, so that an older one in its place shows. */
function choicesFor(pick: number, serial: number) {
  return {
    ...(pick & 1 && { model: modelNamed(picked(['other', 'third', 'executor'], pick >> 3)) }),
    ...(pick & 2 && { note: pick & 64 ? `note-${serial}.` : '' }),
    ...(pick & 4 && { check: pick & 128 ? `check-${serial}.` : '' }),
  }
}

/** Does it if the tab offers it. `inDialog` hears what a dialog showed when the user started a phase from it. */
async function act(world, { kind, pick }, serial, inDialog): Promise<void> {
  const tab = await world.tab()
  const { ref: run, can } = tab
  async function start(slot, { undo, ...rest } = {}) {
    const choices = { ...choicesFor(pick, serial), ...rest }
    if (kind === 'again') delete choices.check
    const { model, note, check } = await world.get('run.preview', { slot, undoFirst: undo !== undefined })
    inDialog(slot, { model, note, check, ...choices })
    return world.click('run.start', { slot, undo, ...choices })
  }
  const [undone, redone] = ['undo', 'redo'].map(offer => picked(positionsWith(tab, offer), pick >> 8))
  const started = picked(
    tab.phases.flatMap(({ sessionId }, position) => (sessionId ? [position] : [])),
    pick,
  )
  const offered = {
    'next': tab.next && (() => world.startNext()),
    'next with choices': tab.next && (() => start(tab.next.slot)),
    'automatic': can.automatic && (() => world.click('run.automatic', { run, on: true })),
    'manual': can.automatic && (() => world.click('run.automatic', { run, on: false })),
    'continue': can.continue !== null && (() => world.click('run.continue', { run, position: can.continue })),
    'mark': can.markDone && (() => world.click('run.markDone', { slot: can.markDone })),
    'check': can.check && (() => world.click('run.check', { run, position: started, command: `check-${serial}.` })),
    'undo': undone !== undefined && (() => world.undo(undone)),
    'reinstate': tab.undo.reinstate && (() => world.reinstate()),
    'redo':
      redone !== undefined &&
      (async () => start(tab.undo.phases[redone].redo, { undo: await world.consent(run, redone) })),
    'redo on top': redone !== undefined && (() => start(tab.undo.phases[redone].redo)),
    'again': can.runAgain && (() => start(can.runAgain, { automatic: pick % 3 === 0 })),
    'edit': can.edit && (() => edit(world, tab, serial)),
    'restart': () => world.restart(),
  }[kind]
  const refusal = offered ? await offered() : undefined
  expect([undefined, 'model-unavailable'], `the answer to "${kind}"`).toContain(refusal)
}

async function edit(world, { ref, started }, serial) {
  const { plan } = await world.get('run.plan', { run: ref })
  const text = started < 3 ? `${plan}\nAlso do ${serial}.\n` : plan
  return world.edit(text, ({ line }) => `check-${serial}-${line}.`)
}

test('the next start is the one shown, and no screen says otherwise', { timeout: RUNS * 10_000 }, async () => {
  const reached = new Set()
  await fc.assert(
    fc.asyncProperty(histories, async ({ automatic, checked, stronger, pauseAfter, mishap, actions }) => {
      const world = new World()
      await world.planned(3)
      /** By slot, what the Next card last showed, and what a dialog showed. */
      const [shown, chosen] = [new Map(), new Map()]
      let news = []
      world.onChange = () => {
        // The tab's endpoint reads sessions, which would wake a run that has forgotten to go on.
        for (const run of world.host.services.runs.list()) {
          const { next, reason } = viewOf(run)
          if (next) shown.set(slotKey(next.slot), { ...next, reason })
        }
        news.push(world.get('plans.watch'))
      }

      async function watching(name: string, work: () => Promise<unknown>): Promise<void> {
        const seen = world.starts.length
        news = []
        shown.clear()
        chosen.clear()
        const before = (await world.tabs())[0]
        await work()
        // A click goes by the tab that the user had before them.
        if (name === 'next' && before.next)
          shown.set(slotKey(before.next.slot), { ...before.next, reason: before.reason })
        for (const start of world.starts.slice(seen).filter(({ slot }) => slot !== '0-0-0')) {
          const card = chosen.get(start.slot) ?? shown.get(start.slot)
          // Only the stronger model's attempt is on no card.
          if (card) expectAsShown(start, card, name)
          else expect(start.model, `${start.slot} after "${name}"`).toBe('stronger')
          reached.add(card ? (card.reason ?? name) : 'stronger')
        }
        expectNoFalseAlarm(await Promise.all(news), name)
        await expectOneStatus(world)
      }

      prepare(world, mishap === 'stall' ? null : mishap)
      const safeguards = {
        checks: checked ? ['check-a.', 'check-b.', 'check-c.'] : undefined,
        strongerModel: stronger && checked ? modelNamed('stronger') : undefined,
        pauseAfter,
      }
      await watching('approve', () => world.execute(3, { automatic, note: 'note-first.', ...safeguards }))
      for (const [serial, action] of actions.entries()) {
        prepare(world, action.mishap)
        await watching(action.kind, () =>
          act(world, action, serial, (slot, choices) => chosen.set(slotKey(slot), choices)),
        )
      }
      world.close()
    }),
    { seed: 8472, examples: EXAMPLES, numRuns: RUNS + EXAMPLES.length, endOnFailure: true },
  )
  const wanted = ['click', 'undone', 'restarted', 'continuing', 'stalled', 'pause', 'stronger', 'redo', 'again']
  expect(wanted.filter(one => !reached.has(one))).toEqual([])
})

function expectAsShown(start, { model, note, check }, name): void {
  // A plan that is run again also quotes earlier notes, among what the user said before.
  const sent = /follow the note\.\n"""\n(.*)\n"""/.exec(start.text)?.[1] ?? ''
  const received = [start.model, sent, start.text.includes(check)]
  expect(received, `${start.slot} after "${name}"`).toEqual([model.model, note, true])
  // The last phase's session also runs the final check, which is made of the earlier phases' commands.
  if (start.hasReported && (check || !start.text.includes('Yours is the last')))
    expect(start.checks[0] ?? '', `the check of ${start.slot}`).toBe(check)
}

/** After a click a run may stop needing the user once, and then need them again once, for one reason. */
function expectNoFalseAlarm(news, name): void {
  const numbers = new Set(news.flatMap(({ notable }) => notable.map(({ ref }) => ref.number)))
  for (const number of numbers) {
    const alarms = news.map(({ notable }) => {
      const run = notable.find(({ ref, needsUser }) => needsUser && ref.number === number)
      return run ? `${run.state}/${run.reason}` : 'quiet'
    })
    const changes = alarms.filter((alarm, index) => alarm !== alarms[index - 1])
    const sinceQuiet = changes.includes('quiet') ? changes.slice(changes.indexOf('quiet') + 1) : []
    expect(sinceQuiet.length, `after "${name}", run ${number} went ${changes.join(', ')}`).toBeLessThanOrEqual(1)
  }
}

/** The Plans page is asked first, since it must be right before any session has been read. */
async function expectOneStatus(world): Promise<void> {
  const listed = await world.listed()
  const { run: header } = await world.get('status', { sessionId: 'source' })
  const { runs, own } = await world.get('runs', { sessionId: 'source' })
  const rowOf = ({ number }, rows) => statusIn(rows.find(({ ref }) => ref.number === number))
  expect(statusIn(header), 'the header').toEqual(rowOf(own, runs))
  for (const run of runs) expect(rowOf(run.ref, listed), 'the Plans page').toEqual(statusIn(run))
}
