// Whatever befalls a run in phases, no attempt starts twice, nothing said or reported is lost, no phase follows one
// whose check did not pass, no accepted edit is missed, and it never waits in silence.
import { setImmediate as tick } from 'node:timers/promises'
import fc from 'fast-check'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { checkHandlers } from '../../host/api/checks.ts'
import { editHandlers } from '../../host/api/edits.ts'
import { runHandlers } from '../../host/api/runs.ts'
import { execute } from '../../host/approval/execute.ts'
import { latestSubject } from '../../host/session/subject.ts'
import { recover } from '../../host/runs/recovery.ts'
import { scheduler } from './scheduler.ts'
import { Disk } from './simulated-host.ts'

// A real disk or clock would make the order of events depend on the machine instead of the seed.
vi.mock('node:fs/promises', () => ({ stat: async () => ({ isDirectory: () => true }), rm: async () => {} }))
beforeAll(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }))
afterAll(() => void vi.useRealTimers())

const PLAN = '# Plan\n\n## Phase 1: A\n\na\n\n## Phase 2: B\n\nb\n\n## Phase 3: C\n\nc\n'

const which = fc.nat(3)
const move = fc.oneof(
  // A stale tab may ask for any attempt at any time.
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constant('start'),
      position: fc.integer({ min: 1, max: 2 }),
      note: fc.constantFrom(undefined, 'other'),
    }),
  },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('start'), position: fc.nat(1), attempt: fc.constant(1) }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('switch'), on: fc.boolean() }) },
  {
    weight: 4,
    arbitrary: fc.record({ kind: fc.constant('chat'), which, status: fc.constantFrom(undefined, 'done', 'blocked') }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('delete', 'archive', 'stop'), which }) },
  { weight: 20, arbitrary: fc.record({ kind: fc.constant('resume'), which, times: fc.integer({ min: 1, max: 12 }) }) },
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('fail'), which }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('continue', 'check'), position: fc.nat(2) }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('edit'), phase: fc.integer({ min: 2, max: 3 }) }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('falter') }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('rest', 'later') }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('crash'), losesHandoff: fc.boolean() }) },
)

/** Failures come in bursts, or three in a row would be rare. */
const troubles = fc.record({
  checks: fc
    .array(fc.constantFrom([true], [false], [false, false, false]), { maxLength: 4 })
    .map(bursts => bursts.flat()),
  mishaps: fc.array(fc.constantFrom(undefined, 'outage', 'silence'), { maxLength: 4 }),
  strongerModel: fc.constantFrom(undefined, { provider: 'p', model: 'planner' }),
})

const firstMessageIn = ({ log }) => log.find(({ message }) => message?.deliveryId)?.message
const phaseOf = ({ text }) => Number(/Yours is (\d)/.exec(text)[1])

async function play(automatic, trouble, moves) {
  const disk = new Disk()
  disk.checks.push(...(trouble?.checks ?? []))
  disk.mishaps.push(...(trouble?.mishaps ?? []))
  const { boot, resume, runToRest } = scheduler(disk)
  let host = boot()
  host.add('source').raiseReview(PLAN)
  const { review, seq } = latestSubject(host.load('source')).plan
  const run = { sessionId: 'source', planSeq: seq, number: 0 }
  const seen = new Set()
  const ask = (endpoint, request) =>
    ({ ...runHandlers(host.services), ...checkHandlers(host.services), ...editHandlers(host.services) })
      [endpoint](request)
      .catch(error => void seen.add(error.failure?.code))
  const settled = async work => (await Promise.all([work, runToRest()]))[0]
  const shown = async (sessionId = 'source') => (await settled(ask('runs', { sessionId }))).runs[0]

  const deleted = new Map()
  const executors = () => [...disk.sessions, ...deleted].filter(([id]) => id !== 'source')
  const firstMessages = () => executors().flatMap(([, state]) => firstMessageIn(state) ?? [])
  const started = () => [...new Set(firstMessages().map(phaseOf))].toSorted().join('')
  const pick = index => {
    const ids = [...disk.sessions.keys()].filter(id => id !== 'source')
    return ids.length > 0 ? host.load(ids[index % ids.length]) : undefined
  }
  const saidOnDisk = () =>
    executors().flatMap(([, { log }]) =>
      log.filter(({ message }) => message && !message.deliveryId).map(({ message }) => message.text),
    )
  /** What had been said by the last rest, which every attempt that was not yet ordered must be told. */
  let owed = { words: [], exempt: new Set() }
  /** Said while saving failed, and then DSH died. They are read again when their session is next opened. */
  const late = new Set()
  /** Said once the run had finished, so they go along only if the user ticks them. */
  const afterwards = new Set()
  const marked = new Set()
  /** The words that an accepted edit added to a phase. */
  const edits = []
  /** A run that has forgotten an attempt takes its phase for one that can still be edited. */
  let recordLost = false
  let chats = 0

  /** Each phase began after an attempt at the one before, the latest of which had passed its check or been marked. */
  function checkGates() {
    const attempts = host.services.runs.get(run)?.attempts ?? []
    for (const [index, { position }] of attempts.entries()) {
      const before = attempts[index - 1]
      if (before?.position < position && attempts.findIndex(other => other.position === position) === index)
        expect([...disk.passed, ...marked]).toContain(before.sessionId)
    }
    if (attempts.some(({ model }) => model.model === 'planner')) seen.add('stronger')
    for (const [sessionId, { log }] of executors()) {
      const nudges = log.filter(({ id }) => id?.startsWith('great-plan-nudge')).map(({ id }) => id.split('-')[3])
      expect(nudges.filter(kind => kind === 'report').length).toBeLessThan(2)
      for (const kind of nudges) seen.add(`nudged: ${kind}`)
      if (log.some(({ status }) => status === 'done')) expect([...disk.passed]).toContain(sessionId)
    }
  }

  function checkStarts() {
    if (trouble) checkGates()
    const messages = firstMessages()
    expect(new Set(messages.map(({ deliveryId }) => deliveryId)).size).toBe(messages.length)
    expect(new Set(disk.executions).size).toBe(disk.executions.length)
    expect(['1', '12', '123']).toContain(started())
    for (const { deliveryId, text } of messages.filter(message => !owed.exempt.has(message.deliveryId))) {
      expect(
        owed.words.filter(word => !text.includes(word) && !late.has(word) && !afterwards.has(word)),
        deliveryId,
      ).toEqual([])
    }
  }

  async function checkAtRest() {
    await runToRest()
    // A log that failed to load shows as a failure, and is read again when the page next asks.
    const { attempts } = host.services.runs.get(run)
    if (attempts.some(attempt => attempt.seen?.progress.failure?.code === 'internal')) await shown()
    // Asking may itself set the run moving, so it must not have been needed.
    const before = firstMessages().length
    const view = await shown()
    checkStarts()
    const { state, reason, trouble: hindrance, phases, position } = view
    expect([state === 'running', firstMessages().length]).toEqual([false, before])
    if (view.automatic === 'on' && state === 'waiting') expect(['click', 'undone']).not.toContain(reason)
    if (reason === 'hindered') expect(hindrance).not.toBeNull()
    if (state === 'failed' || state === 'needs-you') expect(phases[position].reason).not.toBeNull()
    if (state === 'done') expect(phases.map(phase => phase.state)).toEqual(['done', 'done', 'done'])
    for (const outcome of [view.can.retry ? 'retry' : state, reason, hindrance && 'hindered', phases[position].reason])
      seen.add(outcome)
    const unsure = [...host.sessions.values()].flatMap(({ state: session }) => firstMessageIn(session) ?? [])
    owed = { words: saidOnDisk(), exempt: new Set([...firstMessages(), ...unsure].map(({ deliveryId }) => deliveryId)) }
    return view
  }

  const MOVES = {
    start: ({ position, attempt = 0, note }) => void ask('run.start', { slot: { run, position, attempt }, note }),
    switch: ({ on }) => void ask('run.automatic', { run, on }),
    continue: ({ position }) => void ask('run.continue', { run, position }),
    check: ({ position }) => void ask('run.check', { run, position, command: 'check' }),
    edit({ phase }) {
      const { plan, edits: { length: version } = [] } = host.services.runs.get(run)
      const word = `<edit ${++chats}>`
      const text = plan.replace(new RegExp(`Phase ${phase}.*\\n\\n`), `$&${word} `)
      void ask('run.editPreview', { run, text }).then(async preview => {
        const phases = preview?.phases.filter(row => !row.started)
        if (!phases || (await ask('run.edit', { run, version, text, phases })) !== null) return
        edits.push({ phase, word })
        seen.add('edited')
      })
    },
    chat({ which: index, status }) {
      const session = pick(index)
      if (!session || session.running() || !firstMessageIn(session.state)) return
      chats++
      if (host.services.runs.get(run)?.finished) afterwards.add(`<word ${chats}>`)
      void session.chat(`<word ${chats}>`, status && { status, notes: `<report ${chats}>` })
    },
    stop: ({ which: index }) => pick(index)?.stop(),
    archive({ which: index }) {
      const session = pick(index)
      if (session && !session.running()) disk.archived.add(session.id)
    },
    async delete({ which: index }) {
      const id = pick(index)?.id
      if (!id || !disk.sessions.get(id).log.some(({ type }) => type === 'card')) return
      await runToRest()
      await shown(id)
      deleted.set(id, disk.sessions.get(id))
      disk.sessions.delete(id)
      host.sessions.delete(id)
    },
    async resume({ which: index, times }) {
      for (let count = 0; count < times; count++) await resume(index, false)
    },
    fail: ({ which: index }) => resume(index, true),
    async falter() {
      for (let count = 0; count < 20; count++) await resume(0, true)
      if (host.services.runs.get(run)?.trouble) seen.add('hindered')
    },
    rest: checkAtRest,
    later: () => vi.advanceTimersByTime(2000),
    async crash({ losesHandoff }) {
      host.crashed = true
      if (host.checksRunning > 0) seen.add('killed in a check')
      if (host.saveFailed) for (const word of saidOnDisk()) late.add(word)
      // As if the record had been put back from a copy.
      for (const { run: stored } of losesHandoff ? disk.runs.values() : []) {
        if (stored.attempts.length > 1 && stored.attempts.at(-1).handoff && stored.attempts.at(-1).number === 0) {
          stored.attempts.pop()
          recordLost = true
        }
      }
      const before = firstMessages().length
      host = boot()
      await settled(recover(host.services))
      expect(firstMessages()).toHaveLength(before)
    },
  }

  let begun = false
  const model = { provider: 'p', model: 'executor' }
  const request = {
    review,
    route: 'fresh',
    options: {},
    model,
    note: '',
    language: 'en',
    phases: [[0], [1], [2]],
    automatic,
    ...(trouble && { checks: ['check', 'check', 'check'], strongerModel: trouble.strongerModel }),
  }
  void execute(host.services, request).then(() => (begun = true))
  while (!begun) await resume(0, false)
  for (const next of moves) {
    await MOVES[next.kind](next)
    await tick()
    checkStarts()
  }

  // Whatever happened, what the tab offers leads to the end.
  for (let clicks = 0; ; clicks++) {
    const view = await checkAtRest()
    const { state, can } = view
    if (state === 'done') break
    expect(clicks).toBeLessThan(10)
    const slot = can.retry ?? can.next
    expect(slot ?? can.markDone, JSON.stringify(view)).not.toBeNull()
    if (!slot) marked.add(view.phases[can.markDone.position].sessionId)
    await settled(slot ? ask('run.start', { slot }) : ask('run.markDone', { slot: can.markDone }))
  }
  expect(started()).toBe('123')
  for (const { phase, word } of recordLost ? [] : edits) {
    const { sessionId } = (await shown()).phases[phase - 1]
    expect(firstMessageIn(new Map(executors()).get(sessionId)).text).toContain(word)
  }

  if (late.size > 0) for (const id of disk.sessions.keys()) await shown(id)
  const { text } = await settled(ask('run.reviewPreview', { run, language: 'en', question: '' }))
  const logs = new Map([...executors(), ...[...host.sessions].map(([id, { state }]) => [id, state])])
  // A report that its check held back is newer than any in the log.
  const unheld = (await shown()).phases.filter(
    ({ sessionId }) =>
      !host.services.runs.get(run).attempts.find(attempt => attempt.sessionId === sessionId).check?.held,
  )
  const reports = unheld.flatMap(
    ({ sessionId }) => logs.get(sessionId).log.findLast(({ type }) => type === 'report')?.notes ?? [],
  )
  expect([...saidOnDisk(), ...reports].filter(words => !text.includes(words))).toEqual([])
  host.crashed = true
  vi.clearAllTimers()
  return seen
}

test('no history of a run in phases breaks its laws', async () => {
  const seen = new Set()
  await fc.assert(
    fc.asyncProperty(
      fc.boolean(),
      fc.option(troubles, { freq: 3 }),
      fc.array(move, { maxLength: 60, size: 'max' }),
      async (automatic, trouble, moves) => {
        for (const outcome of await play(automatic, trouble, moves)) seen.add(outcome)
      },
    ),
    { seed: 8472, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) },
  )
  // The histories reach the cases that the laws are about.
  const cases = [
    'waiting',
    'blocked',
    'needs-you',
    'failed',
    'retry',
    'cut-short',
    'marked',
    'hindered',
    'check-failed',
    'stronger',
    'edited',
    'started-phase-changed',
    'killed in a check',
    'nudged: outage',
    'nudged: report',
    'nudged: continue',
    'already-handled',
    'run-changed',
    'create-failed',
    'storage-failed',
  ]
  expect(cases.filter(wanted => !seen.has(wanted))).toEqual([])
})
